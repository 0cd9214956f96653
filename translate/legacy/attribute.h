// The attributes of legacy ops.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <absl/container/inlined_vector.h>

namespace pir::legacy {

/// Numbered as on the wire.
enum class AttrKind : uint8_t {
  kInt,
  kFloat,
  kString,
  kInts,
  kFloats,
  kStrings,
  kBool,
  kBools,
  kBlock,
  kLong,
  kBlocks,
  kLongs,
  kDoubles,
  kVar,
  kVars,
  kDouble,
  kScalar,
  kScalars,
};

constexpr bool IsList(AttrKind kind) {
  using enum AttrKind;
  return kind == kInts || kind == kFloats || kind == kStrings || kind == kBools ||
         kind == kBlocks || kind == kLongs || kind == kDoubles || kind == kVars || kind == kScalars;
}
/// Whether the value is the name of one or more variables.
constexpr bool IsVariable(AttrKind kind) {
  return kind == AttrKind::kVar || kind == AttrKind::kVars;
}
constexpr bool IsText(AttrKind kind) {
  return kind == AttrKind::kString || kind == AttrKind::kStrings || IsVariable(kind);
}

/// One number of an attribute, readable as an integer or as a real whatever its kind.
struct Number {
  /// Numbered as on the wire.
  enum class Kind : uint8_t { kBool = 1, kInteger, kReal, kComplex };

  static Number Bool(bool value) { return {Kind::kBool, value ? 1 : 0, value ? 1.0 : 0.0}; }
  static Number Integer(int64_t value) {
    return {Kind::kInteger, value, static_cast<double>(value)};
  }
  /// `integer` is the value truncated, or the least int64 if that does not fit, as on x86-64.
  static Number Real(double value);
  static Number Complex(double real, double imaginary);

  Kind kind = Kind::kInteger;
  int64_t integer = 0;
  double real = 0;
  double imaginary = 0;
};

/// A decoded attribute. A kind that is no list has exactly one item.
struct AttrValue {
  static AttrValue Bool(bool value) { return {AttrKind::kBool, {Number::Bool(value)}}; }
  static AttrValue Int(int32_t value) { return {AttrKind::kInt, {Number::Integer(value)}}; }
  static AttrValue Long(int64_t value) { return {AttrKind::kLong, {Number::Integer(value)}}; }
  static AttrValue Float(float value) { return {AttrKind::kFloat, {Number::Real(value)}}; }
  static AttrValue Double(double value) { return {AttrKind::kDouble, {Number::Real(value)}}; }
  static AttrValue String(std::string_view value) { return {AttrKind::kString, {}, {value}}; }
  static AttrValue Ints(const std::vector<int64_t>& values, AttrKind kind = AttrKind::kInts);
  static AttrValue Floats(const std::vector<double>& values, AttrKind kind = AttrKind::kFloats);

  AttrKind kind = AttrKind::kInt;
  absl::InlinedVector<Number, 4> numbers = {};
  std::vector<std::string_view> texts = {};  ///< Where `IsText(kind)`.
};

/// An attribute as it lies in the file. Most are never read, so the value is decoded on demand.
struct Attr {
  std::string_view name;
  std::string_view encoded;  ///< The whole message.
  AttrKind kind = AttrKind::kInt;

  /// These throw if the message is damaged. The second form reuses the memory of `value`.
  AttrValue Decode() const;
  void Decode(AttrValue& value) const;
};

}  // namespace pir::legacy
