#include "model/weights/npz_weights.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "ir/base/strings.h"
#include "model/npy.h"
#include "model/npz.h"
#include "model/source_files.h"
#include "model/weights/row_major.h"
#include "model/weights/zip_reader.h"
#include "model/weights/zip_writer.h"

namespace pir::model {
namespace {

struct ArrayInArchive {
  std::shared_ptr<const InputFile> file;
  std::shared_ptr<const ZipArchive> archive;
  ZipArchive::Entry entry;
  NpyHeader header = {};

  [[noreturn]] void Blame(const Error& error) const {
    RefuseChanged(*file);
    throw InArray(error, NameOfArray(entry.name)).InFile(file->path().string());
  }
};

class ArrayStream : public Stream {
 public:
  explicit ArrayStream(ArrayInArchive array)
      : array_(std::move(array)), reader_(*array_.archive, array_.entry) {
    const NpyHeader& header = array_.header;
    if (!header.is_fortran || header.shape.size() < 2 || size() == 0) return;
    reordered_.emplace(header.shape, ByteSize(header.dtype),
                       [this](uint64_t offset, size_t count) { return ReadStored(offset, count); });
  }
  ArrayStream(const ArrayStream&) = delete;
  ArrayStream& operator=(const ArrayStream&) = delete;

  std::string Read(size_t count) override try {
    std::string bytes = reordered_ ? reordered_->Read(count) : ReadStored(done_, count);
    MakeLittleEndian(array_.header, std::as_writable_bytes(std::span(bytes)));
    done_ += count;
    if (done_ == size()) {
      reader_.Verify();
      RefuseChanged(*array_.file);
    }
    return bytes;
  } catch (const Error& error) {
    array_.Blame(error);
  }

 private:
  uint64_t size() const { return array_.entry.size - array_.header.size; }
  std::string ReadStored(uint64_t offset, size_t count) {
    return reader_.Read(array_.header.size + offset, count);
  }

  ArrayInArchive array_;
  ZipEntryReader reader_;
  std::optional<RowMajorStream> reordered_;
  uint64_t done_ = 0;
};

Record RecordOfArray(ArrayInArchive array) {
  constexpr uint64_t kMostHeaderBytes = 10 << 10;  // NumPy reads no longer one either.
  const uint64_t size = array.entry.size;
  try {
    ZipEntryReader reader(*array.archive, array.entry);
    array.header =
        ReadNpyHeader(reader.Read(0, static_cast<size_t>(std::min(size, kMostHeaderBytes))), size);
  } catch (const Error& error) {
    array.Blame(error);
  }
  return {array.header.dtype,
          array.header.shape,
          {.file = array.file->path(), .size = size - array.header.size, .open = [array] {
             return std::make_unique<ArrayStream>(array);
           }}};
}

}  // namespace

std::vector<NamedRecord> ListNpz(const std::shared_ptr<const InputFile>& file) {
  const auto archive = std::make_shared<const ZipArchive>(
      file->size(), [file](uint64_t offset, size_t count) { return file->Read(offset, count); });
  const std::vector<ZipArchive::Entry>& entries = archive->entries();
  const auto is_array = [](const auto& entry) { return entry.name.ends_with(kNpySuffix); };
  if (!entries.empty() && std::ranges::none_of(entries, is_array))
    throw Error("this is a zip archive without .npy arrays; unpack it, and name the weights in it");
  std::vector<NamedRecord> tensors;
  for (const ZipArchive::Entry& entry : entries)
    tensors.push_back(
        {std::string(NameOfArray(entry.name)), RecordOfArray({file, archive, entry})});
  return tensors;
}

void WriteAsNpz(const Weights& weights, std::span<const NamedRecord> tensors, const ByteSink& out) {
  ZipWriter archive(out);
  for (const NamedRecord& tensor : tensors) {
    std::string header;
    try {
      header = EncodeNpyHeader(tensor.record.dtype, tensor.record.dims);
    } catch (const Error& error) {
      throw InArray(error, tensor.name);
    }
    archive.Add(tensor.name + std::string(kNpySuffix), [&](const ByteSink& take) {
      take(header);
      ReadInSteps(weights, tensor.record.elements, take);
    });
  }
  archive.Finish();
}

}  // namespace pir::model
