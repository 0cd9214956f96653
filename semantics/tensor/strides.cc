// Moving elements by steps, whatever their dtype.
#include <cstring>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/tensor/memory.h"

namespace pir::semantics {
namespace {

template <size_t kWidth>
void CopyRun(const Run& run, const std::byte* from, std::byte* to) {
  from += run.offsets[0] * static_cast<int64_t>(kWidth);
  to += run.first * static_cast<int64_t>(kWidth);
  if (run.steps[0] == 1) return void(std::memcpy(to, from, run.count * kWidth));
  for (int64_t i = 0; i < run.count; ++i)
    std::memcpy(to + (i * kWidth), from + (i * run.steps[0] * static_cast<int64_t>(kWidth)), kWidth);
}

void RequireWithin(int64_t size, const Dims& shape, const Dims& strides, int64_t offset) {
  int64_t lowest = Checked(offset, size);
  int64_t highest = offset;
  for (size_t i = 0; i < shape.size(); ++i) {
    int64_t reach = 0;
    if (__builtin_mul_overflow(shape[i] - 1, strides[i], &reach)) ThrowOutOfRange(strides[i], size);
    int64_t& end = reach < 0 ? lowest : highest;
    end = Checked(end + reach, size);
  }
}

}  // namespace

Dims BroadcastShape(const Dims& a, const Dims& b) {
  Dims shape = a.size() >= b.size() ? a : b;
  const Dims& shorter = a.size() >= b.size() ? b : a;
  for (size_t i = 0; i < shorter.size(); ++i) {
    int64_t& size = shape[shape.size() - shorter.size() + i];
    if (size == 1) size = shorter[i];
    if (shorter[i] != 1 && shorter[i] != size) throw Error(fmt::format("the shapes {} and {} do not broadcast", Str(a), Str(b)));
  }
  return shape;
}

Dims BroadcastStrides(const Dims& from, const Dims& to) {
  if (BroadcastShape(from, to) != to) throw Error(fmt::format("the shape {} does not expand to {}", Str(from), Str(to)));
  Dims strides = StridesOf(from);
  for (size_t i = 0; i < from.size(); ++i) strides[i] = from[i] == 1 ? 0 : strides[i];
  strides.insert(strides.begin(), to.size() - from.size(), 0);
  return strides;
}

void ForEachRun(const Dims& shape, const Dims& a, const Dims& b, absl::FunctionRef<void(const Run&)> visit) {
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

Tensor Memory::Strided(const Tensor& x, const Dims& shape, const Dims& strides, int64_t offset) const {
  if (strides.size() != shape.size()) ThrowWrongRank(shape, strides.size());
  const size_t width = ByteSize(x.dtype());
  const std::shared_ptr<std::byte> out = Allocate(static_cast<uint64_t>(Count(shape)) * width);
  if (Count(shape) > 0) {
    RequireWithin(x.size(), shape, strides, offset);
    const auto copy = width == 1 ? CopyRun<1> : width == 2 ? CopyRun<2> : width == 4 ? CopyRun<4> : width == 8 ? CopyRun<8> : CopyRun<16>;
    const std::byte* const first = x.bytes().data() + (offset * width);
    ForEachRun(shape, strides, strides, [&](const Run& run) { copy(run, first, out.get()); });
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
