#include "semantics/kernels/bands.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <pirkit/ir/diagnostic.h>

#include "semantics/kernels/turns.h"

namespace pir::semantics {
namespace {

// A real matrix with one or two diagonals beside its own, on its way to having none. The matrix
// that it stands for is the adjoint of `left`, times the band, times `right`.
class Band {
 public:
  // Takes the square corner of `a`. A symmetric band has no `right`, since that equals `left`.
  Band(const Call& op, const Dense& a, Dense left, Dense right = {})
      : size_(std::min(a.dim(0), a.dim(1))),
        all_(op.New<double>({size_, size_})),
        left_(std::move(left)),
        right_(std::move(right)),
        sweeps_left_(kSweepsPerValue * size_),
        roundoff_(EpsilonOf(op.Input().dtype()) / 2) {
    RequireFinite(a);
    ForEachPosition(all_.shape(), [&](const Dims& at) {
      if (std::abs(at[0] - at[1]) <= 1) all_.at(at) = a.at(at).real();
      scale_ = std::max(scale_, std::abs(all_.at(at)));
    });
    // So that no square overflows.
    for (double& element : all_) element = scale_ == 0 ? 0 : element / scale_;
  }

  std::vector<double> Diagonal() const {
    std::vector<double> values(size_);
    for (int64_t i = 0; i < size_; ++i) values[i] = all_(i, i) * scale_;
    return values;
  }

  // Each block is worked off from the end that has the smaller diagonal element.
  void DiagonaliseSymmetric() {
    for (int64_t first = 0, last = 0; first < size_; first = last + 1) {
      last = BlockEnd(first, size_ - 1);
      const bool starts_at_last = Magnitude(last) < Magnitude(first);
      const int64_t step = starts_at_last ? -1 : 1;
      const int64_t far = starts_at_last ? first : last;
      for (int64_t near = starts_at_last ? last : first; near != far;) {
        const int64_t end = BlockEnd(near, far);
        if (end == near) {
          near += step;
        } else if (end == near + step) {
          SolveSymmetricPair(std::min(near, end));
        } else {
          SweepSymmetric(end, near);
        }
      }
    }
  }

  // Blocks are taken from the bottom up, and each is swept away from its larger end.
  void DiagonaliseBidiagonal() {
    for (int64_t i = 0; i + 1 < size_; ++i) {
      TurnRows(i, i + 1, Rotation::Clearing(all_(i, i), all_(i + 1, i)));
      all_(i + 1, i) = 0;
    }
    int64_t top_of_swept = size_;
    bool goes_down = true;
    for (int64_t last = size_ - 1; last > 0;) {
      const int64_t first = BlockEnd(last, 0);
      if (first == last) {
        --last;
      } else if (first + 1 == last) {
        SolveBidiagonalPair(first);
      } else {
        if (last < top_of_swept) goes_down = Magnitude(first) >= Magnitude(last);
        top_of_swept = first;
        goes_down ? SweepBidiagonal(first, last) : SweepBidiagonal(last, first);
      }
    }
  }

 private:
  static constexpr int64_t kSweepsPerValue = 60;
  // What is this much smaller than the largest element counts as 0.
  static constexpr double kNothing = 1e-17;

  bool is_symmetric() const { return right_.size() == 0; }
  double Magnitude(int64_t i) const { return std::abs(all_(i, i)); }
  double Between(int64_t i, int64_t j) const { return all_(std::min(i, j), std::max(i, j)); }

  void TurnRows(int64_t i, int64_t j, Rotation rotation) const {
    rotation.ApplyToRows(all_, i, j);
    rotation.ApplyToRows(left_, i, j);
  }
  void TurnColumns(int64_t i, int64_t j, Rotation rotation) const {
    const int64_t end = std::min(std::max(i, j) + 3, size_);
    const int64_t first = std::max<int64_t>(std::min(i, j) - 2, 0);
    for (int64_t row = first; row < end; ++row) rotation.Apply(all_(row, i), all_(row, j));
    if (!is_symmetric()) return rotation.ApplyToRows(right_, i, j);
    // What rounding leaves of asymmetry would never be swept away.
    for (int64_t row = first; row < end; ++row) {
      all_(i, row) = all_(row, i);
      all_(j, row) = all_(row, j);
    }
  }
  void Separate(int64_t i, int64_t j) const { all_(i, j) = all_(j, i) = 0; }

  // How far the block at `from` reaches towards `limit`. The test is as coarse as the dtype, since
  // a sweep more than LAPACK's would change the signs.
  int64_t BlockEnd(int64_t from, int64_t limit) const {
    const int64_t step = from < limit ? 1 : -1;
    for (int64_t i = from; i != limit; i += step) {
      const double beside = is_symmetric() ? std::sqrt(Magnitude(i) * Magnitude(i + step))
                                           : std::clamp(std::pow(roundoff_, -0.125), 10.0, 100.0) *
                                                 std::min(Magnitude(i), Magnitude(i + step));
      if (std::abs(Between(i, i + step)) > std::max(roundoff_ * beside, kNothing)) continue;
      Separate(i, i + step);
      return i;
    }
    return limit;
  }

