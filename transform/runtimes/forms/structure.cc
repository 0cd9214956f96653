// Uses of inputs, outputs, branches and loops that some runtime gets wrong.
#include "transform/runtimes/use.h"

namespace pir::transform {

Forms StructureForms() { return {}; }

}  // namespace pir::transform
