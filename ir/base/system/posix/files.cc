#include "ir/base/system/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <tuple>

#include "ir/base/system/posix/calls.h"

namespace pir::os {
namespace {

namespace fs = std::filesystem;

// macOS refuses to move 2 GiB in one call.
constexpr size_t kMostAtOnce = size_t{1} << 30;

std::optional<Stamp> StampFrom(const struct stat& status) {
  if (!S_ISREG(status.st_mode)) return std::nullopt;
#ifdef __APPLE__
  const timespec written = status.st_mtimespec;
#else
  const timespec written = status.st_mtim;
#endif
  return Stamp{static_cast<uint64_t>(status.st_dev), status.st_ino,
               static_cast<uint64_t>(status.st_size), written.tv_sec, written.tv_nsec};
}

// Not open where the system has no such files.
File CreateNameless([[maybe_unused]] const fs::path& beside) {
#if defined(__linux__) && defined(O_TMPFILE)
  if (access("/proc/self/fd", X_OK) == 0) {
    const fs::path folder = beside.has_parent_path() ? beside.parent_path() : ".";
    return File(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
  }
#endif
  return File();
}

}  // namespace

std::optional<Stamp> StampOf(const fs::path& path) {
  struct stat status = {};
  return stat(path.c_str(), &status) == 0 ? StampFrom(status) : std::nullopt;
}

File File::Open(const fs::path& path, Wait wait) {
  const int flags = O_RDONLY | O_CLOEXEC | (wait == Wait::kNo ? O_NONBLOCK : 0);
  return File(Checked(open(path.c_str(), flags)));
}

File File::StandardInput() { return File(Checked(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0))); }

std::optional<Stamp> File::stamp() const {
  struct stat status = {};
  return fstat(DescriptorOf(*this), &status) == 0 ? StampFrom(status) : std::nullopt;
}

bool File::CanBeSpared() const {
  rlimit limit = {};
  return getrlimit(RLIMIT_NOFILE, &limit) == 0 && std::cmp_less(handle_, limit.rlim_cur / 4);
}

size_t File::ReadSome(std::span<char> bytes) const {
  const size_t most = std::min(bytes.size(), kMostAtOnce);
  return static_cast<size_t>(
      Checked(Retry([&] { return read(DescriptorOf(*this), bytes.data(), most); })));
}

size_t File::ReadSomeAt(uint64_t offset, std::span<char> bytes) const {
  const size_t most = std::min(bytes.size(), kMostAtOnce);
  return static_cast<size_t>(Checked(Retry(
      [&] { return pread(DescriptorOf(*this), bytes.data(), most, static_cast<off_t>(offset)); })));
}

std::shared_ptr<const std::byte> File::Map(size_t size) const {
  void* const start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, DescriptorOf(*this), 0);
  if (start == MAP_FAILED) throw std::system_error(errno, std::generic_category());
  return {static_cast<const std::byte*>(start),
          [start, size](const std::byte* /*bytes*/) { munmap(start, size); }};
}

void File::Write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const size_t most = std::min(bytes.size(), kMostAtOnce);
    bytes.remove_prefix(static_cast<size_t>(
        Checked(Retry([&] { return write(DescriptorOf(*this), bytes.data(), most); }))));
  }
}

uint64_t File::CopySome([[maybe_unused]] const File& from, [[maybe_unused]] uint64_t offset,
                        [[maybe_unused]] uint64_t most) const {
#ifdef __linux__
  auto position = static_cast<off64_t>(offset);
  const ssize_t copied = copy_file_range(DescriptorOf(from), &position, DescriptorOf(*this),
                                         nullptr, std::min<uint64_t>(most, kMostAtOnce), 0);
  if (copied > 0) return static_cast<uint64_t>(copied);
#endif
  return 0;
}

void File::Flush() const {
  if (const int result = fsync(DescriptorOf(*this)); errno != EINVAL) Checked(result);
}

std::error_code File::Close() {
  return ErrorIf(is_open() ? close(static_cast<int>(std::exchange(handle_, kNoHandle))) : 0);
}

