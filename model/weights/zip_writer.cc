#include "model/weights/zip_writer.h"

#include <algorithm>
#include <initializer_list>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/strings.h"
#include "model/weights/zip_format.h"

namespace pir::model {
namespace {

using zip::kFull16;
using zip::kFull32;

constexpr uint64_t kPlainZipVersion = 20;
constexpr uint64_t kZip64Version = 45;
constexpr uint64_t kMadeByUnix = (3 << 8) | kZip64Version;
constexpr uint64_t kReadableFileMode = uint64_t{0100644} << 16;
constexpr uint64_t kUtf8NameFlag = 1 << 11;
constexpr uint64_t kStartOf1980 = uint64_t{0x21} << 16;  // The earliest time that the format has.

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
  return wide.empty() ? wide : ZipFields({{zip::kZip64Extra, 2}, {wide.size(), 2}}) + wide;
}

}  // namespace

void ZipWriter::Add(std::string_view name, const std::function<void(const ByteSink&)>& content) {
  if (name.size() > kFull16 || name.find('\0') != std::string_view::npos)
    throw Error(fmt::format("a .npz archive cannot hold the name {}", Quote(name)));
  uint32_t crc = 0;
  uint64_t size = 0;
  content([&](std::string_view bytes) {
    crc = zip::ExtendCrc(crc, bytes);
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
  directory_ += std::string(zip::kListedHeader) + ZipFields({{kMadeByUnix, 2}}) + common;
  directory_ += ZipFields({
      {listed_extra.size(), 2},
      {0, 6},  // No comment, the first disk, and no flag for text.
      {kReadableFileMode, 4},
      {std::min(offset_, kFull32), 4},
  });
  directory_.append(name).append(listed_extra);
  std::string header =
      std::string(zip::kLocalHeader) + common + ZipFields({{local_extra.size(), 2}});
  out_(header.append(name).append(local_extra));
  content(out_);
  offset_ += header.size() + size;
  ++count_;
}

void ZipWriter::Finish() {
  const uint64_t size = directory_.size();
  std::string end;
  if (count_ >= kFull16 || size >= kFull32 || offset_ >= kFull32) {
    end += std::string(zip::kEnd64) + ZipFields({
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
    end += std::string(zip::kPlaceOfEnd64) + ZipFields({{0, 4}, {offset_ + size, 8}, {1, 4}});
  }
  end += std::string(zip::kEnd) + ZipFields({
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
