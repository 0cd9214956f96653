// How each kind of PIR op is written, worked out once from its spec and its rule.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>
#include <pirkit/ir/operation.h>
#include <pirkit/translate/definitions.h>

#include "transform/engine/constants.h"
#include "translate/spec/rule.h"

namespace pir::backward {

/// The prefix of the ops that the translator carried through without a rule.
inline constexpr std::string_view kCarriedDialect = "legacy.";

enum class Role : uint8_t {
  kUnwritable,
  kRule,      ///< Its rule, read backwards, says it all.
  kConstant,  ///< Likewise, but left out if every reader takes it as an attribute.
  kCarried,
  kParameter,
  kInput,
  kOutput,
  kStore,  ///< Gives its operand a name.
  kCombine,
  kSlice,
  kSplit,
  kIf,
  kWhile,
  kYield,
  kCreateArray,
  kArrayPop,
};

struct Plan {
  struct Operand {
    /// The input slot of a plain operand. Empty if it has none.
    std::string slot;
    /// Where a mutable attribute goes if it is not constant; either may be empty.
    std::string_view list_slot = {};
    std::string_view tensor_slot = {};
    bool is_mutable = false;
    std::optional<DataType> dtype = {};
  };
  struct Result {
    std::string slot;
    /// The operand whose variable the result overwrites.
    std::optional<size_t> updates = {};
  };

  Role role = Role::kUnwritable;
  const OpSpec* spec = nullptr;
  const Rule* rule = nullptr;
  /// These follow the spec.
  std::vector<Operand> operands = {};
  std::vector<Result> results = {};

  /// Why the rule cannot write this use of the op, or nothing if it can.
  std::string Obstacle(const Operation& op) const;
  /// Whether the legacy op takes that operand as a list of tensors.
  bool TakesList(size_t operand) const;
};

/// The plans for the ops of one program.
class Plans {
 public:
  Plans(const Definitions& definitions, Release release);

  const SpecTable& specs() const { return specs_; }
  const Plan& For(const Operation& op);

 private:
  Plan Make(std::string_view name) const;

  const SpecTable& specs_;
  Release release_;
  absl::flat_hash_map<std::string_view, const Rule*> rules_;
  absl::node_hash_map<uint32_t, Plan> plans_;
};

using transform::HasOneElement;

/// The op's attribute, or else the spec's default, or else null.
Attribute AttributeOf(const Operation& op, const AttributeSpec& spec);

}  // namespace pir::backward
