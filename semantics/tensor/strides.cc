#include "semantics/tensor/strides.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/tensor/memory.h"

namespace pir::semantics {
namespace {

template <typename Width>
void CopyRuns(const std::byte* from, std::byte* to, const Dims& shape, const Dims& strides,
              Width width) {
  ForEachRun(shape, strides, strides, [&](const Run& run) {
    const std::byte* const source = from + (run.offsets[0] * width);
    std::byte* const target = to + (run.first * width);
    const int64_t count = run.count;
    const int64_t step = run.steps[0] * width;
    if (step == width) return void(std::memcpy(target, source, count * width));
    for (int64_t i = 0; i < count; ++i)
      std::memcpy(target + (i * width), source + (i * step), width);
  });
}

// The source is contiguous along `axis`, and the result along the last. Small squares pass through
// a buffer, so that both are read and written in whole lines of the cache.
template <typename Width>
void CopyTiles(const std::byte* from, std::byte* to, Dims shape, const Dims& strides, size_t axis,
               Width width) {
  constexpr int64_t kSide = 32;
  const Dims own = StridesOf(shape);
  const int64_t rows = std::exchange(shape[axis], 1);
  const int64_t columns = std::exchange(shape.back(), 1);
  const int64_t row_step = own[axis] * width;
  const int64_t column_step = strides.back() * width;
  const auto copy_tile = [=](const std::byte* source, std::byte* target, int64_t height,
                             int64_t length) {
    std::byte tile[kSide][kSide * sizeof(Complex)];
    for (int64_t column = 0; column < length; ++column)
      std::memcpy(tile[column], source + (column * column_step), height * width);
    for (int64_t row = 0; row < height; ++row) {
      for (int64_t column = 0; column < length; ++column)
        std::memcpy(target + (row * row_step) + (column * width), tile[column] + (row * width),
                    width);
    }
  };
  const auto copy_matrix = [&](const std::byte* source, std::byte* target) {
    for (int64_t top = 0; top < rows; top += kSide) {
      for (int64_t left = 0; left < columns; left += kSide) {
        copy_tile(source + (top * width) + (left * column_step),
                  target + (top * row_step) + (left * width), std::min(kSide, rows - top),
                  std::min(kSide, columns - left));
      }
    }
  };
  ForEachRun(shape, strides, own, [&](const Run& run) {
    for (int64_t i = 0; i < run.count; ++i)
      copy_matrix(from + ((run.offsets[0] + (i * run.steps[0])) * width),
                  to + ((run.offsets[1] + (i * run.steps[1])) * width));
  });
}

// Drops the axes of size 1, and merges those that follow each other in memory.
std::pair<Dims, Dims> Simplified(const Dims& shape, const Dims& strides) {
  Dims sizes;
  Dims steps;
  for (size_t i = 0; i < shape.size(); ++i) {
    if (shape[i] == 1) continue;
    if (steps.empty() || steps.back() != strides[i] * shape[i]) {
      sizes.push_back(1);
      steps.push_back(0);
    }
    sizes.back() *= shape[i];
    steps.back() = strides[i];
  }
  return {sizes, steps};
}

template <typename Width>
void CopyStrided(const std::byte* from, std::byte* to, const Dims& shape, const Dims& strides,
                 Width width) {
  if (Count(shape) == 1) return void(std::memcpy(to, from, width));
  const auto [sizes, steps] = Simplified(shape, strides);
  const size_t axis = std::ranges::find(steps, 1) - steps.begin();
  if (axis + 1 < steps.size() && steps.back() > 1)
    return CopyTiles(from, to, sizes, steps, axis, width);
  CopyRuns(from, to, sizes, steps, width);
}

}  // namespace

void RequireWithin(int64_t size, const Dims& shape, const Dims& strides, int64_t offset) {
  if (strides.size() != shape.size()) ThrowWrongRank(shape, strides.size());
  int64_t lowest = Checked(offset, size);
  int64_t highest = offset;
  for (size_t i = 0; i < shape.size(); ++i) {
    int64_t reach = 0;
    if (__builtin_mul_overflow(shape[i] - 1, strides[i], &reach)) ThrowOutOfRange(strides[i], size);
    int64_t& end = reach < 0 ? lowest : highest;
    end = Checked(end + reach, size);
  }
}

Dims BroadcastShape(const Dims& a, const Dims& b) {
  Dims shape = a.size() >= b.size() ? a : b;
  const Dims& shorter = a.size() >= b.size() ? b : a;
  for (size_t i = 0; i < shorter.size(); ++i) {
    int64_t& size = shape[shape.size() - shorter.size() + i];
    if (size == 1) size = shorter[i];
    if (shorter[i] != 1 && shorter[i] != size)
      throw Error(fmt::format("the shapes {} and {} do not broadcast", Str(a), Str(b)));
  }
  return shape;
}

Dims BroadcastStrides(const Dims& from, const Dims& to) {
  if (BroadcastShape(from, to) != to)
    throw Error(fmt::format("the shape {} does not expand to {}", Str(from), Str(to)));
  Dims strides = StridesOf(from);
  for (size_t i = 0; i < from.size(); ++i) strides[i] = from[i] == 1 ? 0 : strides[i];
  strides.insert(strides.begin(), to.size() - from.size(), 0);
  return strides;
}

void ForEachRun(const Dims& shape, const Dims& a, const Dims& b,
                absl::FunctionRef<void(const Run&)> visit) {
  if (Count(shape) == 0) return;
  Run run{0, 1, {0, 0}, {1, 1}};
  size_t outer = shape.size();
  for (; outer > 0; --outer) {
    const size_t axis = outer - 1;
    if (shape[axis] == 1) continue;
    if (run.count == 1) {
      run.steps[0] = a[axis];
      run.steps[1] = b[axis];
    } else if (a[axis] != run.steps[0] * run.count || b[axis] != run.steps[1] * run.count) {
      break;
    }
    run.count *= shape[axis];
  }
  ForEachPosition({shape.begin(), shape.begin() + outer}, [&](const Dims& position) {
    run.offsets[0] = run.offsets[1] = 0;
    for (size_t i = 0; i < outer; ++i) {
      run.offsets[0] += position[i] * a[i];
      run.offsets[1] += position[i] * b[i];
    }
    visit(run);
    run.first += run.count;
  });
}

Tensor Memory::Strided(const Tensor& x, const Dims& shape, const Dims& strides,
                       int64_t offset) const {
  if (strides.size() != shape.size()) ThrowWrongRank(shape, strides.size());
  const size_t width = ByteSize(x.dtype());
  const std::shared_ptr<std::byte> out = Allocate(static_cast<uint64_t>(Count(shape)) * width);
  if (Count(shape) > 0) {
    RequireWithin(x.size(), shape, strides, offset);
    const std::byte* const first = x.bytes().data() + (offset * width);
    WithWidth(static_cast<int64_t>(width),
              [&](auto bytes) { CopyStrided(first, out.get(), shape, strides, bytes); });
  }
  return {x.dtype(), shape, out};
}

Tensor Memory::Transposed(const Tensor& x, const Dims& order) const {
  if (order.size() != x.shape().size()) ThrowWrongRank(x.shape(), order.size());
  const Dims own = StridesOf(x.shape());
  Dims shape;
  Dims strides;
  for (const int64_t axis : order) {
    shape.push_back(x.shape()[AxisAmong(axis, order.size())]);
    strides.push_back(own[AxisAmong(axis, order.size())]);
  }
  return strides == own && shape == x.shape() ? x : Strided(x, shape, strides);
}

Tensor Memory::Broadcasted(const Tensor& x, const Dims& shape) const {
  return x.shape() == shape ? x : Strided(x, shape, BroadcastStrides(x.shape(), shape));
}

}  // namespace pir::semantics
