// Weights are read from files, so a request that has some is laid out on disk.
#pragma once

#include <filesystem>
#include <string_view>
#include <system_error>

#include "ir/base/system/files.h"

namespace pir::conformance {

class ScratchFolder {
 public:
  explicit ScratchFolder(
      const std::filesystem::path& parent = std::filesystem::temp_directory_path())
      : folder_(os::NewFolderIn(parent, "pirkit-")) {}
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::filesystem::path operator/(std::string_view name) const { return folder_ / name; }

 private:
  std::filesystem::path folder_;
};

}  // namespace pir::conformance
