// Lowerings of elementwise ops, reductions and products.
#include "transform/runtimes/lowerings.h"

namespace pir::transform {

Patterns ArithmeticLowerings() { return {}; }

}  // namespace pir::transform
