// The model of a translation rule: how one legacy op type becomes a PIR op, and back. Like the op
// specs, rules hold only views. docs/ops-format.md gives the YAML form.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/spec/op_spec.h"
#include "translate/legacy/attribute.h"

namespace pir {

/// An item `field=value` of a rule. Several legacy names are joined by `|`, the preferred first.
struct Binding {
  std::string_view field;
  std::string_view value;
};
using Bindings = std::span<const Binding>;

std::optional<std::string_view> Lookup(Bindings bindings, std::string_view field);

/// A test of the legacy op that chooses between the rules of one type.
struct Condition {
  enum class Kind : uint8_t {
    kInput,      ///< One of the input slots holds a variable.
    kAttribute,  ///< The attribute is true or positive.
    kArray,      ///< The slot, input or output, holds a tensor array.
    kDefined,    ///< The variable of the output slot has a value already.
  };
  Kind kind;
  std::string_view names;
};

/// The functions for what a table cannot express. translate/forward/handlers.h declares them.
enum class Handler : uint8_t {
  kNone,
  kBroadcast,
  kBroadcastGrad,
  kData,
  kFeed,
  kFetch,
  kFull,
  kFullWithTensor,
  kIf,
  kIfGrad,
  kLookupTable,
  kMatmul,
  kMul,
  kMulGrad,
  kRandint,
  kRange,
  kRnn,
  kSelectInput,
  kSelectOutput,
  kShadowOutput,
  kWhile,
  kXShapeGrad,
};

enum class Direction : uint8_t { kForward, kBoth, kExport };

/// The words that the YAML uses, in the order of each enum.
std::span<const std::string_view> ConditionNames();
std::span<const std::string_view> HandlerNames();
std::span<const std::string_view> LegacyKindNames();

/// Marks a slot name as an output slot, whose variable's value before the op is the operand.
inline constexpr std::string_view kOldValuePrefix = "old:";

/// In `needs`, an operand that must be absent or a result that must be unused.
inline constexpr std::string_view kAbsent = "none";

/// A value in `adds` that depends on a field of the PIR op, written `function(field)`.
struct Derivation {
  enum class Function : uint8_t {
    kDtype,  ///< The dtype of an operand or result.
    kDims,   ///< Its sizes.
    kEmpty,  ///< Whether a constant list has no items.
    kOnes,   ///< A 1 for each of its items.
    kText,   ///< A constant number with all its digits, as a string.
    kOnCpu,  ///< Whether a place is the CPU.
  };
  Function function;
  std::string_view field;

  /// Nothing for any other text.
  static std::optional<Derivation> Parse(std::string_view text);
};

/// The type of a literal in `adds`, which shows by its form.
AttrType TypeOfAdded(std::string_view literal);

struct Rule {
  std::string_view type;    ///< The legacy op type.
  std::string_view family;  ///< The stem of the file that defines it.
  std::string_view op;      ///< With its dialect.
  ReleaseSet releases = {};
  std::span<const Condition> when = {};  ///< All must hold.

  // These are keyed by the name of an operand, attribute or result of the PIR op.
  Bindings slots = {};       ///< Its legacy slot, where that is not the regular one.
  Bindings attributes = {};  ///< Its legacy attributes, where not of the same name. The first that
                             ///< is not empty counts.
  Bindings tensors = {};     ///< The input slots that override a mutable attribute.
  Bindings defaults = {};    ///< Its literal value where the legacy attribute is missing.
  Bindings constants = {};   ///< Its literal value, whatever the legacy op says.
  Bindings kinds = {};  ///< The kind of its legacy attribute, where that is not the evident one.

  // These serve writing alone. An item that is a bare name has an empty value.
  Bindings adds = {};  ///< Legacy attributes that PIR lacks: a literal, or a `Derivation`.
  Bindings outputs =
      {};               ///< Output slots that are always filled, and the operand that each updates.
  Bindings needs = {};  ///< The only literal that the legacy op can stand for, or `kAbsent`.
  Bindings omits = {};  ///< Fields that get no attribute, or no slot if they are plain operands.
  Bindings lists = {};  ///< Slots of `tensors` that take a list, though their name does not say so.
  Bindings casts = {};  ///< The dtype that an operand's tensors must have.
  Bindings clamps = {};  ///< Fields whose values are clamped to the range of their kind.
  Bindings extras = {};  ///< Results that get a slot only if they are used.
  Bindings blanks = {};  ///< Input slots that no operand fills, and that are listed empty.

  /// The regular slot of `out_grad` is `out@GRAD`, instead of `Out@GRAD`.
  bool plain_slots = false;
  /// An op that writes one of its inputs becomes the in-place form, if there is one.
  bool inplace = true;
  Handler handler = Handler::kNone;
  /// Of the rules for one PIR op, exactly one is used for export.
  Direction direction = Direction::kBoth;

  std::string Slot(std::string_view field) const;
  std::string_view Attributes(std::string_view field) const {
    return Lookup(attributes, field).value_or(field);
  }
};

/// The lists of a rule with their keys in the YAML, in the order of the members.
struct BindingList {
  std::string_view key;
  Bindings Rule::* member;
};
std::span<const BindingList> BindingLists();

/// A view of rules. Those of `base` count for the types that this table lacks.
class RuleTable {
 public:
  static const RuleTable& Builtin();

  /// `rules` is sorted by type.
  constexpr RuleTable(std::span<const Rule> rules, const RuleTable* base)
      : rules_(rules), base_(base) {}

  /// The rules of a legacy type, in the order in which they are tried.
  std::span<const Rule> Find(std::string_view type) const;
  /// Every rule, sorted by type.
  std::vector<const Rule*> All() const;

 private:
  explicit RuleTable(const detail::PackedTable<Rule>& packed) : packed_(&packed) {}

  std::span<const Rule> rules_;
  const RuleTable* base_ = nullptr;
  const detail::PackedTable<Rule>* packed_ = nullptr;  // In place of those two.
};

}  // namespace pir