  void CountSweep() {
    if (sweeps_left_-- == 0) throw Error("its iteration does not converge");
  }

  // The value of the larger size comes first.
  void SolveSymmetricPair(int64_t i) const {
    const double gap = all_(i, i) - all_(i + 1, i + 1);
    const double twice = 2 * Between(i, i + 1);
    const double wide = gap + ((gap < 0 ? -1 : 1) * std::hypot(gap, twice));
    const double length =
        (gap == 0 ? -twice : wide) < 0 ? -std::hypot(wide, twice) : std::hypot(wide, twice);
    Rotation rotation = {-twice / length, wide / length};
    if ((gap < 0) == (all_(i, i) + all_(i + 1, i + 1) < 0))
      rotation = {-rotation.sine, rotation.cosine};
    TurnRows(i, i + 1, rotation);
    TurnColumns(i, i + 1, rotation);
    Separate(i, i + 1);
  }

  // Chases a bulge along the block, with the shift of the two rows at `to`.
  void SweepSymmetric(int64_t from, int64_t to) {
    CountSweep();
    const int64_t step = from < to ? 1 : -1;
    const double link = Between(to, to - step);
    const double slope = (all_(to - step, to - step) - all_(to, to)) / (2 * link);
    const double shift =
        all_(to, to) - (link / (slope + std::copysign(std::hypot(slope, 1), slope)));
    for (int64_t i = from; i != to; i += step) {
      const Rotation rotation =
          i == from ? Rotation::Clearing(all_(i, i) - shift, Between(i, i + step))
                    : Rotation::Clearing(all_(i, i - step), all_(i + step, i - step));
      TurnRows(i, i + step, rotation);
      TurnColumns(i, i + step, rotation);
      if (i != from) Separate(i + step, i - step);
    }
  }

  // The larger value comes first. Its vectors point along the axis of the larger diagonal element.
  void SolveBidiagonalPair(int64_t i) const {
    const double top = all_(i, i);
    const double link = all_(i, i + 1);
    const double bottom = all_(i + 1, i + 1);
    const auto oriented = [&](Rotation rotation) {
      const double along = std::abs(bottom) > std::abs(top) ? rotation.sine : rotation.cosine;
      return along < 0 ? Rotation{-rotation.cosine, -rotation.sine} : rotation;
    };
    const double angle =
        std::atan2(2 * top * link, (top * top) - (link * link) - (bottom * bottom)) / 2;
    const Rotation right = oriented({std::cos(angle), std::sin(angle)});
    const Rotation left = oriented(
        Rotation::Clearing((top * right.cosine) + (link * right.sine), bottom * right.sine));
    TurnColumns(i, i + 1, right);
    TurnRows(i, i + 1, left);
    Separate(i, i + 1);
  }

  // The smaller singular value of the two rows at `to`. A zero on the diagonal would stop a shifted
  // sweep, so with one it is 0.
  double ShiftOf(int64_t from, int64_t to) const {
    for (int64_t i = std::min(from, to); i <= std::max(from, to); ++i) {
      if (Magnitude(i) <= kNothing) return 0;
    }
    const int64_t inner = from < to ? to - 1 : to + 1;
    const double link = Between(to, inner);
    return 2 * Magnitude(to) * Magnitude(inner) /
           (std::hypot(Magnitude(to) + Magnitude(inner), link) +
            std::hypot(Magnitude(to) - Magnitude(inner), link));
  }

  // Going up is going down in the transpose.
  void SweepBidiagonal(int64_t from, int64_t to) {
    CountSweep();
    const int64_t step = from < to ? 1 : -1;
    const auto at = [&](int64_t i, int64_t j) { return step > 0 ? all_(i, j) : all_(j, i); };
    const auto across = step > 0 ? &Band::TurnColumns : &Band::TurnRows;
    const auto along = step > 0 ? &Band::TurnRows : &Band::TurnColumns;
    const double shift = ShiftOf(from, to);
    const double head = at(from, from) - (shift == 0 ? 0 : shift * shift / at(from, from));
    for (int64_t i = from; i != to; i += step) {
      const int64_t next = i + step;
      (this->*across)(i, next,
                      i == from ? Rotation::Clearing(head, at(i, next))
                                : Rotation::Clearing(at(i - step, i), at(i - step, next)));
      if (i != from) Separate(i - step, next);
      (this->*along)(i, next, Rotation::Clearing(at(i, i), at(next, i)));
      all_(std::max(i, next), std::min(i, next)) = 0;
    }
  }

