#include "model/weights/named_files.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "ir/base/strings.h"
#include "model/npy.h"
#include "model/source_files.h"
#include "model/weights/npz_weights.h"
#include "model/weights/safetensors.h"

namespace pir::model {
namespace {

// Another model's weights would otherwise give hundreds of lines of each kind.
constexpr size_t kMostFaultsOfAKind = 10;

void AddFaults(std::span<const std::string> messages, std::string_view kind,
               std::vector<Diagnostic>& faults) {
  for (const std::string& message : messages.first(std::min(messages.size(), kMostFaultsOfAKind)))
    faults.push_back({.message = message});
  if (messages.size() > kMostFaultsOfAKind) {
    faults.push_back({.message = fmt::format("in all, {} tensors are {}; are these another model's "
                                             "weights?",
                                             messages.size(), kind)});
  }
}

// The shapes that `Fits` allows for a quantiser's scales are a mistake in any other vector.
bool HasShapeOfScales(const Record& record, const Weight& declared) {
  const bool is_dropout_state = declared.dtype == DataType::kUInt8;
  if (declared.dims.size() != 1 || is_dropout_state) return false;
  return record.dims.size() == 2 || (record.elements.size == 0 && declared.dims[0] > 0);
}

}  // namespace

std::vector<Record> LocateByName(const Weights& weights, WeightsForm form) try {
  const std::shared_ptr<const InputFile> file = OpenSource(weights, weights.source);
  std::map<std::string, Record> unclaimed;
  for (auto& [name, record] : form == WeightsForm::kNpz ? ListNpz(file) : ListSafetensors(*file)) {
    if (!unclaimed.emplace(name, std::move(record)).second)
      throw Error(fmt::format("the file holds {} twice", Quote(name)));
  }
  const bool may_have_scales = !weights.files || weights.files->may_have_scales();
  std::vector<Record> records;
  std::vector<std::string> missing;
  std::vector<std::string> misfits;
  for (const Weight& declared : weights.tensors) {
    const auto found = unclaimed.find(declared.stored_name);
    if (found == unclaimed.end()) {
      missing.push_back(fmt::format("{} is missing; the program has it as {}",
                                    Quote(declared.stored_name),
                                    TypeText(declared.dtype, declared.dims)));
      continue;
    }
    Record& record = records.emplace_back(std::move(found->second));
    unclaimed.erase(found);
    if (record.dtype == NumpyDtype(declared.dtype)) record.dtype = declared.dtype;
    if (!Fits(record, declared) || (!may_have_scales && HasShapeOfScales(record, declared)))
      misfits.push_back(DescribeMisfit(declared.stored_name, record, declared));
  }
  std::vector<std::string> surplus;
  for (const auto& entry : unclaimed) {
    surplus.push_back(
        fmt::format("{} is surplus; the program has no weight of that name", Quote(entry.first)));
  }
  std::vector<Diagnostic> faults;
  AddFaults(missing, "missing", faults);
  AddFaults(surplus, "surplus", faults);
  AddFaults(misfits, "of another type", faults);
  if (!faults.empty()) throw Error(std::move(faults));
  return records;
} catch (const Error& error) {
  throw error.InFile(weights.source.string());
}

}  // namespace pir::model
