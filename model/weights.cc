#include "model/weights.h"

#include <unistd.h>

#include <algorithm>
#include <string>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include "ir/base/strings.h"
#include "model/files.h"
#include "model/identify.h"
#include "model/source_files.h"
#include "translate/legacy/fields.h"

namespace pir::model {
namespace {

constexpr uint64_t kMaxLodLevels = 64;
constexpr uint64_t kMaxDescriptionBytes = 4096;

void SortByName(std::vector<Weight>& tensors) {
  std::ranges::stable_sort(tensors, {}, &Weight::name);
  const auto repeats = std::ranges::unique(tensors, {}, &Weight::name);
  tensors.erase(repeats.begin(), repeats.end());
}

bool IsInWeights(const legacy::Var& var) {
  using enum legacy::VarKind;
  return var.persistable && var.kind != kFeedHolder && var.kind != kFetchHolder &&
         var.kind != kReader && var.kind != kRaw;
}

std::string Describe(const Weight& tensor) {
  std::string dims;
  for (const int64_t size : tensor.dims) dims += fmt::format("{}{}", dims.empty() ? "" : ",", size);
  return fmt::format("{}[{}]", Name(tensor.dtype), dims);
}

bool Fits(const Weight& stored, const Weight& declared) {
  const bool is_quantised = stored.dtype == DataType::kInt8 && declared.dtype == DataType::kFloat32;
  if (stored.dtype != declared.dtype && !is_quantised) return false;
  // A quantiser saves a scale that it never measured without elements.
  if (declared.dims.size() == 1 && stored.dims == std::vector<int64_t>{0}) return true;
  // It saves the scales of a layer's channels as a row.
  if (declared.dims.size() == 1 && stored.dims == std::vector<int64_t>{1, declared.dims[0]})
    return true;
  // Older releases had no rank 0, and an RNN's dropout state is saved empty whatever it declares.
  if (declared.dims.empty() || stored.dims.empty()) {
    const std::vector<int64_t>& other = declared.dims.empty() ? stored.dims : declared.dims;
    return other.empty() || (other.size() == 1 && other[0] <= 1);
  }
  return std::ranges::equal(stored.dims, declared.dims, [](int64_t size, int64_t wanted) {
    return size == wanted || wanted < 0;
  });
}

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
    const Weight stored = ParseDescription(Bytes(length));
    if (!Fits(stored, declared)) {
      Fail(fmt::format("{} is {} in the program, but {} here; are these another model's weights?",
                       Quote(name_), Describe(declared), Describe(stored)));
    }
    uint64_t bytes = ByteSize(stored.dtype);
    for (const int64_t size : stored.dims) {
      if (size < 0 || __builtin_mul_overflow(bytes, size, &bytes)) FailAsDamaged();
    }
    Skip(bytes);
    return {{file_.path(), start_, offset_ - start_}, stored.dtype, stored.dims, offset_ - bytes};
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

  uint64_t Number(size_t width) {
    const std::string_view bytes = Bytes(width);
    uint64_t number = 0;
    for (size_t i = 0; i < width; ++i)
      number |= uint64_t{static_cast<uint8_t>(bytes[i])} << (8 * i);
    return number;
  }

