// For a runtime that cannot make a tensor of rank 0, a vector of one element stands in. A lowering
// ends with a reshape from [1] to rank 0, which the search lets pass as a promise. Each reader of a
// promise is then refused, and lowered to read the vector, so that the reshape is left unused.
#pragma once

#include "transform/engine/algebra.h"
#include "transform/runtimes/profile.h"

namespace pir::transform {

bool IsPromise(const Operation& op, const Profile& profile, const ProgramSpecs& specs);
/// What its regions yield counts too.
bool ReadsPromise(const Operation& op, const Profile& profile, const ProgramSpecs& specs);

/// Gives any op vectors in place of its tensors of rank 0.
Patterns ScalarLowerings();

}  // namespace pir::transform
