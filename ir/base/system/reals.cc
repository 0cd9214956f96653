#include "ir/base/system/reals.h"

#include <cmath>
#include <limits>

#include <absl/strings/charconv.h>

namespace pir::os {
namespace {

template <typename T>
std::from_chars_result ReadRealAs(const char* first, const char* last, T& value) {
#ifdef __cpp_lib_to_chars
  return std::from_chars(first, last, value);
#else
  // Abseil departs from the standard in three ways: it reads hexadecimal, it sets the value when
  // that is out of range, and it keeps the payload of a NaN.
  const char* const digits = first != last && *first == '-' ? first + 1 : first;
  if (last - digits > 1 && (digits[1] == 'x' || digits[1] == 'X')) last = digits + 1;
  T found = 0;
  const auto [end, error] = absl::from_chars(first, last, found);
  if (error == std::errc()) {
    value = std::isnan(found) ? std::copysign(std::numeric_limits<T>::quiet_NaN(), found) : found;
  }
  return {end, error};
#endif
}

}  // namespace

std::from_chars_result ReadReal(const char* first, const char* last, float& value) {
  return ReadRealAs(first, last, value);
}

std::from_chars_result ReadReal(const char* first, const char* last, double& value) {
  return ReadRealAs(first, last, value);
}

}  // namespace pir::os
