// The files of one model, which take their names together or not at all.
#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "ir/base/file.h"

namespace pir::model {

/// How the text starts that stands in for a program while its files are renamed.
inline constexpr std::string_view kUnfinishedSave = "pirkit: unfinished save\n";

/// No system call renames two files at once. So a text that no loader takes first replaces the
/// program, and the new program replaces that last. If the process dies in between, the text says
/// how to finish.
class OutputSet {
 public:
  /// Opens a file. The first is the program.
  OutputFile& Add(const std::filesystem::path& path);

  /// Locks the folders of the files and that of `weights`, calls `recheck`, which may throw or add
  /// files, and gives all their names. If one fails, the earlier files of all are put back.
  void Commit(const std::filesystem::path& weights, const std::function<void()>& recheck);

 private:
  std::deque<OutputFile> files_;
};

}  // namespace pir::model
