#include "semantics/kernels/schur.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <pirkit/ir/diagnostic.h>

#include "semantics/kernels/turns.h"

namespace pir::semantics {
namespace {

// Divides rows and multiplies columns by powers of 2, until each row is about as long as its
// column. Gives those factors.
std::vector<double> Balance(const Dense& a) {
  std::vector<double> factors(a.dim(0), 1);
  for (bool is_changed = true; std::exchange(is_changed, false);) {
    for (int64_t i = 0; i < a.dim(0); ++i) {
      double row = 0;
      double column = 0;
      for (int64_t j = 0; j < a.dim(0); ++j) {
        row = std::hypot(row, std::abs(a(i, j)));
        column = std::hypot(column, std::abs(a(j, i)));
      }
      if (row == 0 || column == 0) continue;
      const double factor = std::exp2(std::ceil((std::log2(row) - std::log2(column) - 1) / 2));
      const bool helps = (column * factor) + (row / factor) < 0.95 * (column + row);
      if (!helps || std::abs(std::log2(factors[i] * factor)) > 100) continue;
      for (int64_t j = 0; j < a.dim(0); ++j) {
        a(i, j) /= factor;
        a(j, i) *= factor;
      }
      factors[i] *= factor;
      is_changed = true;
    }
  }
  return factors;
}

// A matrix as `basis`, times a triangle, times the adjoint of `basis`. The triangle of a real
// matrix stays real, and so has a block of two rows for each pair of conjugate values.
class SchurForm {
 public:
  // No element of `a` is much larger than 1.
  SchurForm(const Call& op, const Dense& a)
      : t_(a),
        basis_(Identity(op, a.dim(0), a.dim(0))),
        is_real_(!IsComplex(op.Input().dtype())),
        epsilon_(EpsilonOf(op.Input().dtype())) {
    for (int64_t i = 0; i + 2 < size(); ++i) ClearColumn(i, size());
    int sweeps = 0;
    for (int64_t last = size() - 1; last > 0;) {
      int64_t first = last;
      while (first > 0 && !IsNegligible(first)) --first;
      if (first > 0) t_(first, first - 1) = 0;
      if (last - first > (is_real_ ? 1 : 0)) {
        Sweep(first, last, ++sweeps);
        continue;
      }
      if (first < last) StandardisePair(first);
      last = first - 1;
      sweeps = 0;
    }
  }

  // Whether rows `i - 1` and `i` form a block.
  bool EndsPair(int64_t i) const { return i > 0 && i < size() && t_(i, i - 1) != 0.0; }

  // Of a pair, this is the one with the positive imaginary part.
  Complex Value(int64_t i) const {
    if (!EndsPair(i + 1)) return t_(i, i);
    return {t_(i, i).real(), std::sqrt(std::abs(t_(i, i + 1) * t_(i + 1, i)))};
  }

  // Solves for the triangle's vector from the bottom up.
  std::vector<Complex> Vector(int64_t index) const {
    const Complex value = Value(index);
    std::vector<Complex> x(index + 1);
    x[index] = 1;
    if (EndsPair(index + 1)) {
      const double above = t_(index, index + 1).real();
      if (above < 0 && -above < std::abs(t_(index + 1, index))) x[index] = -1;
      x.push_back(x[index] * Complex(0, value.imag() / above));
    }
    const auto times_x = [&](const Dense& matrix, int64_t row) {
      Complex sum = 0;
      for (int64_t j = 0; j < std::ssize(x); ++j) sum += matrix(row, j) * x[j];
      return sum;
    };
    // A repeated value would divide by 0.
    const double least = std::max(epsilon_ * std::abs(value), kTiny);
    const auto divisor = [&](Complex z) { return std::abs(z) < least ? least : z; };
    for (int64_t i = index - 1; i >= 0; --i) {
      const Complex rest = -times_x(t_, i);
      const Complex gap = divisor(t_(i, i) - value);
      if (EndsPair(i)) {
        const Complex rest_above = -times_x(t_, i - 1);
        const Complex product = (gap * gap) - (t_(i - 1, i) * t_(i, i - 1));
        const Complex determinant =
            std::abs(product) < least * std::abs(gap) ? least * gap : product;
        x[i] = ((gap * rest) - (t_(i, i - 1) * rest_above)) / determinant;
        x[i - 1] = ((gap * rest_above) - (t_(i - 1, i) * rest)) / determinant;
        --i;
      } else {
        x[i] = rest / gap;
      }
      const double largest =
          std::abs(std::ranges::max(x, {}, [](Complex z) { return std::abs(z); }));
      for (Complex& element : x) element /= largest;
    }
    std::vector<Complex> vector(size());
    for (int64_t row = 0; row < size(); ++row) vector[row] = times_x(basis_, row);
    return vector;
  }

 private:
  static constexpr double kTiny = 1e-100;
  static constexpr int kMostSweeps = 300;

  int64_t size() const { return t_.dim(0); }

  void Reflect(const Reflector& reflector) const {
    reflector.Inverse().ApplyToRows(t_);
    reflector.ApplyToColumns(t_);
    reflector.ApplyToColumns(basis_);
  }

  // Clears what lies under the subdiagonal, up to the row `end`.
  void ClearColumn(int64_t column, int64_t end) const {
    Reflect(Reflector::OfColumn(t_, column, column + 1, end));
    for (int64_t row = column + 2; row < end; ++row) t_(row, column) = 0;
  }

