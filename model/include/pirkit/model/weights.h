// Listing a model's weights, and exporting them by name. `LoadOptions::params` reads them back.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <pirkit/model/model.h>

namespace pir {

struct WeightInfo {
  std::string name;
  DataType dtype = DataType::kUndefined;
  std::vector<int64_t> dims = {};
  /// The size of its elements; 0 if a size is unknown.
  uint64_t bytes = 0;
};

/// The weights, sorted by name, with the dtypes and shapes that are stored. For a model that came
/// without weights, those that its program declares. Throws `Error` if the two do not match.
std::vector<WeightInfo> ListWeights(const Model& model);

struct ExportOptions {
  /// Called now and then while weights are copied. It may throw, to give up.
  std::function<void(uint64_t done, uint64_t total)> progress = {};
};

/// Streams those weights to a `.npz` or `.safetensors` file, as the extension of `path` says. The
/// file is written whole or not at all, and never replaces one of the model's own. Returns notes
/// for the user. Throws `Error`.
std::vector<Diagnostic> ExportWeights(const Model& model, const std::filesystem::path& path,
                                      const ExportOptions& options = {});

}  // namespace pir
