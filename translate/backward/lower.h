// Replaces the ops that no rule can write by ops that one can.
#pragma once

#include <string_view>

#include <pirkit/ir/program.h>

#include "translate/backward/faults.h"
#include "translate/backward/plan.h"
#include "translate/releases/rewrites.h"

namespace pir::backward {

/// An op that has no replacement stays as it is.
void Lower(Program& program, Plans& plans, Faults& faults);

/// A rewrite that only the legacy format needs. The others are those between releases.
struct Lowering {
  releases::Rewrite rewrite;
  /// Tells the uses that the op's rule would get wrong. Without it, the rewrite serves those that
  /// the rule refuses.
  bool (*is_needed)(const Operation& op) = nullptr;
};

std::span<const Lowering> AllLowerings();

}  // namespace pir::backward
