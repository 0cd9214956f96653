// std::filesystem::path gives its text as UTF-8. But GCC 12.2 reads text through mbrtowc, a byte to
// a character (GCC's bug 95048). With such a compiler the linker sends those calls here.
#include <algorithm>
#include <bit>
#include <cwchar>
#include <string_view>

#include "ir/base/system/windows/calls.h"

// A character of four bytes is two units of UTF-16. Each takes two bytes, and `state` keeps the
// second meanwhile.
extern "C" size_t __wrap_mbrtowc(wchar_t* unit, const char* bytes, size_t size,
                                 std::mbstate_t* state) {
  const std::string_view text(bytes, size);
  std::wstring units(1, static_cast<wchar_t>(std::exchange(*state, 0)));
  size_t taken = 2;
  if (units[0] == 0) {
    const auto stated = static_cast<size_t>(std::countl_one(static_cast<unsigned char>(text[0])));
    const std::string_view character = text.substr(0, std::max<size_t>(stated, 1));
    units = pir::os::Widen(character);
    const bool is_valid = pir::os::Narrow(units) == character;
    if (!is_valid) units = L"\uFFFD";
    taken = is_valid ? character.size() : 1;
  }
  if (units.size() == 2) {
    *state = units[1];
    taken = 2;
  }
  if (unit != nullptr) *unit = units[0];
  return units[0] == 0 ? 0 : taken;
}
