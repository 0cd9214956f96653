// The forms that Paddle's loaders want of a program's inputs and outputs.
#pragma once

#include "ir/core/ports.h"
#include "transform/engine/driver.h"

namespace pir::transform {

/// Whether it has `feed` ops, as a translation does.
bool HasFeeds(const Program& program);

/// Whether an output bears a name of the kind that Paddle 2's exporter makes up. Its
/// `paddle.jit.load` then expects a `scale` by 1 ahead of the `fetch`, and drops that.
bool NeedsOutputScale(const Operation& op);
/// Takes those scales out, with the copies ahead of them. With `keeps_apart`, one stays where its
/// output would otherwise be an input, a parameter or another output.
Pattern DropOutputScales(bool keeps_apart);

/// Makes `data` of each `feed`, which `paddle.jit.load` does not know, and puts the ops in the
/// order of their columns, since Paddle 3's Python loaders go by that.
void ArrangePorts(Driver& driver);

}  // namespace pir::transform
