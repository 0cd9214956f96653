#include "model/stored_types.h"

#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "model/weights.h"
#include "transform/loaders/loaders.h"

namespace pir::model {

std::optional<Program> WithStoredDtypes(const Model& model) {
  if (model.weights.source.empty()) return std::nullopt;
  const std::vector<DataType> dtypes = StoredDtypes(model.weights);
  absl::flat_hash_map<std::string_view, DataType> differing;
  for (size_t i = 0; i < dtypes.size(); ++i) {
    const Weight& tensor = model.weights.tensors[i];
    if (dtypes[i] != tensor.dtype) differing[tensor.name] = dtypes[i];
  }
  if (differing.empty()) return std::nullopt;
  Program copy = model.program.Clone();
  transform::DeclareAsStored(copy, differing);
  return copy;
}

}  // namespace pir::model
