// Brings writes, loops and tensor arrays into the plain forms that other runtimes understand.
#pragma once

#include <pirkit/ir/program.h>

#include "transform/runtimes/profile.h"

namespace pir::transform {

/// In-place writes become new values, which branches and loops hand on. Variables that nothing
/// reads go, loops with a known count are unrolled, and tensor arrays become tensors. What cannot
/// be done safely is left. Returns whether anything changed.
bool StraightenFlow(Program& program, const Profile& profile, const SpecTable& specs);

}  // namespace pir::transform
