// Grades a program that an implementation gave as PIR JSON, where the case stores text.
#pragma once

#include <string>
#include <string_view>

#include <pirkit/ir/release.h>

namespace pir::conformance {

bool IsJsonAnswer(std::string_view bytes);

/// Compares by structure, and only as closely as the text can tell. Returns the difference for a
/// person to read, or nothing. Throws if either cannot be read.
std::string CompareJsonAnswer(std::string_view text, std::string_view json, Release release);

}  // namespace pir::conformance
