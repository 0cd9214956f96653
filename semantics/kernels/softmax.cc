#include "semantics/kernels/softmax.h"

#include <cmath>
#include <functional>
#include <limits>

#include "semantics/kernels/parallel.h"
#include "semantics/kernels/reducing.h"
#include "semantics/kernels/special.h"

namespace pir::semantics {
namespace {

constexpr auto kLarger = [](auto a, auto b) { return a > b ? a : b; };

template <typename T>
T Gap(T x, T largest) {
  constexpr T kWidest = -64;
  return x - largest < kWidest ? kWidest : x - largest;
}

template <typename T>
void OfRow(const T* x, T* out, int64_t size, bool gives_logarithm) {
  const T largest = FoldRow(x, size, -std::numeric_limits<T>::infinity(), kLarger);
  for (int64_t i = 0; i < size; ++i) out[i] = Gap(x[i], largest);
  ApplyCurve(Curve::kExp, std::span(out, size));
  const T sum = FoldRow(out, size, T{0}, std::plus());
  if (gives_logarithm) {
    const T logarithm = std::log(sum);
    for (int64_t i = 0; i < size; ++i) out[i] = Gap(x[i], largest) - logarithm;
  } else {
    const T share = 1 / sum;
    for (int64_t i = 0; i < size; ++i) out[i] *= share;
  }
}

// The same for each column of a matrix, walking along its rows.
template <typename T>
void OfColumns(const Memory& memory, const T* x, T* out, int64_t rows, int64_t columns,
               bool gives_logarithm) {
  const Array<T> maxima = memory.New<T>({columns}, -std::numeric_limits<T>::infinity());
  const Array<T> totals = memory.New<T>({columns});
  T* const largest = maxima.begin();
  T* const sum = totals.begin();
  const auto for_each = [&](const auto& visit) {
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t column = 0; column < columns; ++column) visit((row * columns) + column, column);
    }
  };
  for_each([&](int64_t i, int64_t column) { largest[column] = kLarger(largest[column], x[i]); });
  for_each([&](int64_t i, int64_t column) { out[i] = Gap(x[i], largest[column]); });
  ApplyCurve(Curve::kExp, std::span(out, rows * columns));
  for_each([&](int64_t i, int64_t column) { sum[column] += out[i]; });
  if (gives_logarithm) {
    for_each([&](int64_t i, int64_t column) {
      out[i] = Gap(x[i], largest[column]) - std::log(sum[column]);
    });
  } else {
    for_each([&](int64_t i, int64_t column) { out[i] /= sum[column]; });
  }
}

}  // namespace

template <typename T>
Array<T> Softmax(const Call& op, const Array<const T>& x, int64_t axis, bool gives_logarithm) {
  const Array<T> out = op.Unfilled<T>(x.shape());
  if (x.size() == 0) return out;
  const Dims around = AroundAxis(x.shape(), axis);
  const int64_t step = around[1] * around[2];
  InParallel(op.machine(), around[0], step, [&](int64_t first, int64_t last) {
    for (int64_t i = first * step; i < last * step; i += step) {
      if (around[2] == 1) {
        OfRow(x.begin() + i, out.begin() + i, step, gives_logarithm);
      } else {
        OfColumns(op, x.begin() + i, out.begin() + i, around[1], around[2], gives_logarithm);
      }
    }
  });
  return out;
}

template Array<float> Softmax(const Call&, const Array<const float>&, int64_t, bool);
template Array<double> Softmax(const Call&, const Array<const double>&, int64_t, bool);

}  // namespace pir::semantics