  // Ahues and Tisseur's test of the element left of the diagonal. It is as coarse as the dtype,
  // since a sweep more than LAPACK's would change the signs.
  bool IsNegligible(int64_t i) const {
    const double link = std::abs(t_(i, i - 1));
    double beside = std::abs(t_(i - 1, i - 1)) + std::abs(t_(i, i));
    if (beside == 0) beside = 1;
    return link <= kTiny ||
           (link <= epsilon_ * beside &&
            link * std::abs(t_(i - 1, i)) <=
                std::max(kTiny, epsilon_ * std::abs(t_(i, i) * (t_(i - 1, i - 1) - t_(i, i)))));
  }

  // The value of the last two rows that is nearer to the last element. Every tenth is an odd one,
  // to break a cycle.
  Complex Shift(int64_t last, int sweep) const {
    const Complex corner = t_(last, last);
    if (sweep % 10 == 0) return corner + (std::abs(t_(last, last - 1)) * Complex(0.75, 0.66));
    const Complex half_gap = (t_(last - 1, last - 1) - corner) / 2.0;
    const Complex root =
        std::sqrt((half_gap * half_gap) + (t_(last - 1, last) * t_(last, last - 1)));
    return corner + half_gap -
           (std::abs(half_gap - root) <= std::abs(half_gap + root) ? root : -root);
  }

  // Chases a bulge down the block. A real matrix takes the shift and its conjugate at once.
  void Sweep(int64_t first, int64_t last, int sweep) const {
    if (sweep > kMostSweeps) throw Error("its iteration does not converge");
    const Complex shift = Shift(last, sweep);
    const Complex head = t_(first, first) - shift;
    const Complex link = t_(first + 1, first);
    const std::vector<Complex> bulge =
        is_real_ ? std::vector<Complex>{std::norm(head) + (link * t_(first, first + 1)),
                                        link * (head + t_(first + 1, first + 1) - shift).real(),
                                        link * t_(first + 2, first + 1)}
                 : std::vector<Complex>{head, link};
    Reflect(Reflector(first, bulge));
    for (int64_t column = first; column + 1 < last; ++column)
      ClearColumn(column, std::min(column + std::ssize(bulge), last) + 1);
  }

  // Makes a real block of two rows a triangle if its values are real, and else its diagonal equal.
  void StandardisePair(int64_t i) const {
    const double half_gap = (t_(i, i) - t_(i + 1, i + 1)).real() / 2;
    const double above = t_(i, i + 1).real();
    const double below = t_(i + 1, i).real();
    const double square = (half_gap * half_gap) + (above * below);
    double angle = 0;
    if (above == 0) {
      angle = std::atan2(1, 0);
    } else if (square >= 0) {
      angle = std::atan2(below, half_gap + std::copysign(std::sqrt(square), half_gap));
    } else if (half_gap != 0) {
      angle = -std::atan(2 * half_gap / (above + below)) / 2;
    }
    const Rotation rotation = {std::cos(angle), std::sin(angle)};
    rotation.ApplyToRows(t_, i, i + 1);
    for (int64_t row = 0; row < size(); ++row) {
      rotation.Apply(t_(row, i), t_(row, i + 1));
      rotation.Apply(basis_(row, i), basis_(row, i + 1));
    }
    if (square >= 0) {
      t_(i + 1, i) = 0;
      return;
    }
    t_(i + 1, i + 1) = t_(i, i);
    // Rounding may have made the values real after all.
    if ((t_(i, i + 1) * t_(i + 1, i)).real() >= 0) StandardisePair(i);
  }

  Dense t_;
  Dense basis_;
  bool is_real_;
  double epsilon_;
};

// Gives it length 1, and makes its largest element real. Only a complex matrix gets a positive one.
void NormaliseEigenvector(std::vector<Complex>& vector, bool keeps_sign) {
  double length = 0;
  for (const Complex element : vector) length = std::hypot(length, std::abs(element));
  const Complex largest = std::ranges::max(vector, {}, [](Complex z) { return std::abs(z); });
  const double sign = keeps_sign && largest.real() < 0 ? -1 : 1;
  for (Complex& element : vector) element *= sign * std::conj(largest) / std::abs(largest) / length;
}

}  // namespace

Eigenpairs GeneralEigenpairs(const Call& op, const Dense& a) {
  RequireFinite(a);
  // So that no square overflows.
  const double largest = std::abs(std::ranges::max(a, {}, [](Complex z) { return std::abs(z); }));
  const double scale = largest == 0 ? 1 : largest;
  for (Complex& element : a) element /= scale;
  const std::vector<double> factors = Balance(a);
  const SchurForm form(op, a);
  Eigenpairs pairs = {{}, op.New<Complex>(a.shape())};
  std::vector<Complex> vector;
  for (int64_t i = 0; i < a.dim(0); ++i) {
    if (form.EndsPair(i)) {
      pairs.values.push_back(std::conj(pairs.values.back()));
      for (Complex& element : vector) element = std::conj(element);
    } else {
      pairs.values.push_back(form.Value(i) * scale);
      vector = form.Vector(i);
      for (size_t row = 0; row < vector.size(); ++row) vector[row] *= factors[row];
      NormaliseEigenvector(vector, !IsComplex(op.Input().dtype()));
    }
    for (int64_t row = 0; row < a.dim(0); ++row) pairs.vectors(row, i) = vector[row];
  }
  return pairs;
}

}  // namespace pir::semantics
