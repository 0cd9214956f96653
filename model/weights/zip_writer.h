// Writes a zip archive of uncompressed entries, from its first byte to its last.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "model/weights/bytes.h"

namespace pir::model {

/// Its bytes depend only on the entries.
class ZipWriter {
 public:
  explicit ZipWriter(ByteSink out) : out_(std::move(out)) {}

  /// `content` is called twice, since an entry's checksum comes before its bytes. Throws `Error`
  /// for a name that an archive cannot hold.
  void Add(std::string_view name, const std::function<void(const ByteSink&)>& content);
  void Finish();

 private:
  ByteSink out_;
  uint64_t offset_ = 0;
  uint64_t count_ = 0;
  std::string directory_;
};

}  // namespace pir::model
