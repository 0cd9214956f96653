#include "semantics/kernels/factors.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <pirkit/ir/diagnostic.h>

#include "semantics/kernels/matrix.h"
#include "semantics/kernels/turns.h"

namespace pir::semantics {
namespace {

// Subtracts `factor` times one row from another, starting at a column.
void SubtractRow(const Dense& a, int64_t row, Complex factor, int64_t other, int64_t first = 0) {
  for (int64_t column = first; column < a.dim(1); ++column)
    a(row, column) -= factor * a(other, column);
}

}  // namespace

double EpsilonOf(DataType dtype) {
  return dtype == DataType::kFloat64 || dtype == DataType::kComplex128
             ? std::numeric_limits<double>::epsilon()
             : std::numeric_limits<float>::epsilon();
}

Dense Identity(const Memory& memory, int64_t rows, int64_t columns) {
  const Dense a = memory.New<Complex>({rows, columns});
  for (int64_t i = 0; i < std::min(rows, columns); ++i) a(i, i) = 1;
  return a;
}

Dense Corner(const Memory& memory, const Dense& a, int64_t rows, int64_t columns) {
  const Dense corner = memory.New<Complex>({rows, columns});
  ForEachPosition(corner.shape(), [&](const Dims& at) { corner.at(at) = a.at(at); });
  return corner;
}

Dense Adjoint(const Memory& memory, const Dense& a) {
  return Conjugated(memory.Copy<Complex>(memory.Transposed(a.tensor(), {1, 0})));
}

Dense Conjugated(Dense a) {
  for (Complex& element : a) element = std::conj(element);
  return a;
}

bool IsReal(const Dense& a) {
  return std::ranges::all_of(a, [](Complex element) { return element.imag() == 0; });
}

void RequireFinite(const Array<Complex>& x) {
  for (const Complex element : x) {
    if (!std::isfinite(element.real()) || !std::isfinite(element.imag()))
      throw Error("its results are undefined for a NaN or an infinity");
  }
}

Dense Times(const Call& op, const Dense& a, const Dense& b) {
  // In a complex product, a real infinity would turn into NaN.
  if (IsReal(a) && IsReal(b))
    return op.Copy<Complex>(
        MatrixProduct<double>(op, op.As<double>(a.tensor()), op.As<double>(b.tensor())).tensor());

  return MatrixProduct<Complex>(op, a, b);
}

void SwapRows(const Dense& a, int64_t first, int64_t second) {
  for (int64_t column = 0; column < a.dim(1); ++column)
    std::swap(a(first, column), a(second, column));
}

void ClearBelowDiagonal(const Dense& a) {
  ForEachPosition(a.shape(), [&](const Dims& at) {
    if (at[0] > at[1]) a.at(at) = 0;
  });
}

void Substitute(const Dense& a, Triangle triangle, const Dense& b, bool has_unit_diagonal) {
  const int64_t size = a.dim(0);
  const auto in_order = [&](int64_t step) {
    return triangle == Triangle::kLower ? step : size - 1 - step;
  };
  for (int64_t step = 0; step < size; ++step) {
    const int64_t row = in_order(step);
    for (int64_t done = 0; done < step; ++done)
      SubtractRow(b, row, a(row, in_order(done)), in_order(done));
    for (int64_t column = 0; column < b.dim(1) && !has_unit_diagonal; ++column)
      b(row, column) /= a(row, row);
  }
}

Dims FactorLu(const Dense& a) {
  Dims pivots;
  for (int64_t step = 0; step < std::min(a.dim(0), a.dim(1)); ++step) {
    const auto weight = [&](int64_t row) {
      return std::abs(a(row, step).real()) + std::abs(a(row, step).imag());
    };
    int64_t& pivot = pivots.emplace_back(step);
    for (int64_t row = step + 1; row < a.dim(0); ++row) {
      if (weight(row) > weight(pivot)) pivot = row;
    }
    SwapRows(a, step, pivot);
    for (int64_t row = step + 1; row < a.dim(0) && weight(step) != 0; ++row) {
      a(row, step) /= a(step, step);
      SubtractRow(a, row, a(row, step), step, step + 1);
    }
  }
  return pivots;
}

Dense FactorQr(const Memory& memory, const Dense& a, int64_t columns) {
  std::vector<Reflector> reflectors;
  for (int64_t step = 0; step < std::min(a.dim(0), a.dim(1)); ++step) {
    reflectors.push_back(Reflector::OfColumn(a, step, step, a.dim(0)));
    reflectors.back().Inverse().ApplyToRows(a);
  }
  ClearBelowDiagonal(a);
  const Dense q = Identity(memory, a.dim(0), columns);
  for (auto reflector = reflectors.rbegin(); reflector != reflectors.rend(); ++reflector)
    reflector->ApplyToRows(q);
  return q;
}

Dims Matrices::BatchOf(const Dims& shape) {
  if (shape.size() < 2) ThrowWrongRank(shape, 2);
  return {shape.begin(), shape.end() - 2};
}

Matrices::Matrices(const Call& op, const Tensor& x, const Dims& batch) {
  Dims shape = batch;
  shape.insert(shape.end(), x.shape().begin() + std::ssize(BatchOf(x.shape())), x.shape().end());
  all_ = op.Copy<Complex>(op.Broadcasted(x, shape));
}

Dense Matrices::operator[](int64_t index) const {
  const int64_t size = rows() * columns();
  return {{rows(), columns()}, {all_.elements(), size == 0 ? all_.begin() : &all_[index * size]}};
}

void Matrices::Store(int64_t index, const Dense& matrix) const {
  const Dense place = (*this)[index];
  ForEachPosition(place.shape(), [&](const Dims& at) { place.at(at) = matrix.at(at); });
}

}  // namespace pir::semantics
