#include "model/weights/record.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ir/base/strings.h"
#include "model/source_files.h"
#include "semantics/tensor/memory.h"

namespace pir::model {
namespace {

class FileStream : public Stream {
 public:
  FileStream(const Weights& weights, const Extent& extent)
      : file_(OpenSource(weights, extent.file)),
        offset_(extent.offset),
        end_(extent.offset + extent.size) {}

  std::string Read(size_t count) override {
    std::string bytes = file_->Read(offset_, count);
    offset_ += count;
    if (offset_ == end_) RefuseChanged(*file_);
    if (bytes.size() < count)
      throw Error("the file shrank while it was read", {}, file_->path().string());
    return bytes;
  }

 private:
  std::shared_ptr<const InputFile> file_;
  uint64_t offset_;
  uint64_t end_;
};

class MemoryStream : public Stream {
 public:
  explicit MemoryStream(std::shared_ptr<const void> bytes) : bytes_(std::move(bytes)) {}

  std::string Read(size_t count) override {
    return {static_cast<const char*>(bytes_.get()) + std::exchange(done_, done_ + count), count};
  }

 private:
  std::shared_ptr<const void> bytes_;
  size_t done_ = 0;
};

Extent ExtentInMemory(const std::shared_ptr<const void>& bytes, uint64_t size) {
  return {
      .file = {}, .size = size, .open = [bytes] { return std::make_unique<MemoryStream>(bytes); }};
}

}  // namespace

Extent ExtentOf(std::string bytes) {
  const auto owner = std::make_shared<const std::string>(std::move(bytes));
  return ExtentInMemory(std::shared_ptr<const void>(owner, owner->data()), owner->size());
}

Record RecordOf(const Tensor& tensor) {
  return {tensor.dtype(), tensor.shape(), ExtentInMemory(tensor.elements(), tensor.bytes().size())};
}

std::unique_ptr<Stream> Open(const Weights& weights, const Extent& extent) {
  if (extent.open) return extent.open();
  return std::make_unique<FileStream>(weights, extent);
}

void ReadInSteps(const Weights& weights, const Extent& extent, const ByteSink& take) {
  const std::unique_ptr<Stream> stream = Open(weights, extent);
  for (uint64_t done = 0; done < extent.size; done += kStepBytes)
    take(stream->Read(static_cast<size_t>(std::min(kStepBytes, extent.size - done))));
}

Tensor ReadTensor(const Weights& weights, const Record& record) {
  const std::shared_ptr<std::byte> elements = semantics::Memory().Allocate(record.elements.size);
  std::byte* next = elements.get();
  ReadInSteps(weights, record.elements, [&](std::string_view bytes) {
    std::memcpy(next, bytes.data(), bytes.size());
    next += bytes.size();
  });
  return {record.dtype, record.dims, elements};
}

std::string TypeText(DataType dtype, std::span<const int64_t> dims) {
  return fmt::format("{}[{}]", Name(dtype), fmt::join(dims, ","));
}

std::optional<uint64_t> BytesOf(DataType dtype, std::span<const int64_t> dims) {
  auto bytes = static_cast<int64_t>(ByteSize(dtype));
  for (const int64_t size : dims) {
    if (size < 0 || __builtin_mul_overflow(bytes, size, &bytes)) return std::nullopt;
  }
  return bytes;
}

bool Fits(const Record& record, const Weight& declared) {
  const bool is_quantised = record.dtype == DataType::kInt8 && declared.dtype == DataType::kFloat32;
  if (record.dtype != declared.dtype && !is_quantised) return false;
  // A quantiser saves a scale that it never measured without elements.
  if (declared.dims.size() == 1 && record.dims == std::vector<int64_t>{0}) return true;
  // It saves the scales of a layer's channels as a row.
  if (declared.dims.size() == 1 && record.dims == std::vector<int64_t>{1, declared.dims[0]})
    return true;
  // Older releases had no rank 0, and an RNN's dropout state is saved empty whatever it declares.
  if (declared.dims.empty() || record.dims.empty()) {
    const std::vector<int64_t>& other = declared.dims.empty() ? record.dims : declared.dims;
    return other.empty() || (other.size() == 1 && other[0] <= 1);
  }
  return std::ranges::equal(record.dims, declared.dims, [](int64_t size, int64_t wanted) {
    return size == wanted || wanted < 0;
  });
}

std::string DescribeMisfit(std::string_view name, const Record& record, const Weight& declared) {
  return fmt::format("{} is {} in the program, but {} here", Quote(name),
                     TypeText(declared.dtype, declared.dims), TypeText(record.dtype, record.dims));
}

}  // namespace pir::model
