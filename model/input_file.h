// Reading a file in parts, and telling whether it is still the same.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "ir/base/system/files.h"

namespace pir::model {

using os::Stamp;
using os::StampOf;

/// A regular file that is read in parts. Errors name it.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  const os::File& file() const { return file_; }
  /// As they were when the file was opened.
  const Stamp& stamp() const { return stamp_; }
  uint64_t size() const { return stamp_.size; }
  /// Whether it has been written to since. Another file under its name is no change.
  bool HasChanged() const { return file_.stamp() != stamp_; }
  /// Fewer bytes only at the end of the file.
  std::string Read(uint64_t offset, size_t count) const;
  /// All of it, which is read when it is touched. The bytes outlive this object.
  std::shared_ptr<const std::byte> Map() const;

 private:
  std::filesystem::path path_;
  os::File file_;
  Stamp stamp_;
};

}  // namespace pir::model
