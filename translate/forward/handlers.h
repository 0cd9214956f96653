// The ops that a table cannot express. A rule names one of these with `handler`.
#pragma once

#include "translate/forward/step.h"

namespace pir::forward {

// math_ops.cc

/// An elementwise op whose `axis` aligns Y with X: Y is padded with sizes of 1.
void TranslateBroadcast(Step& step);
/// Its gradient: Y's is reshaped to Y.
void TranslateBroadcastGrad(Step& step);
/// The first `matmul`: `alpha` becomes a `scale`.
void TranslateMatmul(Step& step);
/// `mul` flattens both operands to matrices, so it is a `matmul` between reshapes.
void TranslateMul(Step& step);
void TranslateMulGrad(Step& step);

// tensor_ops.cc

/// The place comes from `place_type` and `force_cpu`.
void TranslateFull(Step& step);
/// A list of sizes is stacked, and a shape tensor is passed as it is.
void TranslateFullWithTensor(Step& step);
/// The first `lookup_table` takes ids with a last size of 1, which is squeezed out.
void TranslateLookupTable(Step& step);
/// The result has the attribute's dtype, whatever its variable declares.
void TranslateRandint(Step& step);
/// The dtype is that of `Start`.
void TranslateRange(Step& step);
/// PIR's op takes the dropout state as an operand too.
void TranslateRnn(Step& step);
/// A gradient that was given only the shape of its forward op's input, where PIR's takes the input.
void TranslateXShapeGrad(Step& step);

// io_ops.cc

void TranslateData(Step& step);
/// These are named after their variable.
void TranslateFeed(Step& step);
void TranslateFetch(Step& step);
/// Left out if its variable has no value.
void TranslateShadowOutput(Step& step);

// control_flow.cc

/// Notes, for each branch that has a gradient, the values that the gradient reads.
void FindBranchStacks(Translator& translator);
void TranslateIf(Step& step);
void TranslateIfGrad(Step& step);
void TranslateWhile(Step& step);
void TranslateSelectInput(Step& step);
void TranslateSelectOutput(Step& step);

// unknown_ops.cc

/// Throws an error that lists every op type without a rule.
void RefuseUnknownOps(Translator& translator);
/// Makes `legacy.TYPE`, with an operand or result for each filled slot and every attribute.
void CarryThrough(Translator& translator, const legacy::Op& op);

}  // namespace pir::forward
