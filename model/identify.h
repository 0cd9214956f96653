// Tells from its first bytes what a file is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <pirkit/model/model.h>

namespace pir::model {

/// How much of a file these functions look at.
inline constexpr size_t kHeadBytes = 1024;

/// For a file that is neither a program nor weights, what it is and what to do instead.
std::optional<std::string_view> ExplainForeign(std::string_view bytes);

/// How weights are stored: in a file or folder of Paddle's, or by name.
enum class WeightsForm : uint8_t { kPaddle, kNpz, kSafetensors };

/// The only form that a file of weights with these first bytes can be in.
WeightsForm IdentifyWeights(std::string_view bytes);

/// PIR text opens with a brace too, but never with a key.
bool IsJsonObject(std::string_view bytes);

/// The only format that the bytes can be in. Throws if they are plainly no program.
Format IdentifyProgram(std::string_view bytes);

}  // namespace pir::model
