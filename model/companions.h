// The files that go along with a saved model.
#pragma once

#include <filesystem>
#include <vector>

#include <pirkit/model/model.h>

#include "model/draft.h"
#include "model/output_set.h"

namespace pir::model {

/// If the model was loaded as a folder, copies its other files to that of `program`.
void CopyCompanions(const Model& model, const std::filesystem::path& program, bool force,
                    OutputSet& outputs, std::vector<Diagnostic>& notes);

/// Gives the `.pdiparams.info` of `weights` the draft's names, or warns that it lacks them. Only a
/// `.pdmodel` gets a new one, since no loader of JSON reads it.
void WriteInfo(const Draft& draft, Format format, const std::filesystem::path& weights,
               OutputSet& outputs, std::vector<Diagnostic>& notes);

}  // namespace pir::model
