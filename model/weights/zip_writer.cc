#include "model/weights/zip_writer.h"

#include <algorithm>
#include <array>
#include <initializer_list>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/strings.h"

namespace pir::model {
namespace {

// A field with all bits set stands for a number that is in a ZIP64 record.
constexpr uint64_t kFull16 = 0xFFFF;
constexpr uint64_t kFull32 = 0xFFFF'FFFF;
constexpr uint64_t kPlainZipVersion = 20;
constexpr uint64_t kZip64Version = 45;
constexpr uint64_t kMadeByUnix = (3 << 8) | kZip64Version;
constexpr uint64_t kReadableFileMode = uint64_t{0100644} << 16;
constexpr uint64_t kUtf8NameFlag = 1 << 11;
constexpr uint64_t kStartOf1980 = uint64_t{0x21} << 16;  // The earliest time that the format has.

// Table k gives the CRC-32 of a byte that k zeros follow, so that eight bytes make one step.
constexpr auto kCrcTables = [] {
  std::array<std::array<uint32_t, 256>, 8> tables = {};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t crc = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0xEDB8'8320U);
      table[byte] = crc;
    }
  }
  return tables;
}();

uint32_t ExtendCrc(uint32_t crc, std::string_view bytes) {
  crc = ~crc;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    const auto part = [&](size_t i, uint32_t carried) {
      return kCrcTables[7 - i][static_cast<uint8_t>(static_cast<uint8_t>(bytes[i]) ^ carried)];
    };
    crc = part(4, 0) ^ part(5, 0) ^ part(6, 0) ^ part(7, 0) ^ part(0, crc) ^ part(1, crc >> 8) ^
          part(2, crc >> 16) ^ part(3, crc >> 24);
  }
  for (const uint8_t byte : bytes) crc = (crc >> 8) ^ kCrcTables[0][(crc ^ byte) & 0xFF];
  return ~crc;
}

struct ZipField {
  uint64_t number;
  int width;
};

std::string ZipFields(std::initializer_list<ZipField> fields) {
  std::string bytes;
  for (const auto& [number, width] : fields) AppendLittleEndian(bytes, number, width);
  return bytes;
}

// The extra field with those of the numbers that 32 bits do not hold.
std::string Zip64Extra(std::initializer_list<uint64_t> numbers) {
  std::string wide;
  for (const uint64_t number : numbers) {
    if (number >= kFull32) AppendLittleEndian(wide, number, 8);
  }
  return wide.empty() ? wide : ZipFields({{1, 2}, {wide.size(), 2}}) + wide;
}

}  // namespace

void ZipWriter::Add(std::string_view name, const std::function<void(const ByteSink&)>& content) {
  if (name.size() > kFull16 || name.find('\0') != std::string_view::npos)
    throw Error(fmt::format("a .npz archive cannot hold the name {}", Quote(name)));
  uint32_t crc = 0;
  uint64_t size = 0;
  content([&](std::string_view bytes) {
    crc = ExtendCrc(crc, bytes);
    size += bytes.size();
  });
  const std::string local_extra = Zip64Extra({size, size});
  const std::string listed_extra = Zip64Extra({size, size, offset_});
  const std::string common = ZipFields({
      {listed_extra.empty() ? kPlainZipVersion : kZip64Version, 2},
      {IsUtf8(name) ? kUtf8NameFlag : 0, 2},
      {0, 2},  // No compression.
      {kStartOf1980, 4},
      {crc, 4},
      {std::min(size, kFull32), 4},  // Packed.
      {std::min(size, kFull32), 4},  // Unpacked.
      {name.size(), 2},
  });
  directory_ += "PK\1\2" + ZipFields({{kMadeByUnix, 2}}) + common;
  directory_ += ZipFields({
      {listed_extra.size(), 2},
      {0, 6},  // No comment, the first disk, and no flag for text.
      {kReadableFileMode, 4},
      {std::min(offset_, kFull32), 4},
  });
  directory_.append(name).append(listed_extra);
  std::string header = "PK\3\4" + common + ZipFields({{local_extra.size(), 2}});
  out_(header.append(name).append(local_extra));
  content(out_);
  offset_ += header.size() + size;
  ++count_;
}

void ZipWriter::Finish() {
  const uint64_t size = directory_.size();
  std::string end;
  if (count_ >= kFull16 || size >= kFull32 || offset_ >= kFull32) {
    end += "PK\6\6" + ZipFields({
                          {44, 8},  // The size of the rest of this record.
                          {kMadeByUnix, 2},
                          {kZip64Version, 2},
                          {0, 8},  // The first disk, twice.
                          {count_, 8},
                          {count_, 8},
                          {size, 8},
                          {offset_, 8},
                      });
    // Where that record is: on the first disk of one.
    end += "PK\6\7" + ZipFields({{0, 4}, {offset_ + size, 8}, {1, 4}});
  }
  end += "PK\5\6" + ZipFields({
                        {0, 4},  // The first disk, twice.
                        {std::min(count_, kFull16), 2},
                        {std::min(count_, kFull16), 2},
                        {std::min(size, kFull32), 4},
                        {std::min(offset_, kFull32), 4},
                        {0, 2},  // No comment.
                    });
  out_(directory_ + end);
}

}  // namespace pir::model
