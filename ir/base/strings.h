// Small string helpers that Abseil and fmt lack.
#pragma once

#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "ir/base/system/reals.h"

namespace pir {

/// `text` without a leading UTF-8 byte order mark.
std::string_view StripBom(std::string_view text);

/// `text` without white space at either end.
std::string_view Trim(std::string_view text);

/// In ASCII only.
std::string Lowercase(std::string_view text);

/// The trimmed, non-empty pieces of `text` between the characters of `separators`.
std::vector<std::string_view> Split(std::string_view text, std::string_view separators);

/// The length of the well-formed UTF-8 character that starts `text`, or 0 if none does.
size_t Utf8Length(std::string_view text);

bool IsUtf8(std::string_view text);

/// A user's text for a message: in single quotes, on one line, and cut short if it is long.
std::string Quote(std::string_view text);

/// "; did you mean 'a' or 'b'?" for the candidates nearest to `name`, or nothing if none is near.
std::string DidYouMean(std::string_view name, std::span<const std::string_view> candidates);

/// The number that all of `text` spells, if it fits `T`.
template <typename T>
std::optional<T> ParseNumber(std::string_view text) {
  T value{};
  const char* const first = text.data();
  const char* const last = first + text.size();
  std::from_chars_result result{};
  if constexpr (std::is_floating_point_v<T>) {
    result = os::ReadReal(first, last, value);
  } else {
    result = std::from_chars(first, last, value);
  }
  if (result.ec != std::errc() || result.ptr != last) return std::nullopt;
  return value;
}

}  // namespace pir
