// A program's inputs and outputs.
#pragma once

#include <vector>

#include <pirkit/ir/program.h>

namespace pir::model {

/// The `data` and `feed` ops, and the `fetch` ops, in the order in which a caller passes and gets
/// their values. That is by `col`, which old programs do not list in order.
std::vector<Operation*> Inputs(const Program& program);
std::vector<Operation*> Outputs(const Program& program);

/// Whether Paddle 3's Python loaders take the program as it is. They go by the order of the ops,
/// and `paddle.jit.load` knows no `feed`.
bool SuitsLoaders(const Program& program);
/// Makes that so.
void AdaptToLoaders(Program& program);

}  // namespace pir::model
