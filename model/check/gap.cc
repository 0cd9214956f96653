#include "model/check/gap.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "ir/base/dtypes.h"
#include "model/run/feeds.h"
#include "semantics/tensor/memory.h"

namespace pir::model {
namespace {

constexpr double kRelativeTolerance = 1e-3;
constexpr double kToleranceOfLargest = 1e-4;

template <typename T>
void MeasureGap(const Tensor& first, const Tensor& second, Gap& gap) {
  const auto a = semantics::Memory().As<T>(first);
  const auto b = semantics::Memory().As<T>(second);
  constexpr bool kIsExact = std::is_integral_v<T>;
  using Number = std::conditional_t<kIsExact, double, T>;
  double largest = 0;
  for (const T x : a) {
    const double magnitude = std::abs(static_cast<Number>(x));
    if (std::isfinite(magnitude)) largest = std::max(largest, magnitude);
  }
  int64_t worst = 0;
  for (int64_t i = 0; i < a.size(); ++i) {
    const auto x = static_cast<Number>(a[i]);
    const auto y = static_cast<Number>(b[i]);
    if (a[i] == b[i] || (x != x && y != y))
      continue;  // NOLINT(misc-redundant-expression): both are NaN.
    double error = std::max(std::abs(x - y), kIsExact ? 1.0 : 0.0);
    if (std::isnan(error)) error = std::numeric_limits<double>::infinity();
    if (kIsExact || std::isinf(error) ||
        error > (kRelativeTolerance * std::abs(x)) + (kToleranceOfLargest * largest))
      ++gap.count;
    if (error <= gap.error) continue;
    worst = i;
    gap.error = error;
    gap.elements[0] = std::real(x);
    gap.elements[1] = std::real(y);
  }
  if (gap.error == 0) return;
  for (const int64_t stride : semantics::StridesOf(a.shape())) {
    gap.place.push_back(worst / stride);
    worst %= stride;
  }
}

}  // namespace

Gap GapBetween(const Tensor& a, const Tensor& b) {
  Gap gap{{TypeText(a), TypeText(b)}};
  if (gap.types[0] != gap.types[1] || std::ranges::equal(a.bytes(), b.bytes())) return gap;
  if (IsComplex(a.dtype())) {
    MeasureGap<semantics::Complex>(a, b, gap);
  } else if (IsFloat(a.dtype())) {
    MeasureGap<double>(a, b, gap);
  } else {
    MeasureGap<int64_t>(a, b, gap);
  }
  return gap;
}

}  // namespace pir::model
