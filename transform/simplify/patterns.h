// The patterns that simplify, in the order in which they are tried on an op.
#pragma once

#include "transform/simplify/sweep.h"

namespace pir::transform::simplify {

inline constexpr std::string_view kDropsIdentity = "dropped for changing nothing";

/// Makes an in-place op plain if nothing else sees the tensor that it writes.
Pattern PlainWrites();

/// Erases an op if it is dead, and otherwise infers its types for the patterns that follow.
Patterns Upkeep(Sweep& sweep);
/// Drops ops that give their operand.
Patterns Identities(Sweep& sweep);
/// Likewise for reshapes and transposes.
Patterns IdleViews(Sweep& sweep);
/// Replaces what is known before the run: constants, sizes and the side that a branch takes.
Patterns Folds(Sweep& sweep);
/// Merges chains of reshapes and of transposes.
Patterns ViewChains(Sweep& sweep);
/// Merges ops that scale and shift, with each other and into the weights of the layer before.
Patterns AffineSteps(Sweep& sweep);
/// Replaces an op by an earlier one that computes the same.
Patterns Repeats(Sweep& sweep);

}  // namespace pir::transform::simplify
