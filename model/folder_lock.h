// Keeps the processes that put files into one folder apart.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace pir::model {

/// Waits for the locks, and holds them while it lives. They end with their process, and leave no
/// file. Where a file system has none, it holds none.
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
  std::vector<int> descriptors_;
};

}  // namespace pir::model
