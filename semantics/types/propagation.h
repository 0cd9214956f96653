// Carries the types of some inputs through a whole program, with its branches and loops.
#pragma once

#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "semantics/types/inference.h"

namespace pir::semantics {

using InputTypes = absl::flat_hash_map<const Operation*, Type>;

struct Propagation {
  Facts facts;
  /// The ops of the top block that cannot run. One in a region may never be reached.
  std::vector<std::pair<const Operation*, Contradiction>> failures;
};

/// Leaves the program as it is.
Propagation Propagate(const Program& program, const SpecTable& specs, const InputTypes& inputs);

/// A shaped type with other sizes.
Type WithShape(Context& context, Type type, const Sizes& shape);

}  // namespace pir::semantics
