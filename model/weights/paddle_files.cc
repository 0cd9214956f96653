#include "model/weights/paddle_files.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "ir/base/dtypes.h"
#include "ir/base/strings.h"
#include "model/files.h"
#include "model/identify.h"
#include "model/source_files.h"
#include "model/weights/bytes.h"
#include "translate/legacy/fields.h"

namespace pir::model {
namespace {

constexpr uint64_t kMaxLodLevels = 64;
constexpr uint64_t kMaxDescriptionBytes = 4096;

// Steps through the records of one file, and checks each against the tensor that it should be.
class RecordReader {
 public:
  RecordReader(const Weights& weights, const std::filesystem::path& path)
      : opened_(OpenSource(weights, path)), file_(*opened_) {}

  void RefuseForeignFile() const {
    if (const auto explanation = ExplainForeign(file_.Read(0, kHeadBytes))) {
      throw Error(std::string(*explanation), {}, file_.path().string());
    }
  }

  bool AtEnd() const { return offset_ == file_.size(); }

  Record Next(const Weight& declared) {
    start_ = offset_;
    name_ = declared.stored_name;
    if (Number(4) != 0) FailAsDamaged();
    const uint64_t levels = Number(8);
    if (levels > kMaxLodLevels) FailAsDamaged();
    for (uint64_t i = 0; i < levels; ++i) Skip(Number(8));
    if (Number(4) != 0) FailAsDamaged();
    const uint64_t length = Number(4);
    if (length > kMaxDescriptionBytes) FailAsDamaged();
    Record record = ParseDescription(Bytes(length));
    if (!Fits(record, declared))
      Fail(DescribeMisfit(name_, record, declared) + "; are these another model's weights?");
    const std::optional<uint64_t> bytes = BytesOf(record.dtype, record.dims);
    if (!bytes) FailAsDamaged();
    record.elements = {file_.path(), offset_, *bytes};
    record.header_size = offset_ - start_;
    record.has_lod = levels > 0;
    Skip(*bytes);
    return record;
  }

  void Finish(size_t count) {
    start_ = offset_;
    if (AtEnd()) return;
    Fail(fmt::format(
        "{} bytes follow the {} that the program has; are these another model's weights?",
        file_.size() - offset_, Count(count, "tensor")));
  }

  [[noreturn]] void Fail(std::string message) const {
    throw Error(std::move(message), Location::Byte(start_), file_.path().string());
  }

  static std::string Count(size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
  }

 private:
  [[noreturn]] void FailAsDamaged() const {
    Fail(fmt::format("no tensor starts where {} should; the file is damaged, or holds no weights",
                     Quote(name_)));
  }

  void Skip(uint64_t count) {
    if (count > file_.size() - offset_) {
      Fail(fmt::format("the file is truncated: it ends at byte {}, inside {}", file_.size(),
                       Quote(name_)));
    }
    offset_ += count;
  }

  // One read usually brings a whole header.
  std::string_view Bytes(size_t count) {
    const uint64_t first = offset_;
    Skip(count);
    if (offset_ > window_start_ + window_.size()) {
      window_start_ = first;
      window_ = file_.Read(first, std::max<size_t>(count, 256));
      if (window_.size() < count) Fail("the file shrank while it was read");
    }
    return std::string_view(window_).substr(first - window_start_, count);
  }

  uint64_t Number(size_t width) { return ReadLittleEndian(Bytes(width)); }

  Record ParseDescription(std::string_view message) const {
    Record stored;
    try {
      legacy::Fields fields(message);
      while (const uint32_t tag = fields.Next()) {
        if (tag == legacy::Varint(1)) {
          stored.dtype = DataTypeOfCode(fields.Integer()).value_or(DataType::kUndefined);
        } else if (tag == legacy::Varint(2) || tag == legacy::Sized(2)) {
          fields.Integers([&](int64_t size) { stored.dims.push_back(size); });
        } else {
          fields.Skip();
        }
      }
    } catch (const legacy::WireFault&) {
      FailAsDamaged();
    }
    if (ByteSize(stored.dtype) == 0) FailAsDamaged();
    return stored;
  }

  std::shared_ptr<const InputFile> opened_;
  const InputFile& file_;
  uint64_t offset_ = 0;
  uint64_t start_ = 0;
  std::string_view name_;
  uint64_t window_start_ = 0;
  std::string window_;
};

// The number of a protobuf field that holds an integer, and the integer.
void AppendVarintField(std::string& bytes, int field, uint64_t number) {
  bytes += static_cast<char>(field << 3);
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  bytes += static_cast<char>(number);
}

}  // namespace

std::vector<Record> LocateInPaddleFiles(const Weights& weights) {
  std::vector<Record> records;
  std::error_code error;
  if (std::filesystem::is_directory(weights.source, error)) {
    for (const Weight& tensor : weights.tensors) {
      RecordReader reader(weights, FileOfWeight(weights.source, tensor.stored_name));
      reader.RefuseForeignFile();
      records.push_back(reader.Next(tensor));
      reader.Finish(1);
    }
    return records;
  }
  RecordReader reader(weights, weights.source);
  if (!weights.tensors.empty()) reader.RefuseForeignFile();
  for (const Weight& tensor : weights.tensors) {
    if (reader.AtEnd()) {
      reader.Fail(fmt::format(
          "the file holds {}, but the program has {}; it is truncated, or another model's",
          RecordReader::Count(records.size(), "tensor"), weights.tensors.size()));
    }
    records.push_back(reader.Next(tensor));
  }
  reader.Finish(records.size());
  return records;
}

std::string RecordHeader(DataType dtype, std::span<const int64_t> dims) {
  const std::optional<int32_t> code = CodeOfDataType(dtype);
  if (!code) throw Error(fmt::format("a .pdiparams cannot hold a tensor of {}", Name(dtype)));
  std::string description;
  AppendVarintField(description, 1, *code);
  for (const int64_t size : dims) AppendVarintField(description, 2, size);
  std::string bytes;
  AppendLittleEndian(bytes, 0, 4);  // The version of the record.
  AppendLittleEndian(bytes, 0, 8);  // The levels of sequence offsets.
  AppendLittleEndian(bytes, 0, 4);  // The version of the tensor.
  AppendLittleEndian(bytes, description.size(), 4);
  return bytes + description;
}

}  // namespace pir::model
