// What JSON can spell, and Paddle cannot load.
#pragma once

#include <pirkit/ir/program.h>

namespace pir::json {

/// Throws if the program has a type or an attribute that the reader of `release` refuses. An
/// opaque one passes, since the runtime may know more than pirkit.
void RefuseUnloadable(const Program& program, Release release);

}  // namespace pir::json
