// Where does an implementation get a model wrong?
#pragma once

#include <filesystem>
#include <span>

#include <pirkit/model/check.h>

#include "conformance/protocol/implementation.h"

namespace pir::conformance {

/// Runs the model in pirkit and in the implementation. If they differ, it finds the first op at
/// which they do, and writes the fewest ops that show it to `folder`, or else to a new temporary
/// one. The second op of the report's parting is in that model. Throws `Error`.
CheckReport CheckImplementation(const Model& model, const Launch& launch,
                                std::span<const NamedTensor> feeds, const RunOptions& options,
                                const std::filesystem::path& folder);

}  // namespace pir::conformance
