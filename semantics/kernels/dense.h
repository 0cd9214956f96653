// The parts from which recurrent and fused layers are built.
#pragma once

#include <span>
#include <string_view>

#include "semantics/run/call.h"

namespace pir::semantics {

/// `x` times `weight` or its transpose, in the weight's precision, plus `bias` if there is one.
Array<double> Affine(const Call& op, const Tensor& x, const Tensor& weight, const Tensor& bias = {},
                     bool transposed = false);
/// No tensor if the op lacks that operand.
Tensor InputIfAny(const Call& op, Field field);

using Activation = double (*)(double);
/// Throws `Error` for a name that it does not know. The empty one changes nothing.
Activation ActivationNamed(std::string_view name);
/// Changes `x` in place.
Array<double> Activated(Array<double> x, std::string_view activation);

/// Adds `addend`, which broadcasts, to `x` in place.
Array<double> Added(const Call& op, Array<double> x, const Tensor& addend);

/// Throws `Error` if the op is in training, and the setting `rate` is not 0.
void RequireNoDropout(const Call& op, std::string_view rate);
/// Does to `x`, in place, what dropout with those two settings does in inference.
Array<double> Dropped(const Call& op, Array<double> x, std::string_view rate,
                      std::string_view mode);

void ApplySoftmax(std::span<double> scores);

}  // namespace pir::semantics
