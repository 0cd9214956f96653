#include "model/weights.h"

#include <algorithm>
#include <string>
#include <utility>

#include "model/origin.h"
#include "model/source_files.h"
#include "model/weights/named_files.h"
#include "model/weights/paddle_files.h"
#include "model/weights/weight_reader.h"

namespace pir::model {
namespace {

// Of several with one name, it keeps the first.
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

uint64_t TotalSize(std::span<const Extent> extents) {
  uint64_t total = 0;
  for (const Extent& extent : extents) total += extent.size;
  return total;
}

bool Follows(const Extent& first, const Extent& second) {
  return !first.open && !second.open && first.offset + first.size == second.offset &&
         first.file == second.file;
}

// Returns the bytes that it copied. The kernel spares a trip through memory where it can, and a
// failure shows again, with its true cause, in the plain read and write.
uint64_t CopySome(const InputFile& in, uint64_t offset, uint64_t size, OutputFile& out) {
  const uint64_t copied = out.CopySome(in.file(), offset, std::min<uint64_t>(size, 32 << 20));
  if (copied > 0) return copied;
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

std::vector<Weight> DeclaredWeights(const Model& model) {
  const auto is_cut = [](const Edit& edit) { return !edit.outputs.empty(); };
  std::vector<Weight> declared = ExpectedWeights(model.program);
  if (!HasOwnFile(model) || std::ranges::any_of(model.origin->edits, is_cut) ||
      !model.weights.in_memory.empty())
    return declared;
  for (const Weight& weight : model.weights.tensors) {
    if (!weight.name.empty()) declared.push_back(weight);
  }
  SortByName(declared);
  return declared;
}

bool HasWeights(const Weights& weights) {
  return !weights.source.empty() || !weights.in_memory.empty();
}

WeightsForm FormOfSource(const Weights& weights) {
  std::error_code error;
  if (std::filesystem::is_directory(weights.source, error)) return WeightsForm::kPaddle;
  return IdentifyWeights(OpenSource(weights, weights.source)->Read(0, kHeadBytes));
}

std::vector<Record> LocateWeights(const Weights& weights) {
  const WeightsForm form = FormOfSource(weights);
  return form == WeightsForm::kPaddle ? LocateInPaddleFiles(weights) : LocateByName(weights, form);
}

std::map<std::string_view, size_t> PositionsByName(const Weights& weights) {
  std::map<std::string_view, size_t> positions;
  for (size_t i = 0; i < weights.tensors.size(); ++i) {
    // A parameter may have been given the name of a tensor that the program never used.
    const Weight& tensor = weights.tensors[i];
    const auto [entry, is_new] = positions.try_emplace(tensor.name, i);
    if (!is_new && tensor.name != tensor.stored_name) entry->second = i;
  }
  return positions;
}

std::vector<Extent> PlanWeights(const Weights& weights, const std::vector<Weight>& wanted) {
  const WeightReader reader(weights);
  std::vector<Extent> plan;
  for (const Weight& weight : wanted) {
    const Record& record = reader.At(weight.name);
    if (weights.in_memory.contains(weight.name) && !Fits(record, weight))
      throw Error(DescribeMisfit(weight.name, record, weight));
    if (record.header_size == 0) plan.push_back(ExtentOf(RecordHeader(record.dtype, record.dims)));
    Extent extent = record.elements;
    extent.offset -= record.header_size;
    extent.size += record.header_size;
    if (!plan.empty() && Follows(plan.back(), extent)) {
      plan.back().size += extent.size;
    } else {
      plan.push_back(std::move(extent));
    }
  }
  return plan;
}

void CopyExtents(const Weights& weights, std::span<const Extent> extents, OutputFile& out,
                 const Progress& progress) {
  const uint64_t total = TotalSize(extents);
  uint64_t done = 0;
  const auto advance = [&](uint64_t count) {
    done += count;
    if (progress) progress(done, total);
  };
  std::shared_ptr<const InputFile> in;
  for (const Extent& extent : extents) {
    if (extent.open) {
      ReadInSteps(weights, extent, [&](std::string_view bytes) {
        out.Write(bytes);
        advance(bytes.size());
      });
      continue;
    }
    if (!in || in->path() != extent.file) in = OpenSource(weights, extent.file);
    for (uint64_t copied = 0; copied < extent.size;) {
      const uint64_t count = CopySome(*in, extent.offset + copied, extent.size - copied, out);
      copied += count;
      advance(count);
    }
    RefuseChanged(*in);
  }
}

bool HoldsExtents(const std::filesystem::path& file, const Weights& weights,
                  std::span<const Extent> extents) {
  const InputFile present(file);
  if (present.size() != TotalSize(extents)) return false;
  uint64_t offset = 0;
  for (const Extent& extent : extents) {
    const bool is_itself = !extent.open && extent.offset == offset &&
                           OpenSource(weights, extent.file)->stamp() == present.stamp();
    const std::unique_ptr<Stream> in = Open(weights, extent);
    for (uint64_t done = 0; done < extent.size && !is_itself; done += kStepBytes) {
      const auto step = static_cast<size_t>(std::min(kStepBytes, extent.size - done));
      if (in->Read(step) != present.Read(offset + done, step)) return false;
    }
    offset += extent.size;
  }
  return true;
}

}  // namespace pir::model

uint64_t pir::CheckWeights(const Model& model) {
  if (model.weights.source.empty()) return 0;
  uint64_t bytes = 0;
  for (const model::Record& record : model::LocateWeights(model.weights))
    bytes += record.header_size + record.elements.size;
  return bytes;
}
