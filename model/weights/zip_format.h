// What the reader and the writer of zip archives share.
#pragma once

#include <cstdint>
#include <string_view>

#include <zlib.h>

namespace pir::model::zip {

/// Each kind of record starts with one of these.
inline constexpr std::string_view kLocalHeader = "PK\3\4";
inline constexpr std::string_view kListedHeader = "PK\1\2";
inline constexpr std::string_view kEnd = "PK\5\6";
inline constexpr std::string_view kEnd64 = "PK\6\6";
inline constexpr std::string_view kPlaceOfEnd64 = "PK\6\7";

/// A field with all bits set stands for a number that is in a ZIP64 record.
inline constexpr uint64_t kFull16 = 0xFFFF;
inline constexpr uint64_t kFull32 = 0xFFFF'FFFF;
inline constexpr uint64_t kZip64Extra = 1;

inline uint32_t ExtendCrc(uint32_t crc, std::string_view bytes) {
  if (bytes.empty()) return crc;  // For a null pointer, zlib would start anew.
  return static_cast<uint32_t>(
      crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace pir::model::zip
