// Limits that several readers share. docs/limits.md lists them all.
#pragma once

#include <cstddef>
#include <string_view>

namespace pir {

/// A tensor's type is copied and printed at each use, so a long one would cost quadratic time.
inline constexpr size_t kMaxDimensions = 64;
inline constexpr std::string_view kTooManyDimensions =
    "a tensor has more than the limit of 64 dimensions";

}  // namespace pir
