// Valid JSON that simdjson does not take, spelled so that it does.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace pir {

/// `text` with each number or literal outside its strings replaced by what `respell` gives.
std::string RespellJsonWords(std::string_view text,
                             const std::function<std::string(std::string_view)>& respell);

/// An integer that 64 bits cannot hold, as a real. Any other word stays as it is.
std::string LongIntegerAsReal(std::string_view word);

}  // namespace pir
