#include "model/weights/zip_reader.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <exception>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>
#include <zip.h>

namespace pir::model {

// Answers libzip's requests for the archive's bytes.
class ZipArchive::Source {
 public:
  Source(uint64_t size, ReadAt read) : size_(size), read_(std::move(read)) {
    zip_error_init(&error_);
  }
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  ~Source() { zip_error_fini(&error_); }

  zip_t* Open() {
    zip_source_t* const source = zip_source_function_create(Answer, this, nullptr);
    if (source == nullptr) throw std::bad_alloc();
    if (zip_t* const archive = zip_open_from_source(source, ZIP_RDONLY, &error_)) return archive;
    zip_source_free(source);
    Rethrow();
    throw Error(
        fmt::format("the .npz archive is truncated or damaged: {}", zip_error_strerror(&error_)));
  }

  // No exception may pass through libzip, so that of a failed read waits here.
  void Rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  static zip_int64_t Answer(void* state, void* data, zip_uint64_t size, zip_source_cmd_t command) {
    Source& self = *static_cast<Source*>(state);
    switch (command) {
      case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_SEEKABLE;
      case ZIP_SOURCE_OPEN: self.position_ = 0; return 0;
      case ZIP_SOURCE_READ: return self.Read(data, size);
      case ZIP_SOURCE_SEEK: return self.Seek(data, size);
      case ZIP_SOURCE_TELL: return static_cast<zip_int64_t>(self.position_);
      case ZIP_SOURCE_STAT: return self.Stat(*static_cast<zip_stat_t*>(data));
      case ZIP_SOURCE_ERROR: return zip_error_to_data(&self.error_, data, size);
      default: return 0;
    }
  }

  zip_int64_t Read(void* data, uint64_t count) try {
    const std::string bytes = read_(position_, static_cast<size_t>(count));
    std::memcpy(data, bytes.data(), bytes.size());
    position_ += bytes.size();
    return std::ssize(bytes);
  } catch (...) {
    failure_ = std::current_exception();
    zip_error_set(&error_, ZIP_ER_READ, 0);
    return -1;
  }

  zip_int64_t Seek(void* request, uint64_t size) {
    const zip_int64_t to = zip_source_seek_compute_offset(position_, size_, request, size, &error_);
    if (to < 0) return -1;
    position_ = static_cast<uint64_t>(to);
    return 0;
  }

  zip_int64_t Stat(zip_stat_t& status) const {
    zip_stat_init(&status);
    status.size = size_;
    status.valid = ZIP_STAT_SIZE;
    return sizeof(status);
  }

  uint64_t size_;
  ReadAt read_;
  uint64_t position_ = 0;
  zip_error_t error_ = {};
  std::exception_ptr failure_;
};

ZipArchive::ZipArchive(uint64_t size, ReadAt read)
    : source_(std::make_unique<Source>(size, std::move(read))),
      archive_(source_->Open(), zip_discard) {
  const auto count = static_cast<uint64_t>(zip_get_num_entries(archive_.get(), 0));
  for (uint64_t index = 0; index < count; ++index) {
    zip_stat_t stated;
    if (zip_stat_index(archive_.get(), index, ZIP_FL_ENC_RAW, &stated) != 0 ||
        stated.name == nullptr)
      throw Error(fmt::format("the .npz archive is damaged: {}", zip_strerror(archive_.get())));
    if (stated.size == 0 && std::string_view(stated.name).ends_with('/')) continue;
    entries_.push_back({stated.name, index, stated.size, stated.comp_method != ZIP_CM_STORE});
  }
}

ZipArchive::~ZipArchive() = default;

ZipEntryReader::ZipEntryReader(const ZipArchive& archive, ZipArchive::Entry entry)
    : archive_(archive), entry_(std::move(entry)), file_(nullptr, zip_fclose) {
  Restart();
}

std::string ZipEntryReader::Read(uint64_t offset, size_t count) {
  if (offset != position_ && !entry_.is_compressed) {
    if (zip_fseek(file_.get(), static_cast<zip_int64_t>(offset), SEEK_SET) != 0)
      Fail(zip_file_strerror(file_.get()));
    position_ = offset;
    has_jumped_ = true;
  }
  if (offset < position_) Restart();
  ReadOnTo(offset);
  return Take(count);
}

// libzip compares the checksum at the entry's end, if it has seen all bytes in their order.
void ZipEntryReader::Verify() {
  if (has_jumped_) Restart();
  ReadOnTo(entry_.size);
  char surplus = 0;
  if (TakeSome(&surplus, 1) != 0) Fail("it is longer than the archive says");
}

void ZipEntryReader::Restart() {
  file_.reset(zip_fopen_index(archive_.archive_.get(), entry_.index, 0));
  if (!file_) Fail(zip_strerror(archive_.archive_.get()));
  position_ = 0;
  has_jumped_ = false;
}

void ZipEntryReader::ReadOnTo(uint64_t offset) {
  while (position_ < offset) Take(static_cast<size_t>(std::min(kStepBytes, offset - position_)));
}

std::string ZipEntryReader::Take(size_t count) {
  std::string bytes(count, '\0');
  for (size_t done = 0; done < count;) {
    const size_t got = TakeSome(bytes.data() + done, count - done);
    if (got == 0) Fail("it is shorter than the archive says");
    done += got;
  }
  position_ += count;
  return bytes;
}

size_t ZipEntryReader::TakeSome(char* bytes, size_t count) {
  const zip_int64_t got = zip_fread(file_.get(), bytes, count);
  if (got < 0) Fail(zip_file_strerror(file_.get()));
  return static_cast<size_t>(got);
}

void ZipEntryReader::Fail(std::string_view cause) const {
  archive_.source_->Rethrow();
  throw Error(fmt::format("it cannot be unpacked: {}", cause));
}

}  // namespace pir::model
