#include "ir/base/json_words.h"

#include <algorithm>
#include <cstdint>

#include "ir/base/strings.h"

namespace pir {

std::string RespellJsonWords(std::string_view text,
                             const std::function<std::string(std::string_view)>& respell) {
  std::string respelled;
  while (!text.empty()) {
    size_t size = std::min(text.find_first_of("\"{}[],: \t\r\n"), text.size());
    if (size > 0) {
      respelled += respell(text.substr(0, size));
    } else {
      const bool is_string = text[size++] == '"';
      while (is_string && size < text.size() && text[size] != '"')
        size += text[size] == '\\' ? 2 : 1;
      size = std::min(size + (is_string ? 1 : 0), text.size());
      respelled += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return respelled;
}

std::string LongIntegerAsReal(std::string_view word) {
  const std::string_view digits = word.substr(word.starts_with('-') ? 1 : 0);
  const bool is_long = !digits.empty() &&
                       digits.find_first_not_of("0123456789") == std::string_view::npos &&
                       !ParseNumber<int64_t>(word) && !ParseNumber<uint64_t>(word);
  return std::string(word).append(is_long ? ".0" : "");
}

}  // namespace pir
