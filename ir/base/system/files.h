// Files, as the operating system gives them. A failure is a std::system_error or an error code,
// and the caller names the file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <system_error>
#include <tuple>
#include <utility>
#include <vector>

namespace pir::os {

/// A descriptor, or a handle of Windows.
using Handle = intptr_t;
inline constexpr Handle kNoHandle = -1;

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

/// An open file. It keeps nobody from renaming, replacing or removing it.
class File {
 public:
  /// Whether opening a pipe waits for a writer.
  enum class Wait : uint8_t { kYes, kNo };

  static File Open(const std::filesystem::path& path, Wait wait);
  static File StandardInput();

  explicit File(Handle handle = kNoHandle) : handle_(handle) {}
  File(File&& other) noexcept : handle_(std::exchange(other.handle_, kNoHandle)) {}
  File& operator=(File&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~File() { std::ignore = Close(); }

  Handle handle() const { return handle_; }
  bool is_open() const { return handle_ != kNoHandle; }
  /// None unless it is a regular file.
  std::optional<Stamp> stamp() const;
  /// Whether the process has handles enough to keep this one for long.
  bool CanBeSpared() const;

  /// Both return how many bytes they have read, which is 0 only at the end.
  size_t ReadSome(std::span<char> bytes) const;
  size_t ReadSomeAt(uint64_t offset, std::span<char> bytes) const;
  /// The first `size` bytes, for reading. They outlive this object.
  std::shared_ptr<const std::byte> Map(size_t size) const;

  void Write(std::string_view bytes) const;
  /// Appends up to `most` bytes without a trip through memory. Returns 0 where it cannot.
  uint64_t CopySome(const File& from, uint64_t offset, uint64_t most) const;
  /// Waits until the bytes are on the disk.
  void Flush() const;
  std::error_code Close();

 private:
  Handle handle_;
};

/// A file that is written aside, to take the place of `path` later. Where the file system allows
/// it, not even a killed process leaves it behind. It inherits an earlier file's mode.
class Draft {
 public:
  explicit Draft(const std::filesystem::path& path);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  const File& file() const { return file_; }
  /// `path`, with links followed.
  const std::filesystem::path& target() const { return target_; }
  bool replaces() const { return replaces_; }
  /// Whether `path` is a device or a pipe. Renaming would replace that, so it is written directly.
  bool is_stream() const { return is_stream_; }
  /// Closes the file under a name in the target's folder.
  void CloseAs(const std::filesystem::path& name);

 private:
  File file_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  bool replaces_ = false;
  bool is_stream_ = false;
};

/// Replaces `to`, even if that is open or mapped.
std::error_code Rename(const std::filesystem::path& from, const std::filesystem::path& to);
/// Gives a file a second name.
std::error_code Link(const std::filesystem::path& file, const std::filesystem::path& name);
std::error_code Remove(const std::filesystem::path& file);
std::error_code RemoveEmptyFolder(const std::filesystem::path& folder);
/// A hidden name in the folder of `beside`, which no other file has.
std::filesystem::path PassingName(const std::filesystem::path& beside);
/// Makes a folder in `parent` with a name of its own, which starts with `prefix`.
std::filesystem::path NewFolderIn(const std::filesystem::path& parent, std::string_view prefix);

/// Where `path` leads if it is a symbolic link, even if nothing is there yet.
std::filesystem::path FollowLinks(std::filesystem::path path);
/// Absolute, and without links as far as it exists. Empty if that cannot be found out.
std::filesystem::path RealPath(const std::filesystem::path& path);

/// Keeps the processes that put files into one folder apart. It waits for the locks, and holds them
/// while it lives. They end with their process, and leave no file. Where a file system has none, it
/// holds none.
class FolderLock {
 public:
  enum class Use : uint8_t { kReading, kWriting };

  FolderLock(const std::vector<std::filesystem::path>& folders, Use use);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  /// Waits until the folders' lists of names are on the disk.
  void Flush() const;

 private:
  std::vector<File> locks_;
};

}  // namespace pir::os
