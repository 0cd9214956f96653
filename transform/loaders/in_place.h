// Takes needless in-place writes out of a program.
#pragma once

#include <pirkit/ir/program.h>
#include <pirkit/ir/spec_table.h>

namespace pir::transform {

/// A translation writes in place wherever the legacy program used a variable twice. But Paddle 3
/// shares a tensor between a loop and its caller, and does not order such a write after the other
/// readers. So each write whose old value is not read afterwards gets a tensor of its own, and a
/// loop starts from copies of the values that others can see.
void WriteOutOfPlace(Program& program, const SpecTable& specs);

}  // namespace pir::transform
