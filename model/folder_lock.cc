#include "model/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <utility>

namespace pir::model {

FolderLock::FolderLock(const std::vector<std::filesystem::path>& folders, Use use) {
  // Each is locked once, and all processes go in one order, so none waits for itself or in a ring.
  std::map<std::pair<dev_t, ino_t>, const std::filesystem::path*> ordered;
  for (const std::filesystem::path& folder : folders) {
    struct stat status = {};
    if (stat(folder.c_str(), &status) == 0) ordered[{status.st_dev, status.st_ino}] = &folder;
  }
  descriptors_.reserve(ordered.size());
  for (const auto& [identity, folder] : ordered) {
    const int descriptor = open(folder->c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) continue;
    descriptors_.push_back(descriptor);
    while (flock(descriptor, use == Use::kWriting ? LOCK_EX : LOCK_SH) != 0 && errno == EINTR) {
    }
  }
}

FolderLock::~FolderLock() {
  for (const int descriptor : descriptors_) {
    flock(descriptor, LOCK_UN);  // A child forked meanwhile would keep it.
    close(descriptor);
  }
}

void FolderLock::Flush() const {
  // Some file systems cannot flush a folder, and the files are right either way.
  for (const int descriptor : descriptors_) fsync(descriptor);
}

}  // namespace pir::model
