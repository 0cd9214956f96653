// Checks a conversion before any file is written.
#pragma once

#include <filesystem>
#include <vector>

#include "model/draft.h"

namespace pir::model {

/// Reads the draft back, and runs it beside `original`. Gives notes, or throws if the two differ.
std::vector<Diagnostic> CheckDraft(const Model& original, const Draft& draft,
                                   const std::filesystem::path& output);

}  // namespace pir::model
