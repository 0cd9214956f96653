// Which releases of Paddle can run a model.
#pragma once

#include <vector>

#include <pirkit/model/inspect.h>

namespace pir::model {

/// For each release that was published, oldest first. The model may hold unknown ops.
std::vector<Support> FindSupport(const Model& model, const Definitions& definitions);

}  // namespace pir::model
