// What `pirkit weights` needs to know before it loads a model.
#pragma once

#include <filesystem>

#include "model/identify.h"

namespace pir::model {

/// The form that the extension of `path` names. Throws `Error` unless weights are exported so.
WeightsForm ExportForm(const std::filesystem::path& path);

}  // namespace pir::model