  Weight ParseDescription(std::string_view message) const {
    Weight stored;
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

uint64_t TotalSize(std::span<const Extent> extents) {
  uint64_t total = 0;
  for (const Extent& extent : extents) total += extent.size;
  return total;
}

// Returns the bytes that it copied. The kernel spares a trip through memory where it can, and a
// failure shows again, with its true cause, in the plain read and write.
uint64_t CopySome(const InputFile& in, uint64_t offset, uint64_t size, OutputFile& out) {
#ifdef __linux__
  auto position = static_cast<off64_t>(offset);
  const ssize_t copied = copy_file_range(in.descriptor(), &position, out.descriptor(), nullptr,
                                         std::min<uint64_t>(size, 32 << 20), 0);
  if (copied > 0) return static_cast<uint64_t>(copied);
#endif
  const std::string bytes = in.Read(offset, std::min<uint64_t>(size, 256 << 10));
  if (bytes.empty()) throw Error("the file shrank while it was read", {}, in.path().string());
  out.Write(bytes);
  return bytes.size();
}

}  // namespace

std::vector<Weight> ExpectedWeights(const Program& program) {
  std::vector<Weight> tensors;
  program.block()->Walk([&](const Operation& op) {
    if (!IsStored(op) || !op.given_name()) return;
    const std::string name(*op.given_name());
    const Type type = op.result(0).type();
    tensors.push_back({name, name, type.dtype(), {type.dims().begin(), type.dims().end()}});
  });
  SortByName(tensors);
  return tensors;
}

std::vector<Weight> ExpectedWeights(const legacy::Program& program) {
  std::vector<Weight> tensors;
  for (const legacy::Block& block : program.blocks) {
    for (const legacy::Var& var : block.vars()) {
      if (!IsInWeights(var)) continue;
      const std::string name(var.name.str());
      tensors.push_back({name, name, var.dtype, {var.dims.begin(), var.dims.end()}});
    }
  }
  SortByName(tensors);
  return tensors;
}

std::vector<Record> LocateWeights(const Weights& weights) {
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

std::vector<DataType> StoredDtypes(const Weights& weights) {
  std::vector<DataType> dtypes;
  for (const Record& record : LocateWeights(weights)) dtypes.push_back(record.dtype);
  return dtypes;
}

std::vector<size_t> MatchWeights(const Weights& weights, const std::vector<Weight>& wanted) {
  absl::flat_hash_map<std::string_view, size_t> positions;
  for (size_t i = 0; i < weights.tensors.size(); ++i) {
    // A parameter may have been given the name of a tensor that the program never used.
    const Weight& tensor = weights.tensors[i];
    const auto [entry, is_new] = positions.try_emplace(tensor.name, i);
    if (!is_new && tensor.name != tensor.stored_name) entry->second = i;
  }
  std::vector<size_t> matches;
  for (const Weight& tensor : wanted) {
    const auto position = positions.find(tensor.name);
    if (position == positions.end()) {
      throw Error(fmt::format("the weights hold nothing for the parameter {}", Quote(tensor.name)),
                  {}, weights.source.string());
    }
    matches.push_back(position->second);
  }
  return matches;
}

std::vector<Extent> PlanWeights(const Weights& weights, const std::vector<Weight>& wanted) {
  const std::vector<Record> records = LocateWeights(weights);
  std::vector<Extent> plan;
  for (const size_t position : MatchWeights(weights, wanted)) {
    const Extent& record = records[position];
    if (!plan.empty() && plan.back().offset + plan.back().size == record.offset &&
        plan.back().file == record.file) {
      plan.back().size += record.size;
    } else {
      plan.push_back(record);
    }
  }
  return plan;
}

void CopyExtents(const Weights& weights, std::span<const Extent> extents, OutputFile& out,
                 const Progress& progress) {
  const uint64_t total = TotalSize(extents);
  uint64_t done = 0;
  std::shared_ptr<const InputFile> in;
  for (const Extent& extent : extents) {
    if (!in || in->path() != extent.file) in = OpenSource(weights, extent.file);
    for (uint64_t copied = 0; copied < extent.size;) {
      const uint64_t count = CopySome(*in, extent.offset + copied, extent.size - copied, out);
      copied += count;
      done += count;
      if (progress) progress(done, total);
    }
    RefuseChanged(*in);
  }
}

bool HoldsExtents(const std::filesystem::path& file, const Weights& weights,
                  std::span<const Extent> extents) {
  constexpr uint64_t kStep = 256 << 10;
  const InputFile present(file);
  if (present.size() != TotalSize(extents)) return false;
  uint64_t offset = 0;
  for (const Extent& extent : extents) {
    const std::shared_ptr<const InputFile> in = OpenSource(weights, extent.file);
    const bool is_itself = in->stamp() == present.stamp() && extent.offset == offset;
    for (uint64_t done = 0; done < extent.size && !is_itself; done += kStep) {
      const size_t step = std::min(kStep, extent.size - done);
      if (in->Read(extent.offset + done, step) != present.Read(offset + done, step)) return false;
    }
    offset += extent.size;
  }
  return true;
}

}  // namespace pir::model

uint64_t pir::CheckWeights(const Model& model) {
  if (model.weights.source.empty()) return 0;
  uint64_t bytes = 0;
  for (const model::Extent& record : model::LocateWeights(model.weights)) bytes += record.size;
  return bytes;
}
