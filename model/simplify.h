// Simplifying a model for the file that it is about to become.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include <pirkit/model/simplify.h>

namespace pir::model {

struct Simplified {
  /// Unset if the file would have no fewer ops, so that the model is best written as it is.
  std::optional<Model> model;
  /// Its numbers are those of the file, as it reads back.
  std::vector<Diagnostic> report;
};

Simplified SimplifyForSaving(const Model& model, const std::filesystem::path& path,
                             const SaveOptions& options);

}  // namespace pir::model
