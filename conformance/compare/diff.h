// Differences between texts, for people.
#pragma once

#include <string>
#include <string_view>

namespace pir::conformance {

/// "at line 2: expected 'a', found 'b'", then a unified diff that is cut short if it is long.
std::string Diff(std::string_view expected, std::string_view actual);

/// `text` with `\xNN` for each byte that is not UTF-8, or is a control character but no newline.
std::string Printable(std::string_view text);

/// `text` with `margin` before each line, and a newline after the last.
std::string Indent(std::string_view text, std::string_view margin);

}  // namespace pir::conformance
