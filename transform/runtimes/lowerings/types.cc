// Lowerings of any op to other dtypes and ranks.
#include "transform/runtimes/lowerings.h"

namespace pir::transform {

Patterns TypeLowerings() { return {}; }

}  // namespace pir::transform
