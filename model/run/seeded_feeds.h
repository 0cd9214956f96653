// Finds seeded feeds on which a model runs.
#pragma once

#include <span>
#include <vector>

#include <absl/functional/function_ref.h>

#include "model/run/session.h"

namespace pir::model {

using TrialRun = absl::FunctionRef<std::vector<NamedTensor>(std::span<const Tensor> inputs)>;

/// What an input is used as says which values suit it. A type seldom says which sizes do, so
/// likely ones are tried until `run` succeeds. If none does, it throws the first error.
Outcome RunOnSeededFeeds(const Session& session, TrialRun run);

}  // namespace pir::model
