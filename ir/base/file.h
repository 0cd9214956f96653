// Reading whole files, and writing files that appear whole or not at all.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace pir {

/// The largest file that is read whole. Protobuf has the same limit; weights are streamed.
inline constexpr size_t kMaxFileBytes = (size_t{1} << 31) - 1;

/// The bytes of a file, or of standard input for "-".
std::string ReadFile(const std::filesystem::path& path);

/// How messages name `path`.
std::string DisplayName(const std::filesystem::path& path);

/// Where `path` leads if it is a symbolic link, even if nothing is there yet.
std::filesystem::path FollowLinks(std::filesystem::path path);

/// The folder that holds `file`; "." for a bare name.
std::filesystem::path FolderOf(const std::filesystem::path& file);

/// A file that takes its name only at `Commit`. Until then an earlier file of that name is
/// untouched, and where the file system allows it not even a killed process leaves anything behind.
/// It inherits the earlier file's mode, and a symbolic link is written through.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// As given, and with links followed.
  const std::filesystem::path& path() const { return path_; }
  const std::filesystem::path& target() const { return target_; }
  /// Whether it is a device or a pipe, which is written directly.
  bool is_stream() const { return is_stream_; }
  int descriptor() const { return descriptor_; }

  void Write(std::string_view bytes);
  /// Waits until the bytes are on the disk.
  void Flush();
  void Commit();
  /// Closes the file under another name in the target's folder, for the caller to rename.
  void CommitAs(const std::filesystem::path& name);
  /// Throws the error for a failed system call on this file.
  [[noreturn]] void Fail() const;

 private:
  void Create();

  std::filesystem::path path_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
  bool is_stream_ = false;
  bool replaces_ = false;
};

void WriteFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace pir
