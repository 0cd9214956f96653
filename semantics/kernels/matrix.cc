#include "semantics/kernels/matrix.h"

#include <algorithm>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/kernels/parallel.h"
#include "semantics/tuned/tuned.h"

namespace pir::semantics {
namespace {

// About as many multiplications are made in the time that a plain loop spends on one element.
constexpr int64_t kProductsPerElement = 8;

template <typename T>
void MultiplyAlone(Matrix<const T> a, Matrix<const T> b, Matrix<T> out) {
  for (int64_t i = 0; i < out.rows; ++i) {
    T* const row = out.Address(i, 0);
    std::fill_n(row, out.columns, T());
    for (int64_t k = 0; k < a.columns; ++k) {
      const T factor = *a.Address(i, k);
      for (int64_t j = 0; j < out.columns; ++j) row[j] += factor * *b.Address(k, j);
    }
  }
}

void MultiplyAlone(Matrix<const float> a, Matrix<const float> b, Matrix<float> out) {
  tuned::Fastest().multiply({a.first, a.step, a.is_transposed}, {b.first, b.step, b.is_transposed},
                            {out.rows, a.columns, out.columns}, out.first, out.step);
}

template <typename T>
Matrix<const T> FirstMatrix(const Array<const T>& x, bool is_transposed) {
  if (x.rank() < 2) ThrowWrongRank(x.shape(), 2);
  const Matrix<const T> matrix{x.begin(), x.dim(-2), x.dim(-1), x.dim(-1)};
  return is_transposed ? matrix.Transposed() : matrix;
}

Dims BatchOf(const Dims& shape) { return {shape.begin(), shape.end() - 2}; }

// Which matrix of a stack with `strides` serves the one at `index` in `batch`.
int64_t PlaceInStack(int64_t index, const Dims& batch, const Dims& strides) {
  int64_t place = 0;
  for (size_t axis = batch.size(); axis-- > 0; index /= batch[axis])
    place += index % batch[axis] * strides[axis];
  return place;
}

}  // namespace

template <typename T>
void Multiply(const Machine& machine, Matrix<const T> a, Matrix<const T> b, Matrix<T> out) {
  if (out.rows == 0 || out.columns == 0) return;
  if (a.columns == 0) return MultiplyAlone<T>(a, b, out);
  // Each thread reads all of one operand, which had better be the smaller.
  if (out.rows > out.columns) {
    InParallel(
        machine, out.rows, a.columns * out.columns / kProductsPerElement,
        [&](int64_t from, int64_t to) { MultiplyAlone(a.Rows(from, to), b, out.Rows(from, to)); });
  } else {
    InParallel(machine, out.columns, a.columns * (1 + (out.rows / kProductsPerElement)),
               [&](int64_t from, int64_t to) {
                 MultiplyAlone(a, b.Columns(from, to), out.Columns(from, to));
               });
  }
}

template <typename T>
Array<T> MatrixProduct(const Call& op, const Array<const T>& a, const Array<const T>& b,
                       Transposes transposes) {
  Matrix<const T> left = FirstMatrix(a, transposes.a);
  const Matrix<const T> right = FirstMatrix(b, transposes.b);
  if (left.columns != right.rows)
    throw Error(fmt::format("{} and {} cannot be multiplied", Str(a.shape()), Str(b.shape())));
  Dims batch = BroadcastShape(BatchOf(a.shape()), BatchOf(b.shape()));
  Dims shape = batch;
  shape.insert(shape.end(), {left.rows, right.columns});
  if (Count(shape) == 0 || left.columns == 0) return op.New<T>(shape);
  const Array<T> out = op.Unfilled<T>(shape);
  const Dims a_strides = BroadcastStrides(BatchOf(a.shape()), batch);
  const Dims b_strides = BroadcastStrides(BatchOf(b.shape()), batch);
  if (Count(BatchOf(b.shape())) == 1 && !transposes.a) {
    // A stack times one matrix is one tall product.
    left.rows *= Count(batch);
    batch.clear();
  }
  const int64_t size = left.rows * right.columns;
  InParallel(op.machine(), Count(batch), size * (1 + (left.columns / kProductsPerElement)),
             [&](int64_t from, int64_t to) {
               Matrix<const T> x = left;
               Matrix<const T> y = right;
               for (int64_t i = from; i < to; ++i) {
                 x.first = left.first + (PlaceInStack(i, batch, a_strides) * x.rows * x.columns);
                 y.first = right.first + (PlaceInStack(i, batch, b_strides) * y.rows * y.columns);
                 Multiply<T>(op.machine(), x, y,
                             {out.begin() + (i * size), x.rows, y.columns, y.columns});
               }
             });
  return out;
}

template Array<int64_t> MatrixProduct(const Call&, const Array<const int64_t>&,
                                      const Array<const int64_t>&, Transposes);
template Array<float> MatrixProduct(const Call&, const Array<const float>&,
                                    const Array<const float>&, Transposes);
template Array<double> MatrixProduct(const Call&, const Array<const double>&,
                                     const Array<const double>&, Transposes);
template Array<Complex> MatrixProduct(const Call&, const Array<const Complex>&,
                                      const Array<const Complex>&, Transposes);
template void Multiply(const Machine&, Matrix<const float>, Matrix<const float>, Matrix<float>);
template void Multiply(const Machine&, Matrix<const double>, Matrix<const double>, Matrix<double>);

}  // namespace pir::semantics
