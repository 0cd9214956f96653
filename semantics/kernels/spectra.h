// Eigenvalues of any square matrix, and Fourier transforms: all that these families leave to Eigen.
#pragma once

#include <span>

#include "semantics/kernels/factors.h"

namespace pir::semantics {

/// The order of the values and the signs of the vectors may differ from LAPACK's.
Eigenpairs GeneralEigenpairs(const Memory& memory, const Dense& a);

/// Transforms `x` along `axis` in place, without scaling. Throws `Error` if it is not finite.
void Fourier(const Array<Complex>& x, int64_t axis, bool is_forward);

}  // namespace pir::semantics
