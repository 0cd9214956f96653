// The matrix product. `T` is int64_t, float, double or Complex, and float is the fast one.
#pragma once

#include <cstdint>

#include "semantics/run/call.h"

namespace pir::semantics {

struct Transposes {
  bool a = false;
  bool b = false;
};

/// `a` times `b` over their last two axes, as in `MatrixProduct<float>(op, x, w, {.b = true})`.
/// The other axes broadcast. Throws `Error` if the shapes do not suit each other.
template <typename T>
Array<T> MatrixProduct(const Call& op, const Array<const T>& a, const Array<const T>& b,
                       Transposes transposes = {});

/// A matrix within an array. Nothing checks it.
template <typename T>
struct Matrix {
  T* first;
  int64_t rows;
  int64_t columns;
  /// From one row to the next, or if `is_transposed` from one column to the next.
  int64_t step;
  bool is_transposed = false;

  T* Address(int64_t row, int64_t column) const {
    return first + (is_transposed ? (column * step) + row : (row * step) + column);
  }
  Matrix Transposed() const { return {first, columns, rows, step, !is_transposed}; }
  Matrix Rows(int64_t from, int64_t to) const {
    return {Address(from, 0), to - from, columns, step, is_transposed};
  }
  Matrix Columns(int64_t from, int64_t to) const {
    return Transposed().Rows(from, to).Transposed();
  }
};

/// Sets `out`, which is not transposed, to `a` times `b`.
template <typename T>
void Multiply(const Machine& machine, Matrix<const T> a, Matrix<const T> b, Matrix<T> out);

}  // namespace pir::semantics
