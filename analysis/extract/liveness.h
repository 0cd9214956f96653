// Which ops of a top block some values depend on, through operands and through writes in place.
#pragma once

#include <span>
#include <vector>

#include <absl/functional/function_ref.h>

#include "ir/spec/program_specs.h"

namespace pir {

class Liveness {
 public:
  /// A value that is wanted as it is just after an op, or at the start if that is null.
  struct Demand {
    Value value;
    const Operation* after;
  };

  /// The `given` values need no computing. An op that `is_wanted` is needed for its own sake.
  Liveness(
      const Program& program, const ProgramSpecs& specs, std::span<const Value> given,
      std::span<const Demand> demands,
      absl::FunctionRef<bool(const Operation&)> is_wanted = [](const Operation&) { return false; });

  /// The needed ops, in program order.
  const std::vector<const Operation*>& ops() const { return ops_; }
  bool IsNeeded(Value value) const { return value && needed_[value.id()]; }
  /// Whether a needed op changes the value of a demand later on.
  bool IsOverwritten(size_t demand) const { return overwritten_[demand]; }

 private:
  std::vector<const Operation*> ops_;
  std::vector<bool> needed_;
  std::vector<bool> overwritten_;
};

}  // namespace pir
