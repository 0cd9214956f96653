// Factors of matrices, with LAPACK's pivots and signs. Real matrices count as complex ones.
#pragma once

#include <cstdint>
#include <vector>

#include "semantics/run/call.h"

namespace pir::semantics {

/// Of rank 2.
using Dense = Array<Complex>;

/// The vectors are columns of length 1.
struct Eigenpairs {
  std::vector<Complex> values;
  Dense vectors;
};

/// The gap between 1 and the next number, in the precision in which Paddle factors that dtype.
double EpsilonOf(DataType dtype);

Dense Identity(const Memory& memory, int64_t rows, int64_t columns);
/// A copy of the top left corner.
Dense Corner(const Memory& memory, const Dense& a, int64_t rows, int64_t columns);
Dense Adjoint(const Memory& memory, const Dense& a);
/// Changes `a` in place.
Dense Conjugated(Dense a);
bool IsReal(const Dense& a);
/// Throws `Error` for a NaN or an infinity.
void RequireFinite(const Array<Complex>& x);
Dense Times(const Call& op, const Dense& a, const Dense& b);
void SwapRows(const Dense& a, int64_t first, int64_t second);
void ClearBelowDiagonal(const Dense& a);

enum class Triangle : uint8_t { kUpper, kLower };
/// Replaces `b` by the solution of `a x = b`, and reads only that triangle of `a`.
void Substitute(const Dense& a, Triangle triangle, const Dense& b, bool has_unit_diagonal = false);

/// Replaces `a` by L and U, and gives the row that each step has swapped in.
Dims FactorLu(const Dense& a);
/// Replaces `a` by R, and gives that many columns of Q.
Dense FactorQr(const Memory& memory, const Dense& a, int64_t columns);

/// The matrices of an operand, one for each place in the batch to which it broadcasts.
class Matrices {
 public:
  Matrices(const Call& op, const Tensor& x, const Dims& batch);
  Matrices(const Call& op, const Tensor& x) : Matrices(op, x, BatchOf(x.shape())) {}
  /// Zeros of that shape, for a result.
  Matrices(const Call& op, const Dims& shape) : all_(op.New<Complex>(shape)) {}

  /// All axes but the last two.
  static Dims BatchOf(const Dims& shape);

  /// Without elements, there is nothing to compute, so this is 0.
  int64_t count() const { return all_.size() == 0 ? 0 : all_.size() / (rows() * columns()); }
  int64_t rows() const { return all_.dim(-2); }
  int64_t columns() const { return all_.dim(-1); }
  /// It shares the elements, which are this object's own copy.
  Dense operator[](int64_t index) const;
  /// Takes the top left corner of a larger matrix.
  void Store(int64_t index, const Dense& matrix) const;
  const Array<Complex>& all() const { return all_; }

 private:
  Array<Complex> all_;
};

}  // namespace pir::semantics
