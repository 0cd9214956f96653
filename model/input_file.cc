#include "model/input_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include <pirkit/ir/diagnostic.h>

namespace pir::model {
namespace {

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

std::optional<Stamp> StampOfOpen(int descriptor) {
  struct stat status = {};
  return fstat(descriptor, &status) == 0 ? StampFrom(status) : std::nullopt;
}

}  // namespace

std::optional<Stamp> StampOf(const std::filesystem::path& path) {
  struct stat status = {};
  return stat(path.c_str(), &status) == 0 ? StampFrom(status) : std::nullopt;
}

InputFile::InputFile(std::filesystem::path path)
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) Fail();
  const std::optional<Stamp> stamp = StampOfOpen(descriptor_);
  if (!stamp) {
    close(descriptor_);
    throw Error("cannot read: not a regular file", {}, path_.string());
  }
  stamp_ = *stamp;
}

InputFile::~InputFile() { close(descriptor_); }

bool InputFile::HasChanged() const { return StampOfOpen(descriptor_) != stamp_; }

void InputFile::Fail() const {
  throw Error("cannot read: " + std::generic_category().message(errno), {}, path_.string());
}

std::string InputFile::Read(uint64_t offset, size_t count) const {
  std::string bytes(std::min<uint64_t>(count, size() - std::min(offset, size())), '\0');
  size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t got = pread(descriptor_, bytes.data() + done, bytes.size() - done,
                              static_cast<off_t>(offset + done));
    if (got == 0) break;
    if (got < 0 && errno != EINTR) Fail();
    done += static_cast<size_t>(std::max<ssize_t>(got, 0));
  }
  bytes.resize(done);
  return bytes;
}

}  // namespace pir::model
