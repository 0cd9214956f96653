// What ops share that make one number of many.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "semantics/run/call.h"

namespace pir::semantics {

/// Whether a flag says to reduce all axes, whichever are listed.
inline bool ReducesAll(const OpView& op) {
  return op.Flag("reduce_all") || op.Flag("flatten") || op.Flag("asvector");
}
inline const std::initializer_list<std::string_view> kNamesOfAxes = {"axis", "dims", "dim"};

/// The type rule of a reduction: each result has the shape that remains.
void InferReduced(Query& op);

/// The shape of the first operand, with 1 for each axis that the op reduces. None listed means all.
Dims KeptShape(const Call& op);
/// `x` as a matrix, with a row for each element of `kept`.
Tensor RowsToReduce(const Memory& memory, const Tensor& x, const Dims& kept);

/// Combines `size` elements in any order, which lets the loop vectorise. `neutral` changes nothing.
template <typename Total, typename T, typename Combine>
Total FoldRow(const T* x, int64_t size, Total neutral, const Combine& combine) {
  constexpr int64_t kLanes = 16;
  Total total = neutral;
  int64_t i = 0;
  if (size >= 2 * kLanes) {
    Total lanes[kLanes];
    std::ranges::fill(lanes, neutral);
    for (; i + kLanes <= size; i += kLanes) {
      for (int64_t lane = 0; lane < kLanes; ++lane)
        lanes[lane] = combine(lanes[lane], static_cast<Total>(x[i + lane]));
    }
    for (const Total lane : lanes) total = combine(total, lane);
  }
  for (; i < size; ++i) total = combine(total, static_cast<Total>(x[i]));
  return total;
}

/// Combines the elements of `x` that each element of the shape `kept` broadcasts to.
template <typename Total, typename T, typename Combine>
Array<Total> Fold(const Memory& memory, const Array<const T>& x, const Dims& kept, Total neutral,
                  const Combine& combine) {
  const Array<Total> out = memory.New<Total>(kept, neutral);
  ForEachRun(x.shape(), StridesOf(x.shape()), BroadcastStrides(kept, x.shape()),
             [&](const Run& run) {
               const T* const from = x.begin() + run.first;
               Total* const to = out.begin() + run.offsets[1];
               const int64_t count = run.count;
               if (run.steps[1] == 0) {
                 *to = combine(*to, FoldRow(from, count, neutral, combine));
               } else {
                 for (int64_t i = 0; i < count; ++i)
                   to[i] = combine(to[i], static_cast<Total>(from[i]));
               }
             });
  return out;
}

}  // namespace pir::semantics
