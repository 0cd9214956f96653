#include "ir/base/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>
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

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  // Renaming over a device or a pipe would replace it, so those are written directly.
  struct stat status = {};
  is_stream_ = stat(path_.c_str(), &status) == 0 && !S_ISREG(status.st_mode);
  if (is_stream_) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) Fail();
    return;
  }
#ifdef O_TMPFILE
  if (access("/proc/self/fd", X_OK) == 0) {
    const std::filesystem::path folder = path_.has_parent_path() ? path_.parent_path() : ".";
    descriptor_ = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor_ >= 0) return;
  }
#endif
  std::string pattern = path_.string() + ".XXXXXX";
  descriptor_ = mkostemp(pattern.data(), O_CLOEXEC);
  if (descriptor_ < 0) Fail();
  temporary_ = pattern;
  fchmod(descriptor_, 0644);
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

void OutputFile::Commit() {
  if (!is_stream_ && temporary_.empty()) {
    // A link cannot replace a file, so the nameless file gets a passing name first.
    const std::filesystem::path name =
        path_.parent_path() / fmt::format(".pirkit-{}-{}", getpid(), descriptor_);
    const std::string source = fmt::format("/proc/self/fd/{}", descriptor_);
    if (linkat(AT_FDCWD, source.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0) Fail();
    temporary_ = name;
  }
  if (close(std::exchange(descriptor_, -1)) != 0) Fail();
  if (!is_stream_ && std::rename(temporary_.c_str(), path_.c_str()) != 0) Fail();
  temporary_.clear();
}

void WriteFile(const std::filesystem::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.Write(bytes);
  file.Commit();
}

}  // namespace pir
