// Singular values, and the eigenvalues of Hermitian matrices. Mathematics leaves the sign of each
// vector open, so these take the steps that LAPACK's guide describes for small matrices, in the
// same directions: reflections down to a band, and then shifted QR sweeps. Up to 25 rows, that
// nearly always gives Paddle's signs.
#pragma once

#include <vector>

#include "semantics/kernels/factors.h"

namespace pir::semantics {

/// Reads only that triangle. The values ascend.
Eigenpairs HermitianEigenpairs(const Call& op, const Dense& a, Triangle triangle);

/// The matrix is `u`, times the values, times the adjoint of `v`. The values descend.
struct Svd {
  Dense u;
  std::vector<double> values;
  Dense v;
};

/// With `is_full`, both factors are square.
Svd SingularValues(const Call& op, const Dense& a, bool is_full = false);

}  // namespace pir::semantics
