#include "model/weights/zip_reader.h"

#include <algorithm>
#include <new>
#include <span>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "model/weights/zip_format.h"

namespace pir::model {
namespace {

constexpr uint16_t kStored = 0;

[[noreturn]] void RefuseArchive(std::string_view cause) {
  throw Error(fmt::format("the .npz archive is truncated or damaged: {}", cause));
}

[[noreturn]] void RefuseEntry(std::string_view cause) {
  throw Error(fmt::format("it cannot be unpacked: {}", cause));
}

// Takes the fields of records from the front of some bytes.
struct ZipRecords {
  std::string_view Bytes(uint64_t count) {
    if (count > rest.size()) RefuseArchive("a record is cut short");
    const auto size = static_cast<size_t>(count);
    return std::exchange(rest, rest.substr(size)).substr(0, size);
  }
  uint64_t Number(uint64_t width) { return ReadLittleEndian(Bytes(width)); }
  // Passes a signature, and the `unread` bytes after it.
  void Start(std::string_view signature, uint64_t unread) {
    if (Bytes(signature.size()) != signature) RefuseArchive("a record is not in its place");
    Bytes(unread);
  }

  std::string_view rest;
};

struct ZipDirectory {
  uint64_t count;
  uint64_t size;
  uint64_t offset;
};

// The closing record says where the directory is. Only a comment follows it.
ZipDirectory FindDirectory(const ZipArchive& archive, uint64_t size) {
  constexpr uint64_t kEndBytes = 22;
  constexpr uint64_t kPlaceBytes = 20;
  constexpr uint64_t kEnd64Bytes = 56;
  const uint64_t tail_size = std::min(size, kPlaceBytes + kEndBytes + zip::kFull16);
  const std::string tail = archive.Read(size - tail_size, tail_size);
  const size_t end = tail.rfind(zip::kEnd, tail.size() - std::min<size_t>(tail.size(), kEndBytes));
  if (end == std::string::npos) RefuseArchive("it has no directory");

  if (end >= kPlaceBytes && tail.substr(end - kPlaceBytes).starts_with(zip::kPlaceOfEnd64)) {
    ZipRecords place{std::string_view(tail).substr(end - kPlaceBytes)};
    place.Start(zip::kPlaceOfEnd64, 4);
    const std::string record = archive.Read(place.Number(8), kEnd64Bytes);
    ZipRecords in{record};
    in.Start(zip::kEnd64, 28);  // Its size, versions and disks.
    return {in.Number(8), in.Number(8), in.Number(8)};
  }
  ZipRecords in{std::string_view(tail).substr(end)};
  in.Start(zip::kEnd, 6);  // Disks.
  return {in.Number(2), in.Number(4), in.Number(4)};
}

void ReadWideNumbers(ZipRecords extras, ZipArchive::Entry& entry) {
  while (extras.rest.size() >= 4) {
    const uint64_t kind = extras.Number(2);
    ZipRecords extra{extras.Bytes(extras.Number(2))};
    if (kind != zip::kZip64Extra) continue;
    for (uint64_t* const number : {&entry.size, &entry.packed_size, &entry.header_offset}) {
      if (*number == zip::kFull32) *number = extra.Number(8);
    }
  }
}

ZipArchive::Entry ReadListedEntry(ZipRecords& in) {
  ZipArchive::Entry entry;
  in.Start(zip::kListedHeader, 4);  // Versions.
  entry.is_encrypted = (in.Number(2) & 1) != 0;
  entry.method = static_cast<uint16_t>(in.Number(2));
  in.Bytes(4);  // The time.
  entry.crc = static_cast<uint32_t>(in.Number(4));
  entry.packed_size = in.Number(4);
  entry.size = in.Number(4);
  const uint64_t name_size = in.Number(2);
  const uint64_t extras_size = in.Number(2);
  const uint64_t comment_size = in.Number(2);
  in.Bytes(8);  // The disk and the mode.
  entry.header_offset = in.Number(4);
  entry.name = in.Bytes(name_size);
  ReadWideNumbers({in.Bytes(extras_size)}, entry);
  in.Bytes(comment_size);
  return entry;
}

// The name is there twice, and no checksum covers it, so the two must agree.
uint64_t StartOfData(const ZipArchive& archive, const ZipArchive::Entry& entry) {
  constexpr uint64_t kFixedBytes = 30;
  const std::string header = archive.Read(entry.header_offset, kFixedBytes + entry.name.size());
  ZipRecords in{header};
  in.Start(zip::kLocalHeader, 22);  // What the directory says too.
  const uint64_t name_size = in.Number(2);
  const uint64_t extras_size = in.Number(2);
  if (in.Bytes(name_size) != entry.name) RefuseEntry("its header has another name");
  return entry.header_offset + kFixedBytes + name_size + extras_size;
}

}  // namespace

ZipArchive::ZipArchive(uint64_t size, ReadAt read) : size_(size), read_(std::move(read)) {
  constexpr uint64_t kMostDirectoryBytes = 256 << 20;
  const ZipDirectory directory = FindDirectory(*this, size);
  if (directory.size > kMostDirectoryBytes) RefuseArchive("its directory is larger than 256 MiB");
  const std::string records = Read(directory.offset, directory.size);
  ZipRecords in{records};
  for (uint64_t i = 0; i < directory.count; ++i) {
    Entry entry = ReadListedEntry(in);
    if (entry.size != 0 || !entry.name.ends_with('/')) entries_.push_back(std::move(entry));
  }
  if (!in.rest.empty()) RefuseArchive("its directory has more entries than it says");
}

std::string ZipArchive::Read(uint64_t offset, uint64_t count) const {
  const bool is_inside = offset <= size_ && count <= size_ - offset;
  std::string bytes = is_inside ? read_(offset, static_cast<size_t>(count)) : "";
  if (bytes.size() != count) RefuseArchive("a part of it lies past its end");
  return bytes;
}

class ZipEntryReader::Inflater {
 public:
  Inflater(const ZipArchive& archive, uint64_t start, uint64_t size)
      : archive_(archive), next_(start), left_(size) {
    if (inflateInit2(&stream_, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

  // False if the entry ends before `bytes` is full.
  bool Fill(std::span<char> bytes) {
    while (!bytes.empty() && !has_ended_) {
      if (stream_.avail_in == 0) Feed();
      const auto room = static_cast<uInt>(std::min<uint64_t>(bytes.size(), kStepBytes));
      stream_.next_out = reinterpret_cast<Bytef*>(bytes.data());
      stream_.avail_out = room;
      const int status = inflate(&stream_, Z_NO_FLUSH);
      has_ended_ = status == Z_STREAM_END;
      if (status != Z_OK && !has_ended_) RefuseEntry("its compressed data is damaged");
      bytes = bytes.subspan(room - stream_.avail_out);
    }
    return bytes.empty();
  }

 private:
  void Feed() {
    constexpr uint64_t kFeedBytes = 32 << 10;
    packed_ = archive_.Read(next_, std::min(left_, kFeedBytes));
    next_ += packed_.size();
    left_ -= packed_.size();
    stream_.next_in = reinterpret_cast<Bytef*>(packed_.data());
    stream_.avail_in = static_cast<uInt>(packed_.size());
  }

  const ZipArchive& archive_;
  uint64_t next_;
  uint64_t left_;
  std::string packed_;
  z_stream stream_ = {};
  bool has_ended_ = false;
};

ZipEntryReader::ZipEntryReader(const ZipArchive& archive, ZipArchive::Entry entry)
    : archive_(archive), entry_(std::move(entry)), start_(StartOfData(archive_, entry_)) {
  if (entry_.is_encrypted) RefuseEntry("it is encrypted");
  if (entry_.method != kStored && entry_.method != Z_DEFLATED)
    RefuseEntry("it is compressed, but not by deflate, as NumPy does it");
  if (entry_.method == kStored && entry_.packed_size != entry_.size)
    RefuseEntry("the archive gives it two sizes");
  Restart();
}

ZipEntryReader::~ZipEntryReader() = default;

std::string ZipEntryReader::Read(uint64_t offset, size_t count) {
  // A stored entry can be read anywhere. Only near its checked part is it worth reading on.
  const bool is_near = offset >= position_ && offset - position_ < kStepBytes;
  if (!inflater_ && !is_near) return archive_.Read(start_ + offset, count);
  if (offset < position_) Restart();
  ReadOnTo(offset);
  return Take(count);
}

void ZipEntryReader::Verify() {
  ReadOnTo(entry_.size);
  char surplus[1] = {};
  if (inflater_ && inflater_->Fill(surplus)) RefuseEntry("it is longer than the archive says");
  if (crc_ != entry_.crc) RefuseEntry("its checksum is wrong");
}

void ZipEntryReader::Restart() {
  if (entry_.method != kStored)
    inflater_ = std::make_unique<Inflater>(archive_, start_, entry_.packed_size);
  position_ = 0;
  crc_ = 0;
}

void ZipEntryReader::ReadOnTo(uint64_t offset) {
  while (position_ < offset) Take(static_cast<size_t>(std::min(kStepBytes, offset - position_)));
}

std::string ZipEntryReader::Take(size_t count) {
  std::string bytes =
      inflater_ ? std::string(count, '\0') : archive_.Read(start_ + position_, count);
  if (inflater_ && !inflater_->Fill(bytes)) RefuseEntry("it is shorter than the archive says");
  position_ += count;
  crc_ = zip::ExtendCrc(crc_, bytes);
  return bytes;
}

}  // namespace pir::model
