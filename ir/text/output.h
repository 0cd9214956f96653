#pragma once

#include <algorithm>
#include <array>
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
    next_ = end_ = text_.data();
  }
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  Output& operator<<(char c) {
    *Append(1) = c;
    return *this;
  }
  [[gnu::always_inline]] Output& operator<<(std::string_view piece) {
    std::copy(piece.begin(), piece.end(), Append(piece.size()));
    return *this;
  }
  /// `format` is what `std::to_chars` takes after the number.
  template <typename T, typename... Format>
  void Number(T number, Format... format) {
    constexpr size_t kLongest = 32;
    char* const first = Append(kLongest);
    next_ = std::to_chars(first, next_, number, format...).ptr;
  }
  [[gnu::always_inline]] void Spaces(size_t count) { std::memset(Append(count), ' ', count); }
  /// Appends a piece of the text so far.
  void Repeat(size_t offset, size_t length) {
    // Names and types are short, and a copy of a fixed length needs no call.
    constexpr size_t kShort = 32;
    char* const first = Append(std::max(length, kShort));
    if (length <= kShort) {
      std::array<char, kShort> piece;
      std::memcpy(piece.data(), text_.data() + offset, kShort);
      std::memcpy(first, piece.data(), kShort);
    } else {
      std::memcpy(first, text_.data() + offset, length);
    }
    next_ = first + length;
  }
  /// Calls `write` on each item, with `separator` between them.
  template <typename Range, typename Write>
  [[gnu::always_inline]] void Join(const Range& items, std::string_view separator,
                                   const Write& write) {
    bool first = true;
    for (const auto& item : items) {
      if (!std::exchange(first, false)) *this << separator;
      write(item);
    }
  }

  size_t size() const { return static_cast<size_t>(next_ - text_.data()); }
  /// Nothing may be written after this.
  std::string Take() {
    text_.resize(size());
    return std::move(text_);
  }

 private:
  // Kept apart, so that `Append` is small enough to inline.
  [[gnu::noinline]] void Grow(size_t count) {
    // Small steps, so that reserved memory is touched only as it is filled.
    constexpr size_t kStep = 4096;
    const size_t filled = size();
    text_.resize(filled + count + std::min(filled, kStep));
    next_ = text_.data() + filled;
    end_ = text_.data() + text_.size();
  }
  // Gives the first of `count` new characters.
  [[gnu::always_inline]] char* Append(size_t count) {
    if (static_cast<size_t>(end_ - next_) < count) Grow(count);
    return std::exchange(next_, next_ + count);
  }

  std::string text_;
  char* next_;
  char* end_;
};

}  // namespace pir::text
