// How a case file spells the bytes of an input or an output.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "conformance/protocol/message.h"

namespace pir::conformance {

/// The body of a section, and the word in its heading that says how to read it.
struct Encoded {
  /// Empty for plain text, or "escaped", "legacy", "tensor" or "hex".
  std::string_view encoding;
  std::string body;
};

/// The most readable form that loses nothing. Text must be empty or end with one newline.
Encoded EncodeField(const Field& field);

/// The inverse, without the name. Errors count lines from `first_line`.
Field DecodeField(std::string_view encoding, std::string_view body, uint32_t first_line);

/// The field as text to compare by eye.
std::string Readable(const Field& field);

}  // namespace pir::conformance
