// Little-endian numbers, as every format of weights has them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pir::model {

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
