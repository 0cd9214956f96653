// The outputs of a `.pdmodel` as Paddle 2's `jit.load` finds them. It ignores `col`. It takes each
// `scale` op whose result has a certain prefix for a marker: it drops the op and returns its
// operand. Those and the fetches of other names come in the order of the ops.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "translate/legacy/document.h"

namespace pir::legacy {

bool IsMarkerName(std::string_view name);

/// An op that copies a variable into an output, in a form that `jit.load` takes.
wire::Op MakeOutputCopy(Document& document, std::string_view variable, std::string_view output);

/// The columns of the outputs, in the order of `jit.load`.
std::vector<int32_t> JitOutputOrder(Document& document);

/// Makes that order `columns`, by moving markers and fetches to the end. Does nothing if it is so
/// already, or if the move would change a result.
void SetJitOutputOrder(Document& document, const std::vector<int32_t>& columns);

}  // namespace pir::legacy
