// Reading a file in parts, and telling whether it is still the same.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace pir::model {

/// One state of one file. Writing to the file or replacing it gives another.
struct Stamp {
  uint64_t device = 0;
  uint64_t inode = 0;
  uint64_t size = 0;
  int64_t seconds = 0;
  int64_t nanoseconds = 0;
  bool operator==(const Stamp&) const = default;
};

/// None unless `path` leads to a regular file.
std::optional<Stamp> StampOf(const std::filesystem::path& path);

/// A regular file that is read in parts. Errors name it.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  const std::filesystem::path& path() const { return path_; }
  int descriptor() const { return descriptor_; }
  /// As they were when the file was opened.
  const Stamp& stamp() const { return stamp_; }
  uint64_t size() const { return stamp_.size; }
  /// Whether it has been written to since. Another file under its name is no change.
  bool HasChanged() const;
  /// Fewer bytes only at the end of the file.
  std::string Read(uint64_t offset, size_t count) const;

 private:
  [[noreturn]] void Fail() const;

  std::filesystem::path path_;
  int descriptor_;
  Stamp stamp_;
};

}  // namespace pir::model
