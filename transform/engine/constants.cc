#include "transform/engine/constants.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <pirkit/ir/text.h>

#include "ir/base/dtypes.h"
#include "ir/core/structure.h"

namespace pir::transform {
namespace {

[[noreturn]] void Misfit(Attribute attribute, AttrType type) {
  const std::string text = attribute.is(AttrKind::kFloat64)
                               ? fmt::format("{}", attribute.as_double())
                               : ToString(attribute);
  throw Error(fmt::format("{} does not fit {}", text, Name(type)));
}

int64_t ToInteger(Attribute attribute, AttrType type) {
  if (attribute.is_integer()) return attribute.as_int();
  if (attribute.is(AttrKind::kDataType)) {
    if (const auto code = CodeOfDataType(attribute.as_dtype())) return *code;
  }
  if (!attribute.is_real()) Misfit(attribute, type);
  const double number = attribute.as_double();
  if (number != std::trunc(number) || std::abs(number) >= 0x1p63) Misfit(attribute, type);
  return static_cast<int64_t>(number);
}

Attribute ToFloat(Context& context, Attribute attribute) {
  if (!attribute.is_real()) Misfit(attribute, AttrType::kF32);
  const double wide = attribute.as_double();
  const auto narrow = static_cast<float>(wide);
  const bool overflows = std::isfinite(wide) && !std::isfinite(narrow);
  const bool is_inexact_integer = attribute.is_integer() && narrow != wide;
  if (overflows || (wide != 0 && narrow == 0) || is_inexact_integer) {
    Misfit(attribute, AttrType::kF32);
  }
  return Attribute::Float32(context, narrow);
}

std::vector<Attribute> ElementsOf(Context& context, Attribute attribute, AttrType type) {
  if (attribute.is(AttrKind::kArray)) {
    return {attribute.as_array().begin(), attribute.as_array().end()};
  }
  if (!attribute.is(AttrKind::kIntArray)) Misfit(attribute, type);
  std::vector<Attribute> elements;
  for (const int64_t value : attribute.as_int_array()) {
    elements.push_back(Attribute::Int64(context, value));
  }
  return elements;
}

Value MakeConstant(Builder& builder, std::string_view name, Type type, Attribute value,
                   Attribute shape) {
  Context& context = builder.context();
  const AttributeSet attributes =
      AttributeSet::Get(context, {{"value", value},
                                  {"shape", shape},
                                  {"dtype", Attribute::Of(context, type.dtype())},
                                  {"place", Attribute::Of(context, Place{Device::kCPU})},
                                  {"stop_gradient", ResultFlags(context, 1, true)}});
  return builder.Create(name, {}, {type}, attributes)->result(0);
}

}  // namespace

Attribute Coerce(Context& context, Attribute attribute, AttrType type) {
  if (HasType(attribute, type)) return attribute;
  if (IsArray(type)) {
    std::vector<Attribute> elements = ElementsOf(context, attribute, type);
    for (Attribute& element : elements) element = Coerce(context, element, ElementOf(type));
    return Attribute::Array(context, elements);
  }
  switch (type) {
    case AttrType::kI32: {
      const int64_t value = ToInteger(attribute, type);
      if (!std::in_range<int32_t>(value)) Misfit(attribute, type);
      return Attribute::Int32(context, static_cast<int32_t>(value));
    }
    case AttrType::kI64: return Attribute::Int64(context, ToInteger(attribute, type));
    case AttrType::kF32: return ToFloat(context, attribute);
    case AttrType::kF64:
      if (!attribute.is_real()) break;
      return Attribute::Float64(context, attribute.as_double());
    case AttrType::kIntArray: {
      std::vector<int64_t> values;
      for (const Attribute element : ElementsOf(context, attribute, type)) {
        values.push_back(ToInteger(element, type));
      }
      return Attribute::IntArray(context, values);
    }
    case AttrType::kDataType:
      if (const auto dtype = DataTypeOfCode(ToInteger(attribute, type))) {
        return Attribute::Of(context, *dtype);
      }
      break;
    default: break;
  }
  Misfit(attribute, type);
}

bool HasOneElement(Type type) {
  return type && std::ranges::all_of(type.dims(), [](int64_t size) { return size == 1; });
}

std::optional<std::vector<double>> NumbersIn(const ProgramSpecs& specs, Value value) {
  const Attribute held = specs.ConstantOf(value);
  if (!held || !value.type() || specs.IsOverwritten(value)) return std::nullopt;
  std::vector<double> numbers;
  for (const Attribute item : held.is(AttrKind::kArray) ? held.as_array() : std::span(&held, 1)) {
    if (!item.is_real()) return std::nullopt;
    numbers.push_back(item.as_double());
  }
  return numbers;
}

void EraseIfUnusedConstant(const ProgramSpecs& specs, Value value) {
  Operation* const op = value.defining_op();
  if (op == nullptr || op->erased() || !op->use_empty()) return;
  if (op->name() != structure::kCombine && (!specs.ConstantOf(value) || op->num_operands() > 0))
    return;
  const std::vector<Value> items = op->operands();
  op->Erase();
  for (const Value item : items) {
    if (specs.ConstantOf(item)) EraseIfUnusedConstant(specs, item);
  }
}

Value MakeScalar(Builder& builder, double number, DataType dtype, std::span<const int64_t> dims) {
  Context& context = builder.context();
  return MakeConstant(builder, "pd_op.full", Type::Tensor(context, dtype, dims),
                      Attribute::Float64(context, number), Attribute::IntArray(context, dims));
}

Value MakeIntegers(Builder& builder, std::span<const int64_t> integers) {
  Context& context = builder.context();
  const int64_t dims[] = {static_cast<int64_t>(integers.size())};
  return MakeConstant(builder, "pd_op.full_int_array",
                      Type::Tensor(context, DataType::kInt64, dims),
                      Coerce(context, Attribute::IntArray(context, integers), AttrType::kI64s), {});
}

Attribute ResultFlags(Context& context, size_t count, bool flag) {
  return Attribute::Array(context, std::vector<Attribute>(count, Attribute::Bool(context, flag)));
}

}  // namespace pir::transform
