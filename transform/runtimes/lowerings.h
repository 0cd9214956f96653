// Other ways to compute an op that a runtime lacks or gets wrong. None knows a runtime: the search
// keeps the first whose new ops the profile has, or can get by further lowerings.
#pragma once

#include <string_view>
#include <vector>

#include "transform/engine/algebra.h"

namespace pir::transform {

Patterns ArithmeticLowerings();
Patterns LayerLowerings();
Patterns LayoutLowerings();
Patterns StructureLowerings();
/// These apply to many ops, and are tried last.
Patterns TypeLowerings();

/// All of them and the decompositions, in the order in which they are tried.
const Patterns& Lowerings();

/// In the release whose files the runtime reads, which gives the op its meaning.
bool HasQuirk(const Rewriter& e, Quirk quirk);

/// Whether that fact, such as "dtype=int64", is part of why the runtime does not take the op.
bool IsObstacle(const Rewriter& e, std::string_view fact);

}  // namespace pir::transform
