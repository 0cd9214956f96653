// Eigenvalues, singular values and Fourier transforms: all that these families leave to Eigen.
// A vector is determined only up to its sign or phase, which may differ from LAPACK's.
#pragma once

#include <span>

#include "semantics/kernels/factors.h"

namespace pir::semantics {

/// The vectors are columns of length 1.
struct Eigenpairs {
  std::vector<Complex> values;
  Dense vectors;
};

/// Reads only the lower triangle. The values ascend.
Eigenpairs HermitianEigenpairs(const Memory& memory, const Dense& a);
Eigenpairs GeneralEigenpairs(const Memory& memory, const Dense& a);

/// The matrix is `u`, times the values, times the adjoint of `v`. The values descend.
struct Svd {
  Dense u;
  std::vector<double> values;
  Dense v;
};

/// With `is_full`, both factors are square.
Svd SingularValues(const Call& op, const Dense& a, bool is_full = false);

/// Transforms `x` along `axis` in place, without scaling.
void Fourier(const Array<Complex>& x, int64_t axis, bool is_forward);

}  // namespace pir::semantics
