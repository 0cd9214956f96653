// Finds the files of a model: its program, its weights and what goes with them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <pirkit/translate/model.h>

namespace pir::model {

inline constexpr std::string_view kWeightsExtension = ".pdiparams";

/// In ASCII only.
std::string Lowercase(std::string_view text);

/// A regular file that is read in parts. Errors name it.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  const std::filesystem::path& path() const { return path_; }
  int descriptor() const { return descriptor_; }
  uint64_t size() const { return size_; }
  /// Fewer bytes only at the end of the file.
  std::string Read(uint64_t offset, size_t count) const;

 private:
  [[noreturn]] void Fail() const;

  std::filesystem::path path_;
  int descriptor_;
  uint64_t size_ = 0;
};

/// Whether both exist and are one file.
bool IsSameFile(const std::filesystem::path& a, const std::filesystem::path& b);

/// The one program in a folder. Throws if there is none, or several.
std::filesystem::path FindProgram(const std::filesystem::path& folder);

/// The combined file or the folder that holds the weights of `program`; empty if there is none.
std::filesystem::path FindWeights(const std::filesystem::path& program,
                                  const std::vector<Weight>& tensors);

/// The file of one tensor in a folder of weights. Throws if the name leads out of the folder.
std::filesystem::path FileOfWeight(const std::filesystem::path& folder, std::string_view name);

/// The files in a model's folder that are neither programs nor weights.
std::vector<std::filesystem::path> FindCompanions(const Model& model);

}  // namespace pir::model
