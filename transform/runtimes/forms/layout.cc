// Uses of ops that make, move and select elements that some runtime gets wrong.
#include "transform/runtimes/use.h"

namespace pir::transform {

Forms LayoutForms() { return {}; }

}  // namespace pir::transform
