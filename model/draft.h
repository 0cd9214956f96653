// A model as it will be written: the bytes of its program, and the weights for those.
#pragma once

#include <optional>
#include <vector>

#include <pirkit/model/model.h>

#include "model/encode.h"
#include "model/weights.h"

namespace pir::model {

struct Draft {
  Encoding encoding;
  /// The model's weights, under the names that they have in the encoding.
  Weights weights;
  /// What makes the new weights file. Empty if the model has no weights.
  std::vector<Extent> plan = {};
  /// Whether the bytes are the model's own `.pdmodel`, so that its translation does not show.
  bool is_kept = false;
  /// Whether the model was translated anew, so that the remedies of its loading do not show.
  bool is_translated_anew = false;
};

/// Declares a weight that no op reads.
void AddParameter(Program& program, const Weight& weight);

Draft MakeDraft(const Model& model, Format format, const SaveOptions& options);

/// A `.pdmodel` may declare weights that no op reads, which its PIR lacks. This draft has those
/// that the model has in the other format, so that the two can share a file. None if there are
/// none.
std::optional<Draft> MakeDraftForSharing(const Model& model, Format format,
                                         const SaveOptions& options);

}  // namespace pir::model
