// The ways round the predictor's faults suit only Paddle 3: OpenVINO and Lite lack their ops and
// dtypes. So their ops are marked, and a later conversion to `.pdmodel` takes them out again.
#pragma once

#include <cstdint>

#include "transform/engine/algebra.h"
#include "transform/releases/meaning.h"

namespace pir::transform {

/// The op on float64, between casts. oneDNN has no such kernels, so the predictor takes the plain
/// one.
Results InFloat64(Rewriter& e);
/// A copy that no pass of the predictor takes out, fuses or runs in place.
Value Fence(Rewriter& e, Value x);
/// Each pixel `count` times along a spatial axis of an image with channels first.
Value Repeated(Rewriter& e, Value x, size_t axis, int64_t count);

bool IsDetour(const Operation& op);
/// Undoes those three.
Pattern RemoveDetours();

}  // namespace pir::transform
