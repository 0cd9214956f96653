#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "ir/base/memory.h"

namespace pir::text {

/// Growing text. Unlike those of `std::string`, its appends are inlined.
class Output {
 public:
  explicit Output(size_t capacity = 0) {
    text_.reserve(capacity);
    PreferHugePages(text_.data(), capacity);
  }

  Output& operator<<(char c) {
    *Room(1) = c;
    ++size_;
    return *this;
  }
  [[gnu::always_inline]] Output& operator<<(std::string_view piece) {
    std::copy(piece.begin(), piece.end(), Room(piece.size()));
    size_ += piece.size();
    return *this;
  }
  /// `format` is what `std::to_chars` takes after the number.
  template <typename T, typename... Format>
  void Number(T number, Format... format) {
    constexpr size_t kLongest = 32;
    char* const first = Room(kLongest);
    size_ +=
        static_cast<size_t>(std::to_chars(first, first + kLongest, number, format...).ptr - first);
  }
  void Spaces(size_t count) {
    std::memset(Room(count), ' ', count);
    size_ += count;
  }
  /// Appends a piece of the text so far.
  void Repeat(size_t offset, size_t length) {
    char* const end = Room(length);
    std::memcpy(end, text_.data() + offset, length);
    size_ += length;
  }
  /// Calls `write` on each item, with `separator` between them.
  template <typename Range, typename Write>
  void Join(const Range& items, std::string_view separator, const Write& write) {
    bool first = true;
    for (const auto& item : items) {
      if (!std::exchange(first, false)) *this << separator;
      write(item);
    }
  }

  size_t size() const { return size_; }
  std::string Take() {
    text_.resize(std::exchange(size_, 0));
    return std::move(text_);
  }

 private:
  // Kept apart, so that `Room` is small enough to inline.
  [[gnu::noinline]] void Grow(size_t count) {
    // Small steps, so that reserved memory is touched only as it is filled.
    constexpr size_t kStep = 4096;
    text_.resize(size_ + count + std::min(size_, kStep));
  }
  char* Room(size_t count) {
    if (text_.size() - size_ < count) Grow(count);
    return text_.data() + size_;
  }

  std::string text_;
  size_t size_ = 0;
};

}  // namespace pir::text
