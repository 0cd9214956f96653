// Lowerings of inputs, outputs, branches and loops.
#include "transform/runtimes/lowerings.h"

namespace pir::transform {

Patterns StructureLowerings() { return {}; }

}  // namespace pir::transform
