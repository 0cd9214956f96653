#include "ir/base/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/memory.h"

namespace pir {
namespace {

[[noreturn]] void ThrowErrno(std::string_view action, const std::filesystem::path& path) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(fmt::format("cannot {}: {}", action, cause), {}, DisplayName(path));
}

std::string ReadAll(int descriptor, const std::filesystem::path& path) {
  const auto check_size = [&](size_t size) {
    if (size > kMaxFileBytes) throw Error("larger than the limit of 2 GiB", {}, DisplayName(path));
  };
  struct stat status = {};
  if (fstat(descriptor, &status) != 0) ThrowErrno("read", path);
  const auto expected = static_cast<size_t>(std::max<off_t>(status.st_size, 0));
  check_size(expected);
  std::string bytes;
  bytes.reserve(expected + 1);  // One more, to meet the end without growing.
  PrepareToFill(bytes.data(), expected);
  bytes.resize(expected + 1);
  size_t size = 0;
  while (true) {
    if (size == bytes.size()) bytes.resize(std::max<size_t>(2 * size, 1 << 16));
    const ssize_t count = read(descriptor, bytes.data() + size, bytes.size() - size);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) ThrowErrno("read", path);
    size += static_cast<size_t>(std::max<ssize_t>(count, 0));
    check_size(size);
  }
  bytes.resize(size);
  return bytes;
}

std::filesystem::path PassingName(const std::filesystem::path& beside) {
  std::random_device random;
  return beside.parent_path() / fmt::format(".pirkit-{:08x}{:08x}", random(), random());
}

}  // namespace

std::string DisplayName(const std::filesystem::path& path) {
  return path == "-" ? "<stdin>" : path.string();
}

std::string ReadFile(const std::filesystem::path& path) {
  if (path == "-") return ReadAll(STDIN_FILENO, path);
  struct Closer {
    int descriptor;
    ~Closer() { close(descriptor); }
  };
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) ThrowErrno("open", path);
  const Closer closer{descriptor};
  return ReadAll(descriptor, path);
}

std::filesystem::path FollowLinks(std::filesystem::path path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int i = 0; i < kMostLinks; ++i) {
    const std::filesystem::path next = std::filesystem::read_symlink(path, error);
    if (error) break;
    path = path.parent_path() / next;
  }
  return path;
}

std::filesystem::path FolderOf(const std::filesystem::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

OutputFile::OutputFile(std::filesystem::path path)
    : path_(std::move(path)), target_(FollowLinks(path_)) {
  struct stat earlier = {};
  replaces_ = stat(path_.c_str(), &earlier) == 0;
  if (!replaces_ && errno == ELOOP) Fail();
  // Renaming over a device or a pipe would replace it, so those are written directly.
  is_stream_ = replaces_ && !S_ISREG(earlier.st_mode);
  if (is_stream_) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) Fail();
    return;
  }
  Create();
  if (!replaces_) return;
  // Only root can give a file away, and not every file system has modes.
  if (fchown(descriptor_, earlier.st_uid, earlier.st_gid) != 0) {
    std::ignore = fchown(descriptor_, static_cast<uid_t>(-1), earlier.st_gid);
  }
  fchmod(descriptor_, earlier.st_mode & 0777);
}

void OutputFile::Create() {
#ifdef O_TMPFILE
  if (access("/proc/self/fd", X_OK) == 0) {
    descriptor_ = open(FolderOf(target_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor_ >= 0) return;
  }
#endif
  std::filesystem::path name = PassingName(target_);
  descriptor_ = open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor_ < 0) Fail();
  temporary_ = std::move(name);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::Fail() const { ThrowErrno("write", path_); }

void OutputFile::Write(std::string_view bytes) {  // NOLINT(readability-make-member-function-const)
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) Fail();
    bytes.remove_prefix(static_cast<size_t>(std::max<ssize_t>(count, 0)));
  }
}

void OutputFile::Flush() {  // NOLINT(readability-make-member-function-const)
  if (!is_stream_ && fsync(descriptor_) != 0 && errno != EINVAL) Fail();
}

void OutputFile::Commit() {
  // Otherwise a crash could leave an empty file where a good one was.
  if (replaces_) Flush();
  CommitAs(target_);
}

void OutputFile::CommitAs(const std::filesystem::path& name) {
  if (!is_stream_ && temporary_.empty()) {
    // A link cannot replace a file, so the nameless file may need a passing name first.
    const std::filesystem::path first = name == target_ ? PassingName(target_) : name;
    const std::string source = fmt::format("/proc/self/fd/{}", descriptor_);
    if (linkat(AT_FDCWD, source.c_str(), AT_FDCWD, first.c_str(), AT_SYMLINK_FOLLOW) != 0) Fail();
    temporary_ = first;
  }
  if (close(std::exchange(descriptor_, -1)) != 0) Fail();
  if (!is_stream_ && temporary_ != name && std::rename(temporary_.c_str(), name.c_str()) != 0) {
    Fail();
  }
  temporary_.clear();
}

void WriteFile(const std::filesystem::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.Write(bytes);
  file.Commit();
}

}  // namespace pir
