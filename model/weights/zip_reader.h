// Reads the entries of a zip archive in parts, through libzip. Its errors name no file.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "model/weights/bytes.h"

struct zip;       // NOLINT(readability-identifier-naming)
struct zip_file;  // NOLINT(readability-identifier-naming)

namespace pir::model {

class ZipArchive {
 public:
  struct Entry {
    std::string name;
    uint64_t index = 0;
    /// Unpacked, as the archive states it.
    uint64_t size = 0;
    bool is_compressed = false;
  };

  /// Reads the directory. Throws `Error` if that is damaged.
  ZipArchive(uint64_t size, ReadAt read);
  ZipArchive(const ZipArchive&) = delete;
  ZipArchive& operator=(const ZipArchive&) = delete;
  ~ZipArchive();

  /// In their order, without folders.
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  friend class ZipEntryReader;
  class Source;

  std::unique_ptr<Source> source_;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  std::vector<Entry> entries_;
};

/// The archive must outlive it.
class ZipEntryReader {
 public:
  ZipEntryReader(const ZipArchive& archive, ZipArchive::Entry entry);

  /// Just `count` bytes. Going back in a compressed entry unpacks it from its start again.
  std::string Read(uint64_t offset, size_t count);
  /// Throws `Error` unless the whole entry has the size and the checksum that the archive states.
  void Verify();

 private:
  void Restart();
  void ReadOnTo(uint64_t offset);
  std::string Take(size_t count);
  size_t TakeSome(char* bytes, size_t count);
  [[noreturn]] void Fail(std::string_view cause) const;

  const ZipArchive& archive_;
  ZipArchive::Entry entry_;
  std::unique_ptr<zip_file, int (*)(zip_file*)> file_;
  uint64_t position_ = 0;
  bool has_jumped_ = false;
};

}  // namespace pir::model
