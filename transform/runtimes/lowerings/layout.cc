// Lowerings of ops that make, move and select elements.
#include "transform/runtimes/lowerings.h"
#include "transform/runtimes/lowerings/layout/groups.h"

namespace pir::transform {

Patterns LayoutLowerings() {
  using namespace layout;
  return Joined({Shapes(), Fills(), Diagonals(), Slices(), Pads(), Gathers(), Scatters(), Sorts()});
}

}  // namespace pir::transform
