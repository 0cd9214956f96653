#include "semantics/tensor/array.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pirkit/ir/diagnostic.h>

namespace pir::semantics {

int64_t Count(const Dims& shape) {
  // The sizes beside a 0 are bounded too, since kernels loop over them.
  constexpr int64_t kMost = int64_t{1} << 48;
  int64_t count = 1;
  for (const int64_t size : shape) {
    if (size < 0 || size > kMost / count) throw Error("no tensor can have the shape " + Str(shape));
    count *= std::max<int64_t>(size, 1);
  }
  return std::ranges::count(shape, 0) == 0 ? count : 0;
}

void RequireSameCount(const Dims& from, const Dims& to) {
  if (Count(from) != Count(to))
    throw Error(fmt::format("the shape {} cannot become {}", Str(from), Str(to)));
}

Dims StridesOf(const Dims& shape) {
  Dims strides(shape.size(), 1);
  for (size_t i = shape.size(); i-- > 1;) strides[i - 1] = strides[i] * shape[i];
  return strides;
}

size_t AxisAmong(int64_t axis, size_t rank) {
  const auto count = static_cast<int64_t>(std::max<size_t>(rank, 1));
  if (axis < -count || axis >= count)
    throw Error(fmt::format("axis {} is outside a shape of rank {}", axis, rank));
  return static_cast<size_t>(axis < 0 ? axis + count : axis);
}

std::string Str(const Dims& dims) { return fmt::format("[{}]", fmt::join(dims, ", ")); }

void ForEachPosition(const Dims& shape, absl::FunctionRef<void(const Dims&)> visit) {
  Dims position(shape.size());
  for (int64_t left = Count(shape); left > 0; --left) {
    visit(position);
    for (size_t i = shape.size(); i > 0; --i) {
      if (++position[i - 1] < shape[i - 1]) break;
      position[i - 1] = 0;
    }
  }
}

Dims AroundAxis(const Dims& shape, int64_t axis) {
  const size_t middle = AxisAmong(axis, shape.size());
  Dims sizes = {1, 1, 1};
  for (size_t i = 0; i < shape.size(); ++i) sizes[i < middle ? 0 : i == middle ? 1 : 2] *= shape[i];
  return sizes;
}

void ThrowOutOfRange(int64_t index, int64_t size) {
  throw Error(fmt::format("the index {} is out of range for a size of {}", index, size));
}

void ThrowWrongRank(const Dims& shape, size_t wanted) {
  throw Error(fmt::format("a tensor of shape {} must have rank {}", Str(shape), wanted));
}

}  // namespace pir::semantics
