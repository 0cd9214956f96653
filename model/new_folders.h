// The folders that an output needs.
#pragma once

#include <filesystem>
#include <vector>

namespace pir::model {

/// Makes the folders above a file, and removes them again unless they have been filled.
class NewFolders {
 public:
  explicit NewFolders(const std::filesystem::path& file);
  NewFolders(const NewFolders&) = delete;
  NewFolders& operator=(const NewFolders&) = delete;
  ~NewFolders();

 private:
  std::vector<std::filesystem::path> made_;  // The innermost first.
};

}  // namespace pir::model
