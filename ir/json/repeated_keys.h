// Of two values under one key the last counts, as in Paddle.
#pragma once

#include <string>
#include <string_view>

namespace pir::json {

/// The text with spaces for each field that a later one overrides, so that all else keeps its
/// place. Throws if it is no JSON.
std::string BlankOverriddenFields(std::string_view text);

}  // namespace pir::json
