// Patterns of names, as a shell has them.
#pragma once

#include <string_view>

namespace pir::conformance {

/// As `fnmatch` without flags, which Windows lacks: `*` and `?` also match a slash.
bool MatchesGlob(std::string_view glob, std::string_view text);

}  // namespace pir::conformance
