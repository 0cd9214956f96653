// Uses of elementwise ops, reductions and products that some runtime gets wrong.
#include "transform/runtimes/use.h"

namespace pir::transform {

Forms ArithmeticForms() { return {}; }

}  // namespace pir::transform
