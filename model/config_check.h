// The YAML files that Paddle's toolkits keep beside a model, which repeat its names and shapes.
#pragma once

#include <filesystem>
#include <vector>

#include <pirkit/ir/diagnostic.h>

#include "model/origin.h"

namespace pir::model {

/// A warning for each place in such a file beside `program` that does not suit the ports `now`.
/// `before` are those that the model was loaded with.
std::vector<Diagnostic> CheckConfigs(const std::filesystem::path& program, const Ports& before,
                                     const Ports& now);

}  // namespace pir::model