  int64_t size_;
  Array<double> all_;
  Dense left_;
  Dense right_;
  int64_t sweeps_left_;
  double roundoff_;
  double scale_ = 0;
};

// The adjoint of `basis`, with the first columns in that order.
Dense ColumnsInOrder(const Memory& memory, const Dense& basis, const Dims& order) {
  const Dense columns = memory.New<Complex>({basis.dim(1), basis.dim(0)});
  ForEachPosition(columns.shape(), [&](const Dims& at) {
    columns.at(at) = std::conj(basis(at[1] < std::ssize(order) ? order[at[1]] : at[1], at[0]));
  });
  return columns;
}

// Sorts them, and gives the place that each had.
Dims SortWithPlaces(std::vector<double>& values, bool descends) {
  Dims order(values.size());
  std::iota(order.begin(), order.end(), 0);
  const std::vector<double> given = values;
  std::ranges::stable_sort(order, {}, [&](int64_t i) { return descends ? -given[i] : given[i]; });
  std::ranges::transform(order, values.begin(), [&](int64_t i) { return given[i]; });
  return order;
}

// Reflects the rows from `row` on, so that `column` is real there and 0 below, and those of
// `basis`.
Reflector ReflectRows(const Dense& a, int64_t row, int64_t column, const Dense& basis) {
  Reflector reflector = Reflector::OfColumn(a, column, row, a.dim(0));
  reflector.Inverse().ApplyToRows(a);
  reflector.Inverse().ApplyToRows(basis);
  for (int64_t below = row + 1; below < a.dim(0); ++below) a(below, column) = 0;
  return reflector;
}

// Both factors are square.
Svd SvdByBand(const Call& op, const Dense& a) {
  const bool is_wide = a.dim(0) < a.dim(1);
  Dense tall = is_wide ? Adjoint(op, a) : Corner(op, a, a.dim(0), a.dim(1));
  Dense left = Identity(op, tall.dim(0), tall.dim(0));
  Dense right = Identity(op, tall.dim(1), tall.dim(1));
  for (int64_t i = 0; i < tall.dim(1); ++i) {
    ReflectRows(tall, i, i, left);
    if (i + 1 == tall.dim(1)) break;
    const Dense mirrored = Adjoint(op, tall);
    ReflectRows(mirrored, i + 1, i, right);
    tall = Adjoint(op, mirrored);
  }
  if (is_wide) std::swap(left, right);
  Band band(op, is_wide ? Adjoint(op, tall) : tall, left, right);
  band.DiagonaliseBidiagonal();
  std::vector<double> values = band.Diagonal();
  const Dense& takes_sign = values.size() == 1 ? left : right;
  for (int64_t i = 0; i < std::ssize(values); ++i) {
    for (int64_t j = 0; j < takes_sign.dim(1) && values[i] < 0; ++j) takes_sign(i, j) *= -1;
    values[i] = std::abs(values[i]);
  }
  const Dims order = SortWithPlaces(values, true);
  return {ColumnsInOrder(op, left, order), values, ColumnsInOrder(op, right, order)};
}

}  // namespace

Eigenpairs HermitianEigenpairs(const Call& op, const Dense& a, Triangle triangle) {
  const int64_t size = a.dim(0);
  // The upper triangle is reduced from its last column, as if the matrix stood on its head.
  const auto place = [&](int64_t i) { return triangle == Triangle::kUpper ? size - 1 - i : i; };
  const auto placed = [&](const Dense& matrix) {
    const Dense out = op.New<Complex>(matrix.shape());
    ForEachPosition(out.shape(),
                    [&](const Dims& at) { out.at(at) = matrix(place(at[0]), place(at[1])); });
    return out;
  };
  const Dense whole = placed(a);
  for (int64_t i = 0; i < size; ++i) {
    whole(i, i).imag(0);
    for (int64_t j = 0; j < i; ++j) whole(j, i) = std::conj(whole(i, j));
  }
  Dense basis = Identity(op, size, size);
  for (int64_t i = 0; i + 1 < size; ++i) ReflectRows(whole, i + 1, i, basis).ApplyToColumns(whole);
  basis = placed(basis);
  Band band(op, placed(whole), basis);
  band.DiagonaliseSymmetric();
  std::vector<double> values = band.Diagonal();
  const Dims order = SortWithPlaces(values, false);
  return {{values.begin(), values.end()}, ColumnsInOrder(op, basis, order)};
}

Svd SingularValues(const Call& op, const Dense& a, bool is_full) {
  const bool is_wide = a.dim(0) < a.dim(1);
  const int64_t size = std::min(a.dim(0), a.dim(1));
  const int64_t length = std::max(a.dim(0), a.dim(1));
  Svd svd;
  Dense& longer = is_wide ? svd.v : svd.u;
  if (length < (IsComplex(op.Input().dtype()) ? size * 17 / 9 : size * 11 / 6)) {
    svd = SvdByBand(op, a);
    if (!is_full) longer = Corner(op, longer, length, size);
    return svd;
  }
  // Far from square, it starts from the square factor R, which has the same values.
  const Dense r = is_wide ? Adjoint(op, a) : Corner(op, a, length, size);
  const Dense q = FactorQr(op, r, is_full ? length : size);
  const Dense square = Corner(op, r, size, size);
  svd = SvdByBand(op, is_wide ? Adjoint(op, square) : square);
  const Dense turned = Times(op, Corner(op, q, length, size), longer);
  ForEachPosition(turned.shape(), [&](const Dims& at) { q.at(at) = turned.at(at); });
  longer = q;
  return svd;
}

}  // namespace pir::semantics
