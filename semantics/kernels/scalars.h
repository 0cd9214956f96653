// Small functions of one number.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <pirkit/ir/enums.h>

namespace pir::semantics {

template <typename T>
T Logistic(T x) {
  return 1 / (1 + std::exp(-x));
}

/// Truncates a coordinate. What lies far outside any image, and NaN, stays far outside.
inline int64_t Whole(double x) {
  constexpr double kFar = 0x1p40;
  return static_cast<int64_t>(x > -kFar ? std::min(x, kFar) : -kFar);
}

/// `x` as arithmetic in `dtype` would leave it, for steps whose last bit picks a pixel.
inline double Narrowed(double x, DataType dtype) {
  return dtype == DataType::kFloat64 ? x : static_cast<float>(x);
}

/// The float16 next to `x` on the side of zero. Past the largest one, it is infinity all the same.
inline float TruncatedToHalf(float x) {
  constexpr float kLargest = 65504;
  constexpr int kDigits = 10;
  constexpr int kLeastExponent = -14;
  if (!std::isfinite(x) || x == 0) return x;
  if (std::abs(x) > kLargest) return std::copysign(INFINITY, x);
  const float step = std::ldexp(1.0F, std::max(std::ilogb(x), kLeastExponent) - kDigits);
  return std::trunc(x / step) * step;
}

/// Orders scores from the highest down, with NaN last.
inline bool IsHigher(double a, double b) { return a > b || (std::isnan(b) && !std::isnan(a)); }

}  // namespace pir::semantics
