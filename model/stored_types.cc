#include "model/stored_types.h"

#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "model/weights.h"
#include "model/weights/weight_reader.h"
#include "transform/loaders/loaders.h"

namespace pir::model {

std::optional<Program> WithStoredDtypes(const Model& model) {
  if (!HasWeights(model.weights)) return std::nullopt;
  const WeightReader reader(model.weights);
  const std::vector<Weight> declared = ExpectedWeights(model.program);
  absl::flat_hash_map<std::string_view, DataType> differing;
  for (const Weight& tensor : declared) {
    const Record* const record = reader.Find(tensor.name);
    if (record != nullptr && record->dtype != tensor.dtype && Fits(*record, tensor))
      differing[tensor.name] = record->dtype;
  }
  if (differing.empty()) return std::nullopt;
  Program copy = model.program.Clone();
  transform::DeclareAsStored(copy, differing);
  return copy;
}

}  // namespace pir::model
