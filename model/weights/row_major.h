// Streams the elements of an array in Fortran order as if it were in row-major order.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/weights/record.h"

namespace pir::model {

/// It gathers one block of the result at a time, and goes through the source forwards for each.
class RowMajorStream : public Stream {
 public:
  static constexpr uint64_t kBlockBytes = 32 << 20;

  /// The array has at least one axis, and no empty one. `width` is the size of an element.
  RowMajorStream(std::span<const int64_t> dims, size_t width, ReadAt read,
                 uint64_t block_bytes = kBlockBytes);

  std::string Read(size_t count) override;

 private:
  void GatherBlock();
  const char* ElementAt(uint64_t offset, uint64_t wanted_end);

  std::vector<uint64_t> dims_;
  size_t width_;
  ReadAt read_;
  /// The source's bytes between neighbours along each axis, and last its whole size.
  std::vector<uint64_t> strides_;
  /// A block has one index on each axis before this one, a range on it, and all of the later ones.
  size_t axis_;
  /// The elements for one index on `axis_`, and how many such rows a block holds.
  uint64_t row_size_ = 1;
  uint64_t most_rows_ = 0;
  uint64_t rows_done_ = 0;
  std::string block_;
  size_t taken_ = 0;
  std::string window_;
  uint64_t window_start_ = 0;
};

}  // namespace pir::model
