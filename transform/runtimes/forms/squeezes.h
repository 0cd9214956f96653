// Paddle's squeeze drops an axis only if its size is 1 when the model runs. So where that size is
// open, the result may have another rank than it is declared with.
#pragma once

#include "transform/runtimes/use.h"

namespace pir::transform {

/// Whether the size of some input can give an output of the model another rank through this
/// squeeze. Where a later op needs the declared rank, Paddle too runs only with sizes that give it.
bool LeavesRankOpen(const OpUse& squeeze);

}  // namespace pir::transform
