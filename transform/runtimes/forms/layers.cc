// Uses of convolutions, pools, resizes, norms and recurrent layers that some runtime gets wrong.
#include "transform/runtimes/use.h"

namespace pir::transform {

Forms LayerForms() { return {}; }

}  // namespace pir::transform
