// Moving elements between tensors bit for bit, whatever their dtype. Every place is checked.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "semantics/tensor/memory.h"

namespace pir::semantics {

/// Some elements of a tensor: for each position in `shape`, that at `offset` plus the position
/// times `strides`.
struct View {
  Dims shape;
  Dims strides;
  int64_t offset = 0;

  static View Whole(const Dims& shape) { return {shape, StridesOf(shape)}; }
  /// Keeps `count` positions of an axis, `step` apart, from `first` on.
  View& Narrow(size_t axis, int64_t first, int64_t count, int64_t step = 1);
};

/// The elements of `view`, as a tensor of its shape.
Tensor Extract(const Memory& memory, const Tensor& x, const View& view);
/// The place of each element of `view`, in row-major order.
Array<int64_t> PlacesOf(const Memory& memory, const View& view);

/// A tensor that is being put together.
class Canvas {
 public:
  /// With elements that the caller must set.
  Canvas(const Memory& memory, DataType dtype, const Dims& shape);
  /// Starts as `background`, broadcast to `shape`.
  Canvas(const Memory& memory, const Tensor& background, const Dims& shape);

  /// Copies `count` elements of `x`, from the place `from` on, to the place `to`.
  void Copy(int64_t to, const Tensor& x, int64_t from, int64_t count);
  /// Writes `values`, broadcast to the view's shape.
  void Fill(const View& view, const Tensor& values);
  /// Nothing may be written afterwards.
  const Tensor& tensor() const { return tensor_; }

 private:
  void RequireDtypeOf(const Tensor& x) const;

  int64_t width_;
  std::shared_ptr<std::byte> bytes_;
  Tensor tensor_;
};

/// `number` as a tensor of rank 0.
Tensor ScalarOf(DataType dtype, double number);
/// Values that are written somewhere may have more axes than the place, if those have size 1.
Tensor WithoutLeadingOnes(const Tensor& x);
/// An index that may count from the end, as one that counts from the front.
inline int64_t Wrapped(int64_t index, int64_t size) {
  return Checked(index < 0 && index >= -size ? index + size : index, size);
}

/// The slices of `x` that `indices` name along `axis`. A negative index counts from the end.
Tensor TakeSlices(const Memory& memory, const Tensor& x, int64_t axis,
                  std::span<const int64_t> indices);
/// `parts` end to end along `axis`. An empty one may have any shape.
Tensor JoinAlong(const Memory& memory, std::span<const Tensor> parts, int64_t axis);
/// `parts`, which have one shape, along a new axis.
Tensor StackAlong(const Memory& memory, std::span<const Tensor> parts, int64_t axis);

}  // namespace pir::semantics
