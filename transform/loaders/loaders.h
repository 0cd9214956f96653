// What Paddle 3's loaders and passes rely on in JSON, beyond the definitions of the ops.
#pragma once

#include <string>
#include <vector>

#include <pirkit/ir/program.h>
#include <pirkit/ir/spec_table.h>

namespace pir::transform {

/// Brings a program, and above all a translated one, to the form of Paddle 3's own exports.
/// Says for each kind of change what a loader would have done without it.
std::vector<std::string> AdaptToLoaders(Program& program, const SpecTable& specs);

}  // namespace pir::transform
