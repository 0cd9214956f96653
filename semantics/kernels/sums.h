// Long sums that are both fast and accurate.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace pir::semantics {

/// The sum of `term(i)` for each `i` below `count`. Short stretches are summed in the lanes of a
/// vector, which a compiler may not do by itself, and those sums in double.
template <typename Term>
double SumOf(int64_t count, const Term& term) {
  constexpr int64_t kLanes = 8;
  constexpr int64_t kStretch = 32 * kLanes;
  double total = 0;
  int64_t i = 0;
  while (i + kLanes <= count) {
    std::array<decltype(term(0)), kLanes> sums = {};
    for (const int64_t end = std::min(i + kStretch, count); i + kLanes <= end; i += kLanes) {
#pragma GCC unroll 8
      for (int64_t lane = 0; lane < kLanes; ++lane) sums[lane] += term(i + lane);
    }
    for (const auto sum : sums) total += sum;
  }
  for (; i < count; ++i) total += term(i);
  return total;
}

}  // namespace pir::semantics
