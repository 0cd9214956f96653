// Strided slices that mean the same to Paddle 2.
#pragma once

#include <cstdint>

#include <pirkit/ir/operation.h>

#include "translate/releases/expansion.h"

namespace pir::backward {

/// Every `step`th element from `start` to `end`, of which there are `count`.
Value Cut(releases::Expansion& e, Value x, int64_t axis, int64_t start, int64_t end, int64_t step,
          int64_t count);

/// Going backward, Paddle 2 reaches the first element only if the end is -1. Paddle 3 does so for
/// any end before that element. Where only a run can tell, the choice is made then.
void EndBackwardSlices(releases::Expansion& e, Operation& op);

}  // namespace pir::backward
