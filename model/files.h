// Finds the files of a model: its program, its weights and what goes with them.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include <pirkit/model/model.h>

#include "model/input_file.h"

namespace pir::model {

inline constexpr std::string_view kWeightsExtension = ".pdiparams";

/// Whether both exist and are one file.
bool IsSameFile(const std::filesystem::path& a, const std::filesystem::path& b);

/// Whether `path` is the model's program, or a file of its weights.
bool IsFileOf(const Model& model, const std::filesystem::path& path);

/// As many of a folder's entries as can be read, in no order.
std::vector<std::filesystem::path> EntriesOf(const std::filesystem::path& folder);

/// Whether a program could go by this name.
bool HasProgramName(const std::filesystem::path& file);

/// The file that a user means: the one program of a folder or with a prefix, or else `path` itself.
/// Throws if a folder has none, or if there are several.
std::filesystem::path FindProgram(const std::filesystem::path& path);

/// The combined file or the folder that holds the weights of `program`; empty if there is none.
std::filesystem::path FindWeights(const std::filesystem::path& program,
                                  const std::vector<Weight>& tensors);

/// The file of one tensor in a folder of weights. Throws if the name leads out of the folder.
std::filesystem::path FileOfWeight(const std::filesystem::path& folder, std::string_view name);

/// The files in a model's folder that are neither programs nor weights.
std::vector<std::filesystem::path> FindCompanions(const Model& model);

}  // namespace pir::model
