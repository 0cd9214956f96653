// The rotations and reflections by which matrices are factored, with LAPACK's signs.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "semantics/tensor/array.h"

namespace pir::semantics {

struct Rotation {
  double cosine = 1;
  double sine = 0;

  /// The one of at most a quarter turn that clears `y`.
  static Rotation Clearing(double x, double y) {
    if (y == 0) return {};
    const double length = x < 0 ? -std::hypot(x, y) : std::hypot(x, y);
    return {x / length, y / length};
  }

  template <typename T>
  void Apply(T& x, T& y) const {
    const T turned = (cosine * x) + (sine * y);
    y = (cosine * y) - (sine * x);
    x = turned;
  }
  template <typename T>
  void ApplyToRows(const Array<T>& a, int64_t first, int64_t second) const {
    T* const x = &a(first, 0);
    T* const y = &a(second, 0);
    for (int64_t i = 0, count = a.dim(1); i < count; ++i) Apply(x[i], y[i]);
  }
};

/// The map 1 - scale v v*, which acts on some neighbouring rows or columns.
class Reflector {
 public:
  /// Its adjoint clears all of `x` but the first element, and leaves there a real number of
  /// opposite sign. That element stands in the row `first`.
  Reflector(int64_t first, std::vector<Complex> x);
  /// Likewise, for the rows of a column from `first` up to `end`.
  static Reflector OfColumn(const Array<Complex>& a, int64_t column, int64_t first, int64_t end);

  Reflector Inverse() const;
  /// These multiply `a` in place, from the left and from the right.
  void ApplyToRows(const Array<Complex>& a) const;
  void ApplyToColumns(const Array<Complex>& a) const;

 private:
  int64_t first_;
  std::vector<Complex> v_;
  Complex scale_ = 0;
};

}  // namespace pir::semantics
