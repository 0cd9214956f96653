// A run's result, for people and for other programs.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "conformance/runner/result.h"

namespace pir::conformance {

/// For the terminal: each new failure with its diff and command, the faults, and the scores.
std::string Summary(const RunResult& run);

/// A Markdown table with a column for each run, and rows for levels, topics and outcomes.
std::string Matrix(std::span<const RunResult> runs);

std::string ToJson(const RunResult& run);
/// Throws `Error` if the text is not what `ToJson` writes.
RunResult FromJson(std::string_view text);

std::string ToJUnit(const RunResult& run);

/// One page that needs no other file, with the runs side by side.
std::string ToHtml(std::span<const RunResult> runs);

}  // namespace pir::conformance
