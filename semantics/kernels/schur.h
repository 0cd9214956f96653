// The eigenvalues of any square matrix. Mathematics leaves their order and the signs of the vectors
// open, so this takes the steps that LAPACK's guide describes for small matrices, which mostly
// gives Paddle's: balancing, reflections down to Hessenberg form, and shifted QR sweeps.
#pragma once

#include "semantics/kernels/factors.h"

namespace pir::semantics {

/// Overwrites `a`. If the op's operand is real, conjugate values stand next to each other.
Eigenpairs GeneralEigenpairs(const Call& op, const Dense& a);

}  // namespace pir::semantics
