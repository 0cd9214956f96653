// Reading whole files, and writing files that appear whole or not at all.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "ir/base/system/files.h"

namespace pir {

/// The largest file that is read whole. Protobuf has the same limit; weights are streamed.
inline constexpr size_t kMaxFileBytes = (size_t{1} << 31) - 1;

/// The bytes of a file, or of standard input for "-".
std::string ReadFile(const std::filesystem::path& path);

/// How messages name `path`.
std::string DisplayName(const std::filesystem::path& path);

/// The folder that holds `file`; "." for a bare name.
std::filesystem::path FolderOf(const std::filesystem::path& file);

/// A file that takes its name only at `Commit`. Until then an earlier file of that name is
/// untouched, and where the file system allows it not even a killed process leaves anything behind.
/// It inherits the earlier file's mode, and a symbolic link is written through.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);

  /// As given, and with links followed.
  const std::filesystem::path& path() const { return path_; }
  const std::filesystem::path& target() const { return draft_.target(); }
  /// Whether it is a device or a pipe, which is written directly.
  bool is_stream() const { return draft_.is_stream(); }

  void Write(std::string_view bytes);
  /// Appends up to `most` bytes without a trip through memory. Returns 0 where it cannot.
  uint64_t CopySome(const os::File& from, uint64_t offset, uint64_t most);
  /// Waits until the bytes are on the disk.
  void Flush();
  void Commit();
  /// Closes the file under another name in the target's folder, for the caller to rename.
  void CommitAs(const std::filesystem::path& name);
  /// If a step of putting this file in place has failed, throws the error for that.
  void Check(std::error_code error) const;

 private:
  std::filesystem::path path_;
  os::Draft draft_;
};

void WriteFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace pir
