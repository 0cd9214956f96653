// All that is worked out about a program before it runs: how each op is run, and when each value
// is freed.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "semantics/run/dispatch.h"
#include "semantics/run/interpreter.h"

namespace pir::semantics {

struct Step;
using Steps = std::vector<Step>;

struct Step {
  enum class Kind : uint8_t { kKernel, kSource, kIf, kWhile, kInline, kYield };
  /// What the results have in common with the operands, or with each other.
  enum class Sharing : uint8_t {
    kNothing,
    kPacks,    ///< The result is a vector of the operands themselves.
    kUnpacks,  ///< The results are the tensors of a vector themselves.
    kMemory,   ///< The result is a view of the first operand.
    kStack,    ///< All results are one stack.
  };

  const Operation* op;
  Kind kind;
  Sharing sharing = Sharing::kNothing;
  std::optional<Dispatcher::Prepared> prepared = {};
  std::vector<Steps> regions = {};
  /// The values of its block that no later op reads.
  std::vector<Value> dying = {};
  /// Those of them that it takes as operands, and that its regions do not read.
  std::vector<Value> consumed = {};
};

/// The steps of the top block. Throws an `Error` that lists every op without a kernel.
Steps Plan(const Program& program, const SpecTable& specs, const InterpreterOptions& options,
           Dispatcher& dispatcher);

}  // namespace pir::semantics
