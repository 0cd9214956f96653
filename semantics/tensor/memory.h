// Makes tensors, within a limit: new ones, converted ones and rearranged ones.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>

#include "semantics/tensor/array.h"

namespace pir::semantics {

/// A handle: copies share the limit. A tensor may outlive it.
class Memory {
 public:
  explicit Memory(uint64_t limit = std::numeric_limits<uint64_t>::max());

  /// Throws `Error` if the bytes in use would pass the limit.
  std::shared_ptr<std::byte> Allocate(uint64_t bytes) const;

  /// With elements that the caller must set.
  template <typename T>
  Array<T> Unfilled(const Dims& shape) const {
    const std::shared_ptr<std::byte> bytes =
        Allocate(static_cast<uint64_t>(Count(shape)) * sizeof(T));
    return {shape, std::shared_ptr<T>(bytes, reinterpret_cast<T*>(bytes.get()))};
  }
  template <typename T>
  Array<T> New(const Dims& shape, T fill = {}) const {
    Array<T> array = Unfilled<T>(shape);
    std::fill(array.begin(), array.end(), fill);
    return array;
  }

  /// Floats round to the nearest, and integers wrap. The result is aligned, and may be `x` itself.
  Tensor Cast(const Tensor& x, DataType dtype) const;
  /// `T` is bool, int64_t, float, double or Complex.
  template <typename T>
  Array<const T> As(const Tensor& x) const {
    const Tensor cast = Cast(x, kDtypeOf<T>);
    return {x.shape(), std::shared_ptr<const T>(cast.elements(),
                                                reinterpret_cast<const T*>(cast.elements().get()))};
  }
  /// A copy that may be changed.
  template <typename T>
  Array<T> Copy(const Tensor& x) const {
    Array<T> copy = Unfilled<T>(x.shape());
    std::ranges::copy(As<T>(x), copy.begin());
    return copy;
  }

  // These move elements of any dtype, bit for bit.

  /// At each position, the element of `x` at `offset` plus the position times `strides`.
  Tensor Strided(const Tensor& x, const Dims& shape, const Dims& strides, int64_t offset = 0) const;
  Tensor Transposed(const Tensor& x, const Dims& order) const;
  Tensor Broadcasted(const Tensor& x, const Dims& shape) const;

 private:
  class Pool;
  std::shared_ptr<Pool> pool_;
};

/// The shape to which both broadcast. Throws `Error` if there is none.
Dims BroadcastShape(const Dims& a, const Dims& b);
/// The steps that read a tensor of the shape `from` as one of the shape `to`.
Dims BroadcastStrides(const Dims& from, const Dims& to);

/// Elements that follow each other in a shape, and where two tensors have theirs.
struct Run {
  int64_t first;
  int64_t count;
  int64_t offsets[2];
  int64_t steps[2];
};
/// Covers `shape` in row-major order with runs that are as long as the two lists of steps allow.
void ForEachRun(const Dims& shape, const Dims& a, const Dims& b,
                absl::FunctionRef<void(const Run&)> visit);

}  // namespace pir::semantics
