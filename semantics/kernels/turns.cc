#include "semantics/kernels/turns.h"

#include <utility>

namespace pir::semantics {

Reflector::Reflector(int64_t first, std::vector<Complex> x) : first_(first), v_(std::move(x)) {
  const Complex head = v_.at(0);
  double tail = 0;
  for (size_t i = 1; i < v_.size(); ++i) tail = std::hypot(tail, std::abs(v_[i]));
  if (tail == 0 && head.imag() == 0) {
    v_.clear();
    return;
  }
  const double diagonal = -std::copysign(std::hypot(std::abs(head), tail), head.real());
  scale_ = (diagonal - head) / diagonal;
  for (Complex& element : v_) element /= head - diagonal;
  v_[0] = 1;
}

Reflector Reflector::OfColumn(const Array<Complex>& a, int64_t column, int64_t first, int64_t end) {
  std::vector<Complex> x;
  for (int64_t row = first; row < end; ++row) x.push_back(a(row, column));
  return {first, std::move(x)};
}

Reflector Reflector::Inverse() const {
  Reflector inverse = *this;
  inverse.scale_ = std::conj(scale_);
  return inverse;
}

void Reflector::ApplyToRows(const Array<Complex>& a) const {
  if (a.size() == 0) return;
  std::vector<Complex> sums(a.dim(1));
  for (int64_t i = 0; i < std::ssize(v_); ++i) {
    const Complex* const row = &a(first_ + i, 0);
    for (size_t j = 0; j < sums.size(); ++j) sums[j] += std::conj(v_[i]) * row[j];
  }
  for (int64_t i = 0; i < std::ssize(v_); ++i) {
    Complex* const row = &a(first_ + i, 0);
    const Complex weight = scale_ * v_[i];
    for (size_t j = 0; j < sums.size(); ++j) row[j] -= weight * sums[j];
  }
}

void Reflector::ApplyToColumns(const Array<Complex>& a) const {
  for (int64_t row = 0; row < a.dim(0); ++row) {
    Complex sum = 0;
    for (int64_t i = 0; i < std::ssize(v_); ++i) sum += a(row, first_ + i) * v_[i];
    sum *= scale_;
    for (int64_t i = 0; i < std::ssize(v_); ++i) a(row, first_ + i) -= sum * std::conj(v_[i]);
  }
}

}  // namespace pir::semantics
