#include "model/weights/safetensors.h"

#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/format.h>
#include <simdjson.h>

#include "ir/base/json_writer.h"
#include "ir/base/strings.h"

namespace pir::model {
namespace {

constexpr size_t kHeaderSizeBytes = 8;
constexpr uint64_t kMostSafetensorsHeaderBytes = 100'000'000;  // The format's own limit.
constexpr std::string_view kMetadataKey = "__metadata__";

struct SafetensorsDtype {
  std::string_view code;
  DataType dtype;
};

constexpr SafetensorsDtype kSafetensorsDtypes[] = {
    {"BOOL", DataType::kBool},
    {"U8", DataType::kUInt8},
    {"I8", DataType::kInt8},
    {"U16", DataType::kUInt16},
    {"I16", DataType::kInt16},
    {"U32", DataType::kUInt32},
    {"I32", DataType::kInt32},
    {"U64", DataType::kUInt64},
    {"I64", DataType::kInt64},
    {"F8_E4M3", DataType::kFloat8E4M3FN},
    {"F8_E5M2", DataType::kFloat8E5M2},
    {"F16", DataType::kFloat16},
    {"BF16", DataType::kBFloat16},
    {"F32", DataType::kFloat32},
    {"F64", DataType::kFloat64},
    {"C64", DataType::kComplex64},
};

// Reads the header's entry for one tensor.
class EntryParser {
 public:
  EntryParser(std::string_view name, simdjson::dom::element entry) : name_(name), entry_(entry) {}

  // The offsets count from `start`.
  Record Parse(const InputFile& file, uint64_t start) const {
    Record record{Dtype(), Numbers("shape")};
    const std::vector<int64_t> offsets = Numbers("data_offsets");
    if (offsets.size() != 2 || offsets[0] > offsets[1]) Refuse("data_offsets");
    const auto first = static_cast<uint64_t>(offsets[0]);
    const auto size = static_cast<uint64_t>(offsets[1] - offsets[0]);
    if (BytesOf(record.dtype, record.dims) != size) {
      throw Error(fmt::format("the header is damaged: it gives {} bytes to {}, which is {}", size,
                              Quote(name_), TypeText(record.dtype, record.dims)));
    }
    if (first + size > file.size() - start) {
      throw Error(fmt::format("the file is truncated: it ends at byte {}, before the end of {}",
                              file.size(), Quote(name_)));
    }
    record.elements = {file.path(), start + first, size};
    return record;
  }

 private:
  [[noreturn]] void Refuse(std::string_view key) const {
    throw Error(fmt::format("the header is damaged: {} has no valid {}", Quote(name_), key));
  }

  DataType Dtype() const {
    std::string_view code;
    if (entry_["dtype"].get(code) != simdjson::SUCCESS) Refuse("dtype");
    const auto* const found = std::ranges::find(kSafetensorsDtypes, code, &SafetensorsDtype::code);
    if (found == std::end(kSafetensorsDtypes)) {
      throw Error(
          fmt::format("{} has the dtype {}, which no weight can have", Quote(name_), Quote(code)));
    }
    return found->dtype;
  }

  std::vector<int64_t> Numbers(std::string_view key) const {
    simdjson::dom::array items;
    if (entry_[key].get(items) != simdjson::SUCCESS) Refuse(key);
    std::vector<int64_t> numbers;
    for (const simdjson::dom::element item : items) {
      if (item.get(numbers.emplace_back()) != simdjson::SUCCESS || numbers.back() < 0) Refuse(key);
    }
    return numbers;
  }

  std::string_view name_;
  simdjson::dom::element entry_;
};

void RefuseOverlaps(std::vector<NamedRecord>& tensors) {
  std::ranges::stable_sort(tensors, {},
                           [](const NamedRecord& tensor) { return tensor.record.elements.offset; });
  uint64_t end = 0;
  std::string_view earlier;
  for (const auto& [name, record] : tensors) {
    if (record.elements.size == 0) continue;
    if (record.elements.offset < end)
      throw Error(
          fmt::format("the header is damaged: {} overlaps {}", Quote(name), Quote(earlier)));
    end = record.elements.offset + record.elements.size;
    earlier = name;
  }
}

std::string_view CodeToWrite(const NamedRecord& tensor) {
  const DataType dtype = tensor.record.dtype;
  const auto* const found = std::ranges::find(kSafetensorsDtypes, dtype, &SafetensorsDtype::dtype);
  if (found != std::end(kSafetensorsDtypes)) return found->code;
  throw Error(fmt::format("{} is {}, which a .safetensors file cannot hold; write a .npz",
                          Quote(tensor.name), Name(dtype)));
}

}  // namespace

std::vector<NamedRecord> ListSafetensors(const InputFile& file) {
  const uint64_t size = ReadLittleEndian(file.Read(0, kHeaderSizeBytes));
  if (size > kMostSafetensorsHeaderBytes)
    throw Error(fmt::format("the header is damaged: it is said to have {} bytes", size));
  const std::string header = file.Read(kHeaderSizeBytes, static_cast<size_t>(size));
  if (header.size() < size) throw Error("the file is truncated: it ends inside its header");
  simdjson::dom::parser parser;
  simdjson::dom::object entries;
  // Some writers pad the header with zeros.
  const simdjson::padded_string json(header.data(), header.find_last_not_of('\0') + 1);
  if (parser.parse(json).get(entries) != simdjson::SUCCESS)
    throw Error("the header is damaged: it is no JSON object");
  std::vector<NamedRecord> tensors;
  for (const auto [name, entry] : entries) {
    if (name == kMetadataKey) continue;
    tensors.push_back(
        {std::string(name), EntryParser(name, entry).Parse(file, kHeaderSizeBytes + size)});
  }
  RefuseOverlaps(tensors);
  return tensors;
}

void WriteAsSafetensors(const Weights& weights, std::span<const NamedRecord> tensors,
                        const ByteSink& out) {
  // The format allows no gaps. With the widest elements first, all are aligned without any.
  std::vector<NamedRecord> ordered(tensors.begin(), tensors.end());
  std::ranges::stable_sort(ordered, std::greater(),
                           [](const NamedRecord& tensor) { return ByteSize(tensor.record.dtype); });
  JsonWriter json;
  json.BeginObject();
  uint64_t end = 0;
  for (const NamedRecord& tensor : ordered) {
    if (tensor.name == kMetadataKey) {
      throw Error(fmt::format("a .safetensors file cannot hold the name {}; write a .npz",
                              Quote(tensor.name)));
    }
    const uint64_t offsets[] = {end, end + tensor.record.elements.size};
    json.Key(tensor.name).BeginObject().Field("dtype", CodeToWrite(tensor));
    json.ArrayField("shape", tensor.record.dims).ArrayField("data_offsets", offsets).EndObject();
    end = offsets[1];
  }
  std::string header = json.EndObject().str();
  while (header.size() % kHeaderSizeBytes != 0) header += ' ';
  if (header.size() > kMostSafetensorsHeaderBytes)
    throw Error("a .safetensors file cannot list so many weights; write a .npz");
  std::string size;
  AppendLittleEndian(size, header.size(), kHeaderSizeBytes);
  out(size + header);
  for (const NamedRecord& tensor : ordered) ReadInSteps(weights, tensor.record.elements, out);
}

}  // namespace pir::model
