// Reads the entries of a zip archive in parts. Its errors name no file.
//
// zlib inflates and checks them. A whole zip library is not used, because Debian has libzip only as
// a shared library that brings OpenSSL along, and loading those takes a quarter of a command's
// time.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "model/weights/bytes.h"

namespace pir::model {

class ZipArchive {
 public:
  /// As the archive states it.
  struct Entry {
    std::string name;
    uint64_t size = 0;
    uint64_t packed_size = 0;
    uint64_t header_offset = 0;
    uint32_t crc = 0;
    uint16_t method = 0;
    bool is_encrypted = false;
  };

  /// Reads the directory. Throws `Error` if that is damaged.
  ZipArchive(uint64_t size, ReadAt read);

  /// In their order, without folders.
  const std::vector<Entry>& entries() const { return entries_; }
  /// Just `count` bytes. Throws `Error` if the archive ends before.
  std::string Read(uint64_t offset, uint64_t count) const;

 private:
  uint64_t size_;
  ReadAt read_;
  std::vector<Entry> entries_;
};

/// The archive must outlive it.
class ZipEntryReader {
 public:
  ZipEntryReader(const ZipArchive& archive, ZipArchive::Entry entry);
  ZipEntryReader(const ZipEntryReader&) = delete;
  ZipEntryReader& operator=(const ZipEntryReader&) = delete;
  ~ZipEntryReader();

  /// Just `count` bytes. Going back in a compressed entry unpacks it from its start again.
  std::string Read(uint64_t offset, size_t count);
  /// Throws `Error` unless the whole entry has the size and the checksum that the archive states.
  void Verify();

 private:
  class Inflater;

  void Restart();
  void ReadOnTo(uint64_t offset);
  std::string Take(size_t count);

  const ZipArchive& archive_;
  ZipArchive::Entry entry_;
  uint64_t start_ = 0;
  std::unique_ptr<Inflater> inflater_;  // Null for an entry that is stored as it is.
  uint64_t position_ = 0;
  uint32_t crc_ = 0;  // Of the bytes before `position_`.
};

}  // namespace pir::model
