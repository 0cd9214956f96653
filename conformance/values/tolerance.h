// When a computed tensor counts as the expected one. docs/protocol.md states the tolerances.
#pragma once

#include <string>

#include <pirkit/semantics/tensor.h>

namespace pir::conformance {

/// How `actual` differs from `expected` beyond the tolerance of its dtype, or nothing.
std::string CompareTensors(const Tensor& expected, const Tensor& actual);

}  // namespace pir::conformance
