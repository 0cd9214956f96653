#include "translate/backward/attributes.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>
#include <pirkit/ir/text.h>

#include "transform/engine/constants.h"
#include "translate/legacy/program.h"

namespace pir::backward {
namespace {

using legacy::AttrValue;
using legacy::Number;
using Kind = legacy::AttrKind;

// Far above any rank, and so above any list of sizes or axes.
constexpr int64_t kMaxFoldedElements = 4096;

constexpr std::pair<AttrType, Kind> kKinds[] = {
    {AttrType::kBool, Kind::kBool},       {AttrType::kI32, Kind::kInt},
    {AttrType::kI64, Kind::kLong},        {AttrType::kF32, Kind::kFloat},
    {AttrType::kF64, Kind::kDouble},      {AttrType::kStr, Kind::kString},
    {AttrType::kBools, Kind::kBools},     {AttrType::kI32s, Kind::kInts},
    {AttrType::kI64s, Kind::kLongs},      {AttrType::kF32s, Kind::kFloats},
    {AttrType::kF64s, Kind::kDoubles},    {AttrType::kStrs, Kind::kStrings},
    {AttrType::kScalars, Kind::kScalars}, {AttrType::kScalar, Kind::kFloat},
    {AttrType::kScalar, Kind::kScalar},   {AttrType::kIntArray, Kind::kInts},
    {AttrType::kDataType, Kind::kInt},    {AttrType::kPlace, Kind::kInt},
    {AttrType::kLayout, Kind::kString}};

Kind OwnKind(Attribute value) {
  // An empty array does not show its type, and most legacy ones hold ints.
  if (value.is(AttrKind::kArray) && value.as_array().empty()) return Kind::kInts;
  if (value.is(AttrKind::kComplex64) || value.is(AttrKind::kComplex128)) return Kind::kScalar;
  for (const auto& [type, kind] : kKinds) {
    if (HasType(value, type)) return kind;
  }
  throw Error(ToString(value) + " has no legacy form");
}

// Dtypes, places and layouts become what stands for them.
Attribute Plain(Context& context, Attribute value) {
  if (value.is(AttrKind::kDataType) && value.as_dtype() == DataType::kUndefined)
    return Attribute::Int32(context, -1);
  if (value.is(AttrKind::kPlace))
    return Attribute::Int32(context, static_cast<int32_t>(value.as_place().device));
  if (value.is(AttrKind::kLayout)) return Attribute::String(context, pir::Name(value.as_layout()));
  return value;
}

void Append(AttrValue& list, Attribute item) {
  if (item.is(AttrKind::kString)) {
    list.texts.push_back(item.as_string());
  } else if (item.is(AttrKind::kBool)) {
    list.numbers.push_back(Number::Bool(item.as_bool()));
  } else if (item.is_integer()) {
    list.numbers.push_back(Number::Integer(item.as_int()));
  } else if (item.is_real()) {
    list.numbers.push_back(Number::Real(item.as_double()));
  } else {
    list.numbers.push_back(Number::Complex(item.as_complex().real(), item.as_complex().imag()));
  }
}

// As a tensor of `dtype` holds the number.
Attribute Rounded(Context& context, Attribute number, DataType dtype) {
  if (!number.is_real()) return number;
  const double real = number.as_double();
  if (dtype == DataType::kBool) return Attribute::Int64(context, real != 0 ? 1 : 0);
  if (dtype == DataType::kFloat32) return Attribute::Float32(context, static_cast<float>(real));
  if (dtype > DataType::kInt64 || number.is_integer()) return number;
  // The greatest int64 is stored as the double just beyond it.
  return Attribute::Int64(context, real >= 0x1p63 ? INT64_MAX : Number::Real(real).integer);
}

}  // namespace

Kind KindOf(const Rule& rule, std::string_view field, AttrType type, Attribute value) {
  if (const auto stated = Lookup(rule.kinds, field)) {
    const auto names = LegacyKindNames();
    return static_cast<Kind>(std::ranges::find(names, *stated) - names.begin());
  }
  const auto* const pair = std::ranges::find(kKinds, type, [](auto& p) { return p.first; });
  return pair != std::end(kKinds) ? pair->second : OwnKind(value);
}

AttrValue Convert(Context& context, Attribute value, Kind kind) {
  const auto* const pair = std::ranges::find(kKinds, kind, [](auto& p) { return p.second; });
  if (pair == std::end(kKinds)) throw Error("a constant cannot name a block or a variable");
  value = Plain(context, value);
  if (kind == Kind::kString && value.is_real())
    value = Attribute::String(context, NumberText(value));
  if (legacy::IsList(kind) && value.is_real()) value = Attribute::Array(context, {&value, 1});
  value = transform::Coerce(context, value, pair->first);
  AttrValue converted{kind};
  for (const Attribute item : legacy::IsList(kind) ? value.as_array() : std::span(&value, 1))
    Append(converted, item);
  return converted;
}

AttrValue Convert(Context& context, Attribute value) {
  return Convert(context, value, OwnKind(value));
}

Attribute Clamp(Context& context, Attribute value, Kind kind) {
  if (value.is(AttrKind::kArray)) {
    std::vector<Attribute> items;
    for (const Attribute item : value.as_array()) items.push_back(Clamp(context, item, kind));
    return Attribute::Array(context, items);
  }
  if (value.is_integer() && (kind == Kind::kInt || kind == Kind::kInts))
    return Attribute::Int64(context, std::clamp<int64_t>(value.as_int(), INT32_MIN, INT32_MAX));
  if (!value.is_real() || (kind != Kind::kFloat && kind != Kind::kFloats)) return value;
  constexpr double kMost = std::numeric_limits<float>::max();
  const double real = value.as_double();
  return Attribute::Float32(
      context, static_cast<float>(std::isfinite(real) ? std::clamp(real, -kMost, kMost) : real));
}

std::string NumberText(Attribute number) {
  if (number.is_integer()) return fmt::format("{}", number.as_int());
  const double real = number.as_double();
  if (std::isnan(real)) return "nan";
  // Paddle reads the text with `stod`, which refuses what is not normal.
  if (std::fpclassify(real) == FP_SUBNORMAL) return "0";
  // Readers of integer tensors stop at an exponent.
  const bool is_whole = real == std::trunc(real) && std::abs(real) < 0x1p63;
  return is_whole ? fmt::format("{:.0f}", real) : fmt::format("{}", real);
}

Attribute AsElements(Context& context, Attribute values, DataType dtype) {
  if (!values.is(AttrKind::kArray)) return values;
  std::vector<Attribute> items;
  for (const Attribute item : values.as_array()) items.push_back(Rounded(context, item, dtype));
  return Attribute::Array(context, items);
}

Attribute ElementsOf(const Operation& constant) {
  Context& context = constant.context();
  const Type type = constant.result(0).type();
  if (type.dims().size() > 1) return {};
  const int64_t count = type.dims().empty() ? 1 : type.dims()[0];
  Attribute value = constant.attribute("values");
  if (!value) value = constant.attribute("value");
  if (!value || count < 0 || count > kMaxFoldedElements) return {};
  if (value.is(AttrKind::kArray) && std::ssize(value.as_array()) > kMaxFoldedElements) return {};
  std::vector<Attribute> items(static_cast<size_t>(count), value);
  if (value.is(AttrKind::kArray)) items.assign(value.as_array().begin(), value.as_array().end());
  return AsElements(context, Attribute::Array(context, items), type.dtype());
}

}  // namespace pir::backward
