// The lowerings of ops that make, move and select elements, one group for each file.
#pragma once

#include "transform/engine/pattern.h"

namespace pir::transform::layout {

Patterns Diagonals();
Patterns Fills();
Patterns Gathers();
Patterns Pads();
Patterns Scatters();
Patterns Shapes();
Patterns Slices();
Patterns Sorts();

}  // namespace pir::transform::layout
