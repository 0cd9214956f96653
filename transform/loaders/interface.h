// A program's inputs and outputs.
#pragma once

#include <vector>

#include "ir/core/ports.h"

namespace pir::transform {

/// Whether an output bears a name of the kind that Paddle 2's exporter makes up. Its
/// `paddle.jit.load` then expects a `scale` by 1 ahead of the `fetch`, and drops that.
bool NeedsOutputScale(const Operation& op);
/// Takes those scales out, with the copies ahead of them. With `keeps_apart`, one stays where its
/// output would otherwise be an input, a parameter or another output.
void DropOutputScales(Program& program, bool keeps_apart);

/// Makes `data` of each `feed`, which `paddle.jit.load` does not know, and puts the ops in the
/// order of their columns, since Paddle 3's Python loaders go by that. Returns whether it had to.
bool ArrangePorts(Program& program);

}  // namespace pir::transform
