// The `.pdiparams.info` beside a model's weights: a Python pickle with a small dictionary for each
// parameter's name. Paddle 2's `jit.load` and `paddle.load` fail if it lacks one.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace pir::model {

inline constexpr size_t kMostInfoBytes = size_t{64} << 20;

/// From each name to its dictionary, which stays pickled.
using VariableInfo = std::map<std::string, std::string>;

std::filesystem::path InfoPathOf(const std::filesystem::path& weights);

/// None unless the bytes are such a pickle. Nothing in them is run.
std::optional<VariableInfo> ReadVariableInfo(std::string_view bytes);
std::string WriteVariableInfo(const VariableInfo& info);

/// The dictionary for a new weight that is not trained.
std::string InfoOfConstant(std::string_view name);

}  // namespace pir::model
