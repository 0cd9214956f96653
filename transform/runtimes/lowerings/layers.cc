// Lowerings of convolutions, pools, resizes, norms and recurrent layers.
#include "transform/runtimes/lowerings.h"

namespace pir::transform {

Patterns LayerLowerings() { return {}; }

}  // namespace pir::transform
