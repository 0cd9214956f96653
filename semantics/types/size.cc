#include "semantics/types/size.h"

#include <algorithm>
#include <cmath>

namespace pir::semantics {

Size Size::OfReal(double real) {
  constexpr int64_t kLargest = std::numeric_limits<int64_t>::max();
  if (std::isnan(real)) return {};
  if (std::abs(real) >= static_cast<double>(kLargest)) return real > 0 ? kLargest : -kLargest;
  return static_cast<int64_t>(real);
}

Size operator+(Size a, Size b) {
  int64_t sum = 0;
  return Size::Both(a, b) && !__builtin_add_overflow(a.value_, b.value_, &sum) ? sum : Size();
}

Size operator-(Size a, Size b) { return b.known() ? a + -b.value_ : Size(); }

Size operator*(Size a, Size b) {
  int64_t product = 0;
  return Size::Both(a, b) && !__builtin_mul_overflow(a.value_, b.value_, &product) ? product
                                                                                   : Size();
}

Size operator/(Size a, Size b) { return a.known() && b != 0 ? a.value_ / b.value_ : Size(); }
Size operator%(Size a, Size b) { return a.known() && b != 0 ? a.value_ % b.value_ : Size(); }

Size Min(Size a, Size b) { return a <= b ? a : b <= a ? b : Size(); }
Size Max(Size a, Size b) { return a >= b ? a : b >= a ? b : Size(); }
Size CeilDiv(Size a, Size b) { return a / b + (a % b > 0 ? 1 : 0); }

Size Product(std::span<const Size> sizes) {
  Size product = 1;
  for (const Size size : sizes) product = product * size;
  return product;
}

bool HasZero(std::span<const Size> sizes) {
  return std::ranges::any_of(sizes, [](Size size) { return size == 0; });
}

bool Conflict(std::span<const Size> a, std::span<const Size> b) {
  if (a.size() != b.size()) return true;
  for (size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i]) return true;
  }
  return false;
}

Sizes Part(const Sizes& sizes, size_t first, size_t last) {
  last = std::min(last, sizes.size());
  return {sizes.begin() + std::min(first, last), sizes.begin() + last};
}

Sizes Concat(Sizes front, std::span<const Size> back) {
  front.insert(front.end(), back.begin(), back.end());
  return front;
}

Sizes SizesOf(std::span<const int64_t> dims) {
  Sizes sizes;
  for (const int64_t dim : dims) sizes.push_back(Size::OfDim(dim));
  return sizes;
}

std::string Str(Size size) { return size.known() ? std::to_string(size.value()) : "?"; }

std::string Str(const Sizes& sizes) {
  std::string text = "[";
  for (const Size size : sizes) text += (text.size() > 1 ? ", " : "") + Str(size);
  return text + "]";
}

}  // namespace pir::semantics
