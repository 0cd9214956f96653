// Convolution as matrix products, for float and double. Images have their channels first, and all
// shapes must suit each other, as the type rules require.
#pragma once

#include "semantics/kernels/windows.h"

namespace pir::semantics {

/// `shape` is the result's.
template <typename T>
Array<T> Convolve(const Call& op, const Array<const T>& x, const Array<const T>& filter,
                  const Sweeps& sweeps, int64_t groups, const Dims& shape);

/// The windows slide over the result, and have a place for each pixel of `x`.
template <typename T>
Array<T> ConvolveTransposed(const Call& op, const Array<const T>& x, const Array<const T>& filter,
                            const Sweeps& sweeps, int64_t groups, const Dims& shape);

}  // namespace pir::semantics
