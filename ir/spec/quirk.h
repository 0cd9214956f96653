// What an op does in some releases and not in others, although its signature stays the same.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace pir {

/// A spec lists these under `quirks`, each with its releases. docs/releases.md has the words.
enum class Quirk : uint8_t {
  kHalvesAway,         ///< Rounds halves away from zero, not to the even neighbour.
  kFloatsOnly,         ///< Takes no integers, which it would leave as they are.
  kInt32Result,        ///< Gives int32, not int64.
  kLosesNan,           ///< A reduction whose result depends on where a NaN stands.
  kDropsFirstNan,      ///< Of two operands, ignores a NaN in the first, or in that of higher rank.
  kCoarseEquality,     ///< Floats closer than 1e-8 are equal, not only those closer than 1e-15.
  kZeroAtThreshold,    ///< Gives 0 at the threshold itself.
  kTruncatesHalf,      ///< Cuts digits off on the way to float16, and does not round.
  kTruncatesBFloat,    ///< The same for bfloat16.
  kNearestHalvesAway,  ///< Between two pixels it takes the farther from 0, not the even one.
  kOtherAtZero,        ///< Gives another value at 0.
  kOtherAtNan,         ///< Gives other results for NaN.
  kOtherSteps,         ///< Quantises some values to the neighbouring step.
  kPartialWeight,      ///< Applies `pos_weight` to only one term of the loss.
  kSmallEpsilon,       ///< Refuses an epsilon above 0.001.
  kNoNegativeIndex,    ///< Refuses or misreads a negative index.
  kOldSliceBounds,     ///< Reads bounds otherwise than Python; see remedies/slices.cc.
  kOldStoreBounds,     ///< The same, as ops that write a slice do it.
  kOrderedRange,       ///< Refuses a range that would be empty.
  kUnorderedAxes,      ///< Takes two axes in ascending order, whichever comes first.
  kReadsEllipsis,      ///< Takes `...` in an equation.
  kStatusOfRankOne,    ///< Its last result has shape [1] for a single matrix, not rank 0.
  kUnfilledIndex,      ///< Leaves its last result without a value.
  kRefusesEmpty,       ///< Fails on a tensor without elements.
  kPatchedOnLoad,      ///< Paddle conforms its plain form when it loads JSON of an older release.

  // These are faults of a release, which hit its own exports too.
  kQuantisesInstead,  ///< Dequantisation runs the kernel of quantisation.
  kOneDnn,  ///< The predictor runs it in oneDNN, and lets a plain op overwrite its result early.
  kOneDnnRejectsSlope,   ///< The predictor crashes when it fuses the op into another.
  kOneDnnNeedsBoth,      ///< oneDNN ignores a scale without a bias, and a bias without a scale.
  kOneDnnChannelsFirst,  ///< With channels last, the predictor misreads other tensors too.
  kOneDnnOtherSampling,  ///< oneDNN resizes by pixel centres, whatever the op says.
  kOneDnnOtherWindows,   ///< oneDNN treats a window that hangs over the padding otherwise.
  kOneDnnOverruns,       ///< oneDNN pads only the last two axes of an image rightly.
  kOneDnnKeepsDtype,     ///< oneDNN ignores the attribute `dtype`.
  kOneDnnFusesDoubles,  ///< The predictor fuses it on float64 too, for which it has no such kernel.
  kOneDnnRefusesEmpty,  ///< oneDNN fails on a tensor without elements.
  kOneDnnKeepsAxis,     ///< oneDNN gives the shape [1] for a result of rank 0.
  kOneDnnFusesShape,    ///< The predictor fuses it into the op before, and keeps that op's type.
  kOneDnnIgnoresThreshold,  ///< oneDNN ignores the attribute `threshold`.
  kOneDnnMisreadsOpenSize,  ///< oneDNN misreads a size of -1 if the rank grows too.
  kOneDnnRejectsScale,      ///< The predictor cannot pass `scale` to oneDNN.
  kOneDnnOneAxis,           ///< oneDNN normalises over the last axis only.
  kOneDnnHalvesToEven,      ///< oneDNN rounds halves otherwise than the plain kernel.
};

/// The words that the YAML uses, in the order of the enum.
std::span<const std::string_view> QuirkNames();

}  // namespace pir
