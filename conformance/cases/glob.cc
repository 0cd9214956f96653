#include "conformance/cases/glob.h"

#include <cwctype>
#include <optional>
#include <string>
#include <utility>

namespace pir::conformance {
namespace {

unsigned char TakeLiteral(std::string_view& glob) {
  if (glob.size() > 1 && glob[0] == '\\') glob.remove_prefix(1);
  const auto literal = static_cast<unsigned char>(glob[0]);
  glob.remove_prefix(1);
  return literal;
}

// Takes what follows a `[`, and tells whether `c` is in that set. None if no `]` closes it.
std::optional<bool> TakeSet(std::string_view& glob, unsigned char c) {
  std::string_view rest = glob;
  const bool is_negated = rest.starts_with('!') || rest.starts_with('^');
  if (is_negated) rest.remove_prefix(1);
  bool is_member = false;
  for (bool is_first = true; !rest.empty(); is_first = false) {
    if (rest[0] == ']' && !is_first) {
      glob = rest.substr(1);
      return is_member != is_negated;
    }
    if (const size_t end = rest.find(":]", 2);
        rest.starts_with("[:") && end != std::string_view::npos) {
      const std::wctype_t kind = std::wctype(std::string(rest.substr(2, end - 2)).c_str());
      is_member = is_member || std::iswctype(c, kind) != 0;
      rest.remove_prefix(end + 2);
      continue;
    }
    const unsigned char low = TakeLiteral(rest);
    const bool is_range = rest.size() > 1 && rest[0] == '-' && rest[1] != ']';
    if (is_range) rest.remove_prefix(1);
    const unsigned char high = is_range ? TakeLiteral(rest) : low;
    is_member = is_member || (low <= c && c <= high);
  }
  return std::nullopt;
}

// Takes the part of `glob` that stands for one character, and tells whether that may be `c`.
bool TakeOne(std::string_view& glob, unsigned char c) {
  const char first = glob[0];
  if (first != '?' && first != '[') return TakeLiteral(glob) == c;
  glob.remove_prefix(1);
  return first == '?' || TakeSet(glob, c).value_or(c == '[');
}

}  // namespace

bool MatchesGlob(std::string_view glob, std::string_view text) {
  // What follows the latest star, in both. On a mismatch that star takes one more character.
  std::optional<std::pair<std::string_view, std::string_view>> after_star;
  while (!text.empty()) {
    if (glob.starts_with('*')) {
      glob.remove_prefix(1);
      after_star = {glob, text};
    } else if (!glob.empty() && TakeOne(glob, static_cast<unsigned char>(text[0]))) {
      text.remove_prefix(1);
    } else if (after_star) {
      after_star->second.remove_prefix(1);
      glob = after_star->first;
      text = after_star->second;
    } else {
      return false;
    }
  }
  return glob.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace pir::conformance
