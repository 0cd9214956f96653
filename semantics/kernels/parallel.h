// Shares a loop among the machine's threads.
#pragma once

#include <cstdint>

#include "semantics/run/call.h"

namespace pir::semantics {

/// Calls `work(first, last)` for ranges that together cover 0 up to `count`, at the same time if
/// that pays. `cost` is about how many elements one item touches. An error is passed on.
void InParallel(const Machine& machine, int64_t count, int64_t cost,
                absl::FunctionRef<void(int64_t, int64_t)> work);

}  // namespace pir::semantics
