#pragma once

#include <cstdint>
#include <string>

namespace pir {

/// Where in its source an op or a fault is.
class Location {
 public:
  enum class Kind : uint8_t { kUnknown, kLegacy, kText, kByte };

  Location() = default;
  /// An op of a legacy program. Both numbers count from 0.
  static Location Legacy(uint32_t block, uint32_t op) { return {Kind::kLegacy, block, op}; }
  /// A place in a text file. Both numbers count from 1; column 0 means the whole line.
  static Location Text(uint32_t line, uint32_t column = 0) { return {Kind::kText, line, column}; }
  /// An offset into a file.
  static Location Byte(uint64_t offset) {
    return {Kind::kByte, static_cast<uint32_t>(offset >> 32), static_cast<uint32_t>(offset)};
  }

  Kind kind() const { return kind_; }
  uint32_t block() const { return major_; }
  uint32_t op() const { return minor_; }
  uint32_t line() const { return major_; }
  uint32_t column() const { return minor_; }
  uint64_t offset() const { return (uint64_t{major_} << 32) | minor_; }

  /// "block 0, op 3", "12:5", "byte 80", or nothing if unknown.
  std::string ToString() const;

  bool operator==(const Location&) const = default;

 private:
  Location(Kind kind, uint32_t major, uint32_t minor) : major_(major), minor_(minor), kind_(kind) {}

  uint32_t major_ = 0;
  uint32_t minor_ = 0;
  Kind kind_ = Kind::kUnknown;
};

}  // namespace pir
