// Arithmetic on sizes that may be unknown.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>

#include <absl/container/inlined_vector.h>

// GCC 12 takes a copy of an InlinedVector's spare room for a read, and sees overlap in `"a" +
// text`.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wrestrict"
#endif

namespace pir::semantics {

/// An integer that may be unknown until run time. Overflow and division by zero give the unknown
/// one. A comparison holds only if it is certain, so `a == b` and `a != b` can both be false.
class Size {
 public:
  Size() = default;
  Size(int64_t value) : value_(value) {}  // NOLINT(google-explicit-constructor): it is a number.
  /// A dimension as a type declares it: unknown if negative.
  static Size OfDim(int64_t dim) { return dim < 0 ? Size() : Size(dim); }
  /// Truncates and saturates. NaN is unknown.
  static Size OfReal(double real);

  bool known() const { return value_ != kUnknown; }
  /// Only for a known size.
  int64_t value() const { return value_; }
  /// This size if it is known, or else `other`.
  Size Or(Size other) const { return known() ? *this : other; }

  friend Size operator+(Size a, Size b);
  friend Size operator-(Size a, Size b);
  friend Size operator*(Size a, Size b);
  /// These two truncate, as in Paddle's kernels.
  friend Size operator/(Size a, Size b);
  friend Size operator%(Size a, Size b);

  friend bool operator==(Size a, Size b) { return Both(a, b) && a.value_ == b.value_; }
  friend bool operator!=(Size a, Size b) { return Both(a, b) && a.value_ != b.value_; }
  friend bool operator<(Size a, Size b) { return Both(a, b) && a.value_ < b.value_; }
  friend bool operator<=(Size a, Size b) { return Both(a, b) && a.value_ <= b.value_; }
  friend bool operator>(Size a, Size b) { return b < a; }
  friend bool operator>=(Size a, Size b) { return b <= a; }

 private:
  static constexpr int64_t kUnknown = std::numeric_limits<int64_t>::min();
  static bool Both(Size a, Size b) { return a.known() && b.known(); }

  int64_t value_ = kUnknown;
};

/// A shape, or any other short list of integers.
using Sizes = absl::InlinedVector<Size, 6>;

Size Min(Size a, Size b);
Size Max(Size a, Size b);
/// For a positive `b`.
Size CeilDiv(Size a, Size b);
Size Product(std::span<const Size> sizes);
/// Whether one of `sizes` is certainly 0.
bool HasZero(std::span<const Size> sizes);
/// Whether no tensor can have both shapes.
bool Conflict(std::span<const Size> a, std::span<const Size> b);
/// `sizes[first]` up to `sizes[last - 1]`, or to the end.
Sizes Part(const Sizes& sizes, size_t first, size_t last = std::numeric_limits<size_t>::max());
Sizes Concat(Sizes front, std::span<const Size> back);
Sizes SizesOf(std::span<const int64_t> dims);

/// For messages: "3", "?" and "[?, 3]".
std::string Str(Size size);
std::string Str(const Sizes& sizes);

}  // namespace pir::semantics
