// The values that a model takes and gives.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <pirkit/ir/type.h>

namespace pir {

/// Elements in row-major order. They never change, and copies of a tensor share them.
class Tensor {
 public:
  /// No tensor: its dtype is undefined.
  Tensor() = default;
  /// Copies the elements. Throws `Error` unless `bytes` has the size that the shape needs.
  Tensor(DataType dtype, std::vector<int64_t> shape, std::span<const std::byte> bytes);
  /// Shares the elements, which must have that size. They need no alignment.
  Tensor(DataType dtype, std::vector<int64_t> shape, std::shared_ptr<const std::byte> elements);
  /// Converts each of `values` to `dtype`.
  static Tensor Of(DataType dtype, std::vector<int64_t> shape, std::span<const double> values);

  explicit operator bool() const { return dtype_ != DataType::kUndefined; }
  DataType dtype() const { return dtype_; }
  const std::vector<int64_t>& shape() const { return shape_; }
  /// The number of elements.
  int64_t size() const { return size_; }
  std::span<const std::byte> bytes() const {
    return {elements_.get(), static_cast<size_t>(size_) * ByteSize(dtype_)};
  }
  const std::shared_ptr<const std::byte>& elements() const { return elements_; }
  /// The elements, converted. Of a complex number, the real part.
  std::vector<double> ToDoubles() const;

  /// The same elements in another shape. Throws `Error` if their number differs.
  Tensor Reshaped(std::vector<int64_t> shape) const;

  /// Where each sequence starts among the rows, for each level. Empty for most tensors.
  const Lod& lod() const { return lod_; }
  void set_lod(Lod lod) { lod_ = std::move(lod); }

 private:
  DataType dtype_ = DataType::kUndefined;
  std::vector<int64_t> shape_;
  int64_t size_ = 0;
  std::shared_ptr<const std::byte> elements_;
  Lod lod_;
};

}  // namespace pir
