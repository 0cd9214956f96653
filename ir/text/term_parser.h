// Reads the terms inside an op: types and attributes. Each function throws `Fault`.
#pragma once

#include <pirkit/ir/attribute.h>
#include <pirkit/ir/type.h>

#include "ir/spec/op_spec.h"
#include "ir/text/scanner.h"

namespace pir::text {

/// `depth` counts the vectors and arrays around the term.
Type ParseType(Scanner& in, Context& context, int depth = 0);
Layout ParseLayout(Scanner& in);
/// Throws if a term at `depth` is nested too deeply.
void CheckDepth(Scanner& in, int depth);

/// "{name:value,…}". `spec` may be null. It gives a value its kind where the text leaves a choice,
/// but never so that the value would print differently.
AttributeSet ParseAttributes(Scanner& in, Context& context, const OpSpec* spec);

}  // namespace pir::text
