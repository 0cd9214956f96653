// The discrete Fourier transform, which is left to Eigen.
#pragma once

#include <cstdint>

#include "semantics/tensor/array.h"

namespace pir::semantics {

/// Transforms `x` along `axis` in place, without scaling. Throws `Error` if it is not finite.
void Fourier(const Array<Complex>& x, int64_t axis, bool is_forward);

}  // namespace pir::semantics
