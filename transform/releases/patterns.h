// The patterns that move a program between releases. docs/releases.md lists them.
#pragma once

#include "transform/engine/algebra.h"

namespace pir::transform {

/// For ops that a target lacks.
Patterns Decompositions();

/// A remedy keeps what an op computes where it has a quirk. Its new ops must mean what they should
/// in the target, since no other remedy sees them.
Patterns IndexRemedies();
Patterns SliceRemedies();
Patterns NumberRemedies();
/// These are for faults that hit Paddle's own exports too.
Patterns FaultRemedies();
Patterns FusionRemedies();

/// The op on a wider dtype, between casts, if the target lacks the one that it works on.
Pattern WiderDtype();
/// The type of a tensor or a list, with `to` in the place of `from`.
Type Retyped(Context& context, Type type, DataType from, DataType to);
/// The op with `wide` in the place of `narrow`, between casts.
Results Widened(Rewriter& e, DataType narrow, DataType wide);

/// Makes the op follow another release's definition of it. Operands, attributes and results are
/// matched by name. An attribute changes its type, or turns into a constant operand or back; a new
/// field takes its default; a field that is gone must have had its default.
/// `overwritten` remembers, by a value's number, whether some op writes it.
void Conform(Rewriter& e, const OpSpec& from, const OpSpec& to,
             absl::flat_hash_map<uint32_t, bool>& overwritten);

}  // namespace pir::transform
