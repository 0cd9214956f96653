// The model of an op's definition. The loader fills it from YAML, and the spec compiler packs it
// into the program, so it holds only views. docs/ops-format.md gives the YAML form.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <pirkit/ir/attribute.h>
#include <pirkit/ir/release.h>
#include <pirkit/ir/spec_table.h>

#include "ir/spec/effect.h"
#include "ir/spec/quirk.h"
#include "ir/spec/type_rule.h"

namespace pir {

/// A set of releases, one bit each.
struct ReleaseSet {
  uint32_t bits = ~uint32_t{0};

  constexpr bool contains(Release release) const {
    return ((bits >> static_cast<int>(release)) & 1) != 0;
  }
  bool operator==(const ReleaseSet&) const = default;
};

/// What an operand or a result holds.
enum class ValueKind : uint8_t {
  kTensor,  ///< A dense or sparse tensor, or SelectedRows.
  kList,    ///< A vector of tensors.
  kArray,   ///< A tensor array.
  kInts,    ///< A mutable attribute: integers, as one tensor or a vector of tensors.
  kScalar,  ///< A mutable attribute: one number, as a tensor.
  kAny,
};

/// What an attribute holds. The plural kinds are arrays of the singular.
enum class AttrType : uint8_t {
  kBool,
  kI32,
  kI64,
  kF32,
  kF64,
  kStr,
  kScalar,  ///< A number of any kind.
  kBools,
  kI32s,
  kI64s,
  kF32s,
  kF64s,
  kStrs,
  kScalars,
  kIntArray,
  kDataType,
  kPlace,
  kLayout,
  kAny,
};

constexpr bool IsArray(AttrType type) {
  return type >= AttrType::kBools && type <= AttrType::kScalars;
}
constexpr AttrType ElementOf(AttrType array) {
  return static_cast<AttrType>(static_cast<int>(array) - static_cast<int>(AttrType::kBools));
}

/// The words that the YAML uses.
std::string_view Name(ValueKind kind);
std::string_view Name(AttrType type);

struct ValueSpec {
  std::string_view name;
  ValueKind kind = ValueKind::kTensor;
  /// An optional operand may be the null value. Any result may have the null type.
  bool optional = false;
  /// Stands for any number of values. Only the last operand or result can.
  bool variadic = false;
  /// A mutable attribute's value where a source gives none, as a literal.
  std::optional<std::string_view> fallback = {};
  /// Of an operand: whether the op overwrites it.
  bool written = false;
  /// Of a result: the operand whose memory it may share. If that is written, it is that operand.
  std::optional<uint8_t> alias = {};

  bool is_mutable_attribute() const {
    return kind == ValueKind::kInts || kind == ValueKind::kScalar;
  }
  bool operator==(const ValueSpec&) const = default;
};

struct AttributeSpec {
  std::string_view name;
  AttrType type = AttrType::kAny;
  /// May be absent from the op.
  bool optional = false;
  /// The value where a source gives none, as a literal.
  std::optional<std::string_view> fallback = {};
  /// The allowed values of a string, joined by `|`; empty if any is allowed.
  std::string_view choices = {};
  /// It only spares the kernel some work, so that dropping it changes no result.
  bool is_hint = false;

  bool operator==(const AttributeSpec&) const = default;
};

/// Something that is so only in some releases.
template <typename Fact>
struct During {
  Fact fact;
  ReleaseSet releases;
};

/// The names that one field has had.
struct Synonyms {
  std::string_view older;
  std::string_view newer;
};

/// An op as some releases define it. An op whose definition changed has one of these per form.
struct OpSpec {
  std::string_view name;  ///< With its dialect: "pd_op.relu". An in-place form is an op of its own.
  std::string_view family;  ///< The stem of the file that defines it.
  ReleaseSet releases = {};
  std::span<const ValueSpec> operands = {};
  std::span<const AttributeSpec> attributes = {};
  std::span<const ValueSpec> results = {};
  uint8_t regions = 0;
  TypeRule type_rule = {};
  Effects effects = {};
  /// Of a constant: the attribute that holds its elements.
  std::string_view constant = {};
  Traits traits = {};
  std::span<const Synonyms> renamed = {};
  /// These two cover every release, not only those of this form.
  std::span<const During<Quirk>> quirks = {};
  /// The dtypes for which there is no CPU kernel, though another release has one.
  std::span<const During<DataType>> lacks = {};

  bool Has(Effect effect) const { return effects.contains(effect); }
  bool Has(Trait trait) const { return traits.contains(trait); }
  /// These take an op's own positions, of which a variadic field has any number.
  bool Writes(size_t operand) const;
  bool Aliases(size_t result, size_t operand) const;
  /// The operand that the op writes, and gives as that result.
  std::optional<size_t> UpdatedBy(size_t result) const;
  /// The name without "pd_op.", and without the underscore of an in-place form.
  std::string_view short_name() const;

  bool Has(Quirk quirk, Release release) const;
  bool Lacks(DataType dtype, Release release) const;

  /// Positions by name.
  std::optional<size_t> FindOperand(std::string_view wanted) const;
  std::optional<size_t> FindResult(std::string_view wanted) const;
  const AttributeSpec* FindAttribute(std::string_view wanted) const;
};

/// The attribute that a literal of the YAML stands for: `true`, `-1`, `1e-05`, `NCHW`, `""`, `[1
/// 1]`, `float32`, `cpu`. Throws if it is not of `type`.
Attribute ParseLiteral(Context& context, AttrType type, std::string_view literal);

/// Each form that the op has had, oldest first.
std::vector<const OpSpec*> FormsOf(const SpecTable& specs, std::string_view name);

/// Whether `attribute` is of `type`.
bool HasType(Attribute attribute, AttrType type);

}  // namespace pir
