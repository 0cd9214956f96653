// The softmax, which losses and random choices need too.
#pragma once

#include <cstdint>

#include "semantics/run/call.h"

namespace pir::semantics {

/// Along `axis`, for float or double. As in Paddle, no element counts as more than 64 below the
/// largest.
template <typename T>
Array<T> Softmax(const Call& op, const Array<const T>& x, int64_t axis,
                 bool gives_logarithm = false);

}  // namespace pir::semantics
