// A spec's `shape` key, taken apart. docs/rules.md describes the rules, and semantics/ applies
// them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace pir {

/// One step of a shape pattern such as `x[...,m,n]` or `[...,min(m,n)]`, in postfix order.
struct ShapeStep {
  enum class Kind : uint8_t {
    kMatch,   ///< Starts the pattern of the operand `word`.
    kGive,    ///< Starts the next result.
    kSkip,    ///< The next result is not inferred.
    kRest,    ///< `...`: any number of sizes.
    kNumber,  ///< `word` is a number, or `?`.
    kName,    ///< `word` names a size of a pattern, or a setting.
    kApply,   ///< `word` is `+`, `-`, `*`, `/`, `min` or `max`, of the two sizes before.
  };
  Kind kind;
  std::string_view word = {};
};

struct TypeRule {
  /// Empty if the result types are not inferred.
  std::string_view name = {};
  std::span<const std::string_view> arguments = {};
  /// The words after `as`: the dtype of each result, where it is not the rule's own.
  std::span<const std::string_view> dtypes = {};
  /// The arguments of the rule `dims`.
  std::span<const ShapeStep> steps = {};
};

}  // namespace pir
