// What the readers and writers of every form of weights share.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace pir::model {

/// How many bytes are moved at a time. It is a multiple of every element's size.
inline constexpr uint64_t kStepBytes = 256 << 10;

/// Takes the next bytes of some output.
using ByteSink = std::function<void(std::string_view bytes)>;
/// Gives the bytes at a place in some input.
using ReadAt = std::function<std::string(uint64_t offset, size_t count)>;

inline void AppendLittleEndian(std::string& bytes, uint64_t number, int width) {
  for (int i = 0; i < width; ++i) bytes += static_cast<char>(number >> (8 * i));
}

/// Of at most 8 bytes.
inline uint64_t ReadLittleEndian(std::string_view bytes) {
  uint64_t number = 0;
  for (size_t i = 0; i < bytes.size(); ++i)
    number |= uint64_t{static_cast<uint8_t>(bytes[i])} << (8 * i);
  return number;
}

}  // namespace pir::model
