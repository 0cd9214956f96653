// Lowerings of ops that make, move and select elements.
#include "transform/runtimes/lowerings.h"

namespace pir::transform {

Patterns LayoutLowerings() { return {}; }

}  // namespace pir::transform
