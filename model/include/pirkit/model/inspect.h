// What `pirkit info` and `pirkit verify` find out about a model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <pirkit/model/model.h>

namespace pir {

/// An input or an output.
struct Port {
  std::string name;
  /// As it prints: "tensor<-1x4xf32>".
  std::string type;
  DataType dtype = DataType::kUndefined;
  std::vector<int64_t> dims = {};
};

/// Whether one release of Paddle can run a model.
struct Support {
  enum class Level : uint8_t { kAsItIs, kAfterConversion, kNone };

  Release release;
  Level level;
  /// What conversion changes, or what stands in the way.
  std::vector<std::string> reasons = {};
  /// Where the results will differ, even after conversion.
  std::vector<std::string> warnings = {};
};

/// "as-is", "after-conversion" or "no".
std::string_view Name(Support::Level level);

/// Whether a runtime other than Paddle can run a model.
struct RuntimeSupport {
  /// As `ConvertOptions::runtime` takes it.
  std::string name;
  /// Such as "OpenVINO", and the version that was measured.
  std::string title;
  std::string version;
  /// What it reads.
  Format format;
  Support::Level level;
  /// As in `Support`.
  std::vector<std::string> reasons = {};
  std::vector<std::string> warnings = {};
};

struct ModelInfo {
  std::filesystem::path file;
  Format format;
  /// The version of Paddle that wrote it, such as "3.3" or "2.6.2". Empty if the file does not say.
  std::string written_by = {};
  /// Of PIR JSON; otherwise 0.
  int json_version = 0;
  /// In the order of their columns.
  std::vector<Port> inputs = {};
  std::vector<Port> outputs = {};
  std::vector<Weight> parameters = {};
  /// Empty if there are no weights beside the program.
  std::filesystem::path weights_file = {};
  uint64_t weight_bytes = 0;
  /// Why the weights do not fit the program.
  std::vector<Diagnostic> weight_faults = {};
  /// Each kind of op with its count, as the file has them, the commonest first.
  std::vector<std::pair<std::string, size_t>> ops = {};
  /// For each release that was published, oldest first, or only for `LoadOptions::target`.
  std::vector<Support> releases = {};
  /// For each built-in profile, or for those that were asked for.
  std::vector<RuntimeSupport> runtimes = {};
};

/// Loads a model as `LoadModel` does, also if it has unknown ops. Throws `Error`.
ModelInfo Inspect(const std::filesystem::path& path, const LoadOptions& options = {});
/// Likewise, for just these runtimes. Each is a name or the path of a profile.
ModelInfo Inspect(const std::filesystem::path& path, const LoadOptions& options,
                  const std::vector<std::string>& runtimes);

/// What `Verify` finds in the model, or else why it cannot be loaded. Each names the file.
std::vector<Diagnostic> VerifyModel(const std::filesystem::path& path,
                                    const LoadOptions& options = {}, bool strict = false);

}  // namespace pir
