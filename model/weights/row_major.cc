#include "model/weights/row_major.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace pir::model {

RowMajorStream::RowMajorStream(std::span<const int64_t> dims, size_t width, ReadAt read,
                               uint64_t block_bytes)
    : dims_(dims.begin(), dims.end()),
      width_(width),
      read_(std::move(read)),
      strides_{width},
      axis_(dims.size() - 1) {
  for (const uint64_t size : dims_) strides_.push_back(strides_.back() * size);
  while (axis_ > 0 && row_size_ * dims_[axis_] * width <= block_bytes) row_size_ *= dims_[axis_--];
  most_rows_ = block_bytes / width / row_size_;
}

std::string RowMajorStream::Read(size_t count) {
  std::string bytes;
  while (bytes.size() < count) {
    if (taken_ == block_.size()) GatherBlock();
    const size_t part = std::min(count - bytes.size(), block_.size() - taken_);
    bytes.append(block_, std::exchange(taken_, taken_ + part), part);
  }
  return bytes;
}

void RowMajorStream::GatherBlock() {
  constexpr uint64_t kGapWorthSkipping = 4096;
  const uint64_t rows = std::min(most_rows_, dims_[axis_] - (rows_done_ % dims_[axis_]));
  uint64_t first = 0;
  uint64_t rest = rows_done_;
  for (size_t axis = axis_ + 1; axis-- > 0; rest /= dims_[axis])
    first += rest % dims_[axis] * strides_[axis];
  block_.resize(static_cast<size_t>(rows * row_size_ * width_));

  // A column has the elements that all rows have at one place. The source has them column by
  // column.
  const uint64_t column_bytes = ((rows - 1) * strides_[axis_]) + width_;
  const bool has_gaps = strides_[axis_ + 1] - column_bytes >= kGapWorthSkipping;
  for (uint64_t column = 0; column < row_size_; ++column) {
    uint64_t place = 0;
    rest = column;
    for (size_t axis = axis_ + 1; axis < dims_.size(); rest /= dims_[axis++])
      place = (place * dims_[axis]) + (rest % dims_[axis]);
    const uint64_t start = first + (column * strides_[axis_ + 1]);
    const uint64_t wanted_end = has_gaps ? start + column_bytes : strides_.back();
    for (uint64_t row = 0; row < rows; ++row) {
      std::memcpy(&block_[static_cast<size_t>(((row * row_size_) + place) * width_)],
                  ElementAt(start + (row * strides_[axis_]), wanted_end), width_);
    }
  }
  rows_done_ += rows;
  taken_ = 0;
}

const char* RowMajorStream::ElementAt(uint64_t offset, uint64_t wanted_end) {
  if (offset < window_start_ || offset >= window_start_ + window_.size()) {
    window_ = read_(offset, static_cast<size_t>(std::min(kStepBytes, wanted_end - offset)));
    window_start_ = offset;
  }
  return &window_[static_cast<size_t>(offset - window_start_)];
}

}  // namespace pir::model
