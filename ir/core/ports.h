// A program's inputs, outputs and stored tensors.
#pragma once

#include <vector>

#include <pirkit/ir/program.h>

namespace pir {

/// The `data` and `feed` ops, and the `fetch` ops, in the order in which a caller passes and gets
/// their values. That is by `col`, which old programs do not list in order.
std::vector<Operation*> Inputs(const Program& program);
std::vector<Operation*> Outputs(const Program& program);

/// Whether the op's result is read from the weights.
bool IsStored(const Operation& op);

}  // namespace pir
