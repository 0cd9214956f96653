// The lowerings of layers by topic, and what several topics share.
#pragma once

#include "transform/runtimes/lowerings/layers/term.h"

namespace pir::transform::layers {

Patterns BoxLowerings();
Patterns ConvolutionLowerings();
Patterns NormLowerings();
Patterns PoolLowerings();
Patterns RecurrentLowerings();
Patterns SamplingLowerings();
Patterns ShuffleLowerings();
Patterns SignalLowerings();
Patterns SuppressionLowerings();

/// Whether the channels are the last axis of the op's images.
bool HasChannelsLast(const Rewriter& e);
/// The op's first operand. Throws unless its channels are the second axis.
Term Images(Rewriter& e);

/// The `index`th integer of an attribute. Throws if it has fewer.
int64_t IntegerAt(const Rewriter& e, std::string_view attribute, int64_t index);

struct Margins {
  int64_t before = 0;
  int64_t after = 0;
};
/// The padding of a convolution or a pool along one of its spatial axes, counted from 0.
Margins PaddingOf(Rewriter& e, int64_t axis, int64_t window);

}  // namespace pir::transform::layers
