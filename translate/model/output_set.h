// Several output files that appear together or not at all.
#pragma once

#include <deque>
#include <filesystem>

#include "ir/base/file.h"

namespace pir::model {

class OutputSet {
 public:
  /// Opens a file. It takes its name at `Commit`.
  OutputFile& Add(const std::filesystem::path& path);
  /// Commits the files, the first one last. If one fails, the earlier files of all are put back.
  void Commit();

 private:
  struct Entry {
    explicit Entry(const std::filesystem::path& name) : path(name), file(name) {}
    std::filesystem::path path;
    OutputFile file;
  };

  std::deque<Entry> entries_;
};

}  // namespace pir::model
