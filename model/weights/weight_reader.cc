#include "model/weights/weight_reader.h"

#include <utility>

#include <fmt/format.h>

#include "ir/base/strings.h"
#include "model/weights.h"

namespace pir::model {

WeightReader::WeightReader(Weights weights) : weights_(std::move(weights)) {
  if (!weights_.source.empty()) {
    std::vector<Record> records = LocateWeights(weights_);
    for (const auto& [name, position] : PositionsByName(weights_))
      records_.emplace(name, std::move(records[position]));
  }
  for (const auto& [name, tensor] : weights_.in_memory) records_[name] = RecordOf(tensor);
}

const Record* WeightReader::Find(std::string_view name) const {
  const auto found = records_.find(name);
  return found == records_.end() ? nullptr : &found->second;
}

const Record& WeightReader::At(std::string_view name) const {
  if (const Record* const record = Find(name)) return *record;
  throw Error(fmt::format("the weights hold nothing for the parameter {}", Quote(name)), {},
              weights_.source.string());
}

Tensor WeightReader::Read(std::string_view name) const { return ReadTensor(weights_, At(name)); }

}  // namespace pir::model
