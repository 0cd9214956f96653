// Tells the syntaxes apart.
#pragma once

#include <cstddef>
#include <string_view>

#include <pirkit/ir/release.h>

#include "ir/text/syntax.h"

namespace pir::text {

struct Preamble {
  Style style;
  /// The one that exact text records, or else the newest with this syntax.
  Release release;
  /// Where the program starts.
  size_t start = 0;
};

/// Throws `Fault` for a bad first line of exact text.
Preamble Recognize(std::string_view text);

}  // namespace pir::text