Draft::Draft(const fs::path& path) : target_(FollowLinks(path)) {
  struct stat earlier = {};
  replaces_ = stat(path.c_str(), &earlier) == 0;
  if (!replaces_ && errno == ELOOP) throw std::system_error(errno, std::generic_category());
  is_stream_ = replaces_ && !S_ISREG(earlier.st_mode);
  if (is_stream_) {
    file_ = File(Checked(open(path.c_str(), O_WRONLY | O_CLOEXEC)));
    return;
  }
  file_ = CreateNameless(target_);
  if (!file_.is_open()) {
    temporary_ = PassingName(target_);
    file_ = File(Checked(open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666)));
  }
  if (!replaces_) return;
  // Only root can give a file away, and not every file system has modes.
  if (fchown(DescriptorOf(file_), earlier.st_uid, earlier.st_gid) != 0) {
    std::ignore = fchown(DescriptorOf(file_), static_cast<uid_t>(-1), earlier.st_gid);
  }
  fchmod(DescriptorOf(file_), earlier.st_mode & 0777);
}

void Draft::CloseAs(const fs::path& name) {
  if (!is_stream_ && temporary_.empty()) {
    // A link cannot replace a file, so the nameless file may need a passing name first.
    const fs::path first = name == target_ ? PassingName(target_) : name;
    const std::string source = "/proc/self/fd/" + std::to_string(file_.handle());
    Checked(linkat(AT_FDCWD, source.c_str(), AT_FDCWD, first.c_str(), AT_SYMLINK_FOLLOW));
    temporary_ = first;
  }
  std::error_code error = file_.Close();
  if (!error && !is_stream_ && temporary_ != name) error = Rename(temporary_, name);
  if (error) throw std::system_error(error);
  temporary_.clear();
}

std::error_code Rename(const fs::path& from, const fs::path& to) {
  return ErrorIf(std::rename(from.c_str(), to.c_str()));
}

std::error_code Link(const fs::path& file, const fs::path& name) {
  return ErrorIf(link(file.c_str(), name.c_str()));
}

std::error_code Remove(const fs::path& file) { return ErrorIf(unlink(file.c_str())); }

std::error_code RemoveEmptyFolder(const fs::path& folder) { return ErrorIf(rmdir(folder.c_str())); }

fs::path NewFolderIn(const fs::path& parent, std::string_view prefix) {
  std::string pattern = (parent / prefix).string() + "XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::system_error(errno, std::generic_category());
  return pattern;
}

fs::path FollowLinks(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int i = 0; i < kMostLinks; ++i) {
    const fs::path next = fs::read_symlink(path, error);
    if (error) break;
    path = path.parent_path() / next;
  }
  return path;
}

fs::path RealPath(const fs::path& path) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(path, error), error);
}

FolderLock::FolderLock(const std::vector<fs::path>& folders, Use use) {
  // Each is locked once, and all processes go in one order, so none waits for itself or in a ring.
  std::map<std::pair<dev_t, ino_t>, const fs::path*> ordered;
  for (const fs::path& folder : folders) {
    struct stat status = {};
    if (stat(folder.c_str(), &status) == 0) ordered[{status.st_dev, status.st_ino}] = &folder;
  }
  for (const auto& [identity, folder] : ordered) {
    File lock(open(folder->c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!lock.is_open()) continue;
    Retry([&] { return flock(DescriptorOf(lock), use == Use::kWriting ? LOCK_EX : LOCK_SH); });
    locks_.push_back(std::move(lock));
  }
}

FolderLock::~FolderLock() {
  // Closing would not do, since a child forked meanwhile would keep the lock.
  for (const File& lock : locks_) flock(DescriptorOf(lock), LOCK_UN);
}

void FolderLock::Flush() const {
  // Some file systems cannot flush a folder, and the files are right either way.
  for (const File& lock : locks_) fsync(DescriptorOf(lock));
}

}  // namespace pir::os
