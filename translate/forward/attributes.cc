#include "translate/forward/attributes.h"

#include <algorithm>

#include <absl/container/inlined_vector.h>
#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/strings.h"
#include "translate/legacy/program.h"
#include "translate/spec/rule.h"

namespace pir::forward {
namespace {

using legacy::AttrValue;
using legacy::Number;

// The width that the file gave the number.
Attribute OwnKind(Context& context, legacy::AttrKind kind, const Number& number) {
  using enum legacy::AttrKind;
  if (kind == kFloat || kind == kFloats)
    return Attribute::Float32(context, static_cast<float>(number.real));
  if (kind == kInt || kind == kInts || kind == kBlock || kind == kBlocks) {
    return Attribute::Int32(context, static_cast<int32_t>(number.integer));
  }
  switch (number.kind) {
    case Number::Kind::kBool: return Attribute::Bool(context, number.integer != 0);
    case Number::Kind::kInteger: return Attribute::Int64(context, number.integer);
    case Number::Kind::kReal: return Attribute::Float64(context, number.real);
    case Number::Kind::kComplex: break;
  }
  return Attribute::Complex128(context, {number.real, number.imaginary});
}

// These two give null for an item that cannot be of `type`.
Attribute FromNumber(Context& context, legacy::AttrKind kind, const Number& number, AttrType type) {
  switch (type) {
    case AttrType::kBool: return Attribute::Bool(context, number.real != 0);
    case AttrType::kI32:
      if (number.integer != static_cast<int32_t>(number.integer)) return {};
      return Attribute::Int32(context, static_cast<int32_t>(number.integer));
    case AttrType::kI64: return Attribute::Int64(context, number.integer);
    case AttrType::kF32: return Attribute::Float32(context, static_cast<float>(number.real));
    case AttrType::kF64: return Attribute::Float64(context, number.real);
    case AttrType::kDataType:
      return Attribute::Of(context, DataTypeOfCode(number.integer).value_or(DataType::kUndefined));
    case AttrType::kPlace: {
      const auto device = static_cast<Device>(number.integer);
      const bool is_device =
          static_cast<int64_t>(device) == number.integer && !Name(device).empty();
      return Attribute::Of(context, Place{is_device ? device : Device::kUndefined});
    }
    case AttrType::kScalar:
    case AttrType::kAny: return OwnKind(context, kind, number);
    default: return {};
  }
}

Attribute FromText(Context& context, std::string_view text, AttrType type) {
  if (type == AttrType::kStr || type == AttrType::kAny) return Attribute::String(context, text);
  // Some ops kept a double as text, before attributes had that type.
  if (const auto real = type == AttrType::kScalar ? ParseNumber<double>(text) : std::nullopt)
    return Attribute::Float64(context, *real);
  if (type == AttrType::kDataType && FindDataType(text))
    return Attribute::Of(context, *FindDataType(text));
  if (type == AttrType::kLayout && FindLayout(text))
    return Attribute::Of(context, *FindLayout(text));
  return {};
}

Attribute TryConvert(Context& context, const AttrValue& value, AttrType type) {
  if (type == AttrType::kIntArray) {
    if (!value.texts.empty()) return {};
    absl::InlinedVector<int64_t, 8> integers;
    for (const Number& number : value.numbers) integers.push_back(number.integer);
    return Attribute::IntArray(context, integers);
  }
  if (legacy::IsVariable(value.kind) && type != AttrType::kAny) return {};

  const AttrType item_type = IsArray(type) ? ElementOf(type) : type;
  absl::InlinedVector<Attribute, 8> items;
  for (const Number& number : value.numbers)
    items.push_back(FromNumber(context, value.kind, number, item_type));
  for (const std::string_view text : value.texts)
    items.push_back(FromText(context, text, item_type));
  if (std::find(items.begin(), items.end(), Attribute()) != items.end()) return {};
  if (IsArray(type) || (type == AttrType::kAny && legacy::IsList(value.kind)))
    return Attribute::Array(context, items);
  return items.size() == 1 ? items[0] : Attribute();
}

}  // namespace

Attribute Convert(Context& context, const AttrValue& value, AttrType type, std::string_view name) {
  if (const Attribute converted = TryConvert(context, value, type)) return converted;
  throw Error(fmt::format("the attribute {} is of type {}, and its value cannot become {}",
                          Quote(name), LegacyKindNames()[static_cast<size_t>(value.kind)],
                          Name(type)));
}

Attribute ZeroOf(Context& context, AttrType type) {
  switch (type) {
    case AttrType::kBool: return Attribute::Bool(context, false);
    case AttrType::kI64s: return Attribute::Array(context, {});
    case AttrType::kDataType: return Attribute::Of(context, DataType::kUndefined);
    case AttrType::kPlace: return Attribute::Of(context, Place());
    default: return {};
  }
}

}  // namespace pir::forward
