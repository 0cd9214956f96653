// Saving a `.pdmodel` as a `.pdmodel`. PIR has no place for much that such a file holds, so the
// model's edits are made again on the file's own messages.
#pragma once

#include <optional>
#include <vector>

#include <pirkit/model/model.h>

#include "model/encode.h"

namespace pir::model {

struct KeptLegacy {
  Encoding encoding;
  /// The model's weights, under the names that they have in these bytes.
  Weights weights;
};

enum class UnusedWeights : uint8_t { kKeep, kDrop };

/// None unless the model was loaded from a `.pdmodel`, and has changed only by renaming, cutting
/// and fixing shapes. `warnings` then says what an export of its PIR loses.
std::optional<KeptLegacy> KeepLegacy(const Model& model, UnusedWeights unused,
                                     std::vector<Diagnostic>& warnings);

}  // namespace pir::model
