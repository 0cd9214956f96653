// Saving, as the commands that load, change and save a model in one go need it.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include <pirkit/model/model.h>

namespace pir::model {

/// The file that an output stands for. For a folder that is the input's stem there, as JSON, or as
/// `.pdmodel` for a release without JSON.
std::filesystem::path ResolveOutput(const std::filesystem::path& output,
                                    const std::filesystem::path& input,
                                    std::optional<Release> target);

/// How to load a model that is then saved as `output`. Throws if that name gives no format, or one
/// that the target cannot read.
LoadOptions LoadOptionsFor(const std::filesystem::path& output, LoadOptions options);

/// As `SaveModel`, and its notes start with those of the model's own that hold for the output. If
/// there is an `original`, nothing is written unless it computes the same.
std::vector<Diagnostic> SaveWithAllNotes(const Model& model, const std::filesystem::path& path,
                                         const SaveOptions& options,
                                         const Model* original = nullptr);

}  // namespace pir::model
