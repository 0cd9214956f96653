// std::from_chars for floating point, which libc++ has only lately, and macOS later still.
#pragma once

#include <charconv>

namespace pir::os {

std::from_chars_result ReadReal(const char* first, const char* last, float& value);
std::from_chars_result ReadReal(const char* first, const char* last, double& value);

}  // namespace pir::os
