// Kernels that round, compare or treat NaN otherwise in another release.
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "transform/engine/constants.h"
#include "transform/releases/patterns.h"

namespace pir::transform {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

Results Warning(Rewriter& e, bool is_due, std::string cause) {
  if (is_due) e.Warn(std::move(cause));
  return {};
}

Results CopyIntegers(Rewriter& e) {
  const Value x = e.Input("x");
  return Dtype(x) <= DataType::kInt64 ? Results{e.Emit("assign", {x})} : Results();
}

// Exports misdeclare a rank as being of the matrix's dtype.
template <DataType kSource, DataType kTarget>
Results CastRank(Rewriter& e) {
  const Type type = Retyped(e.context(), e.ResultType(), Dtype(e.op().result(0)), kTarget);
  const Value rank = e.Variant(e.spec().short_name(), e.op().operands(), {}, {type})[0];
  return {e.Cast(rank, HoldsFloats(e.op().result(0)) ? kSource : e.ResultType().dtype())};
}

// NaN where `x` is, and 0 elsewhere, even at an infinity. Every runtime has these two ops.
Value OnlyNans(Rewriter& e, Value x) { return Scaled(e, e.Emit("tanh", {x}), 0); }

Results ReduceWithNans(Rewriter& e) {
  const Value x = e.Input("x");
  if (!e.ranges().MayBeNan(x) || Dtype(x) < DataType::kFloat32) return {};
  const Value extreme = e.Again()[0];
  const Value nans = OnlyNans(e, x);
  const Value axes = e.Optional("axis") ? e.Optional("axis") : e.Integers(e.GetIntegers("axis"));
  const Value any = e.Emit("sum", {nans, axes}, {{"keepdim", e.Get("keepdim")}});
  return {e.Emit("add", {extreme, any})};
}

bool DropsX(Rewriter& e) { return Rank(e.Input("x")) >= Rank(e.Input("y")); }

Results PassNans(Rewriter& e) {
  const Value dropped = e.Input(DropsX(e) ? "x" : "y");
  if (!e.ranges().MayBeNan(dropped) || Dtype(dropped) < DataType::kFloat32) return {};
  const Value extreme = e.Again()[0];
  return {e.Emit("add", {extreme, OnlyNans(e, dropped)})};
}

Results DropNans(Rewriter& e) {
  const std::string_view name = DropsX(e) ? "x" : "y";
  const Value dropped = e.Input(name);
  if (!e.ranges().MayBeNan(dropped)) return {};
  // OpenVINO and Lite lack `isnan`.
  const Value is_number = e.Emit("greater_equal", {dropped, dropped});
  const float loser = e.spec().short_name() == "maximum" ? -kInfinity : kInfinity;
  e.SetOperand(name,
               e.Emit("where", {is_number, dropped, FullLike(e, dropped, loser, Dtype(dropped))}));
  return {};
}

// Whether the operands can differ by less than 1e-8 and yet by more than 1e-15.
bool MayBeClose(Rewriter& e) {
  const auto is_coarse = [&](Value value) {
    const std::optional<double> number = e.NumberIn(value);
    return Dtype(value) != DataType::kFloat64 &&
           (Dtype(value) != DataType::kFloat32 || (number && std::abs(*number) >= 0.25));
  };
  return !is_coarse(e.Input("x")) && !is_coarse(e.Input("y"));
}

template <bool kIsSourceCoarse>
Results CompareWithTolerance(Rewriter& e) {
  if (!MayBeClose(e)) return {};
  if (e.spec().short_name() == "equal_all")
    return Warning(e, true, "the result differs if the tensors are between 1e-15 and 1e-8 apart");
  const Value plain = e.Again()[0];
  // Squares are compared, since Lite fuses `abs` into the subtraction and then cannot run it.
  const Value difference = e.Emit("subtract", {e.Input("x"), e.Input("y")});
  const Value gap = e.Emit("multiply", {difference, difference});
  const Value tolerance = e.Number(std::pow(kIsSourceCoarse ? 1e-8 : 1e-15, 2), Dtype(gap));
  // The gap between two infinities is NaN, for which the plain answer stands.
  const Value overrules = e.Emit(kIsSourceCoarse ? "less_than" : "greater_equal", {gap, tolerance});
  if (kIsSourceCoarse == (e.spec().short_name() == "equal"))
    return {e.Emit("logical_or", {plain, overrules})};
  return {e.Emit("logical_and", {plain, e.Emit("logical_not", {overrules})})};
}

template <bool kOutward>
Results NudgeThreshold(Rewriter& e) {
  const auto threshold = static_cast<float>(e.Get("threshold").as_double());
  if (threshold > 0) {
    e.Set("threshold", std::nextafter(threshold, kOutward ? kInfinity : 0));
  }
  return {};
}

template <DataType kHalf>
Results WarnOfCast(Rewriter& e) {
  const DataType from = Dtype(e.Optional("x"));
  const bool is_cast = Dtype(e.op().result(0)) == kHalf && from != kHalf && from > DataType::kInt8;
  const Results results = e.op().results();
  const auto is_computed = [](Value result) {
    return Dtype(result) == kHalf && !result.use_empty();
  };
  return Warning(e, is_cast || std::any_of(results.begin() + 1, results.end(), is_computed),
                 fmt::format("a number that {} cannot hold may differ in its last bit, since only "
                             "one of the releases rounds to the nearest",
                             Name(kHalf)));
}

// What exceeds the limit is added to the variance.
Results LowerEpsilon(Rewriter& e) {
  constexpr float kMost = 0.001F;
  const double epsilon = e.Get("epsilon").as_double();
  if (epsilon <= kMost) return {};
  const bool is_fixed = e.Get("use_global_stats").as_bool() ||
                        (e.Get("is_test").as_bool() && !e.Get("trainable_statistics").as_bool());
  if (!is_fixed) throw Error("in training it takes no epsilon above 0.001");
  e.SetOperand("variance", Scaled(e, e.Input("variance"), 1, epsilon - kMost));
  e.Set("epsilon", kMost);
  return {};
}

}  // namespace

Patterns NumberRemedies() {
  return {
      {"whole-already", InTarget(Quirk::kFloatsOnly), "integers are copied, not rounded",
       CopyIntegers},
      {"round-away", InSource(Quirk::kHalvesAway),
       "rewritten as floor and comparisons, to keep rounding halves away from zero",
       [](Rewriter& e) { return Results{Round(e, RoundHalfAway)}; }},
      {"round-to-even", InTarget(Quirk::kHalvesAway),
       "rewritten as floor and comparisons, to keep rounding halves to even",
       [](Rewriter& e) { return Results{Round(e, RoundHalfToEven)}; }},
      {"rank-int32", InSource(Quirk::kInt32Result), "its result is cast to int32",
       CastRank<DataType::kInt32, DataType::kInt64>},
      {"rank-int64", InTarget(Quirk::kInt32Result), "its result is cast to int64",
       CastRank<DataType::kInt64, DataType::kInt32>},
      {"nan-reduced", InTarget(Quirk::kLosesNan), "a sum carries each NaN to the result",
       ReduceWithNans},
      {"nan-lost", InSource(Quirk::kLosesNan), "",
       [](Rewriter& e) {
         return Warning(e, e.ranges().MayBeNan(e.Optional("x")),
                        "if its input holds a NaN it gives NaN, where Paddle 2 may give a number; "
                        "inputs without NaN give the same");
       }},
      {"nan-passed", InTarget(Quirk::kDropsFirstNan),
       "a NaN in either operand is carried to the result", PassNans},
      {"nan-dropped", InSource(Quirk::kDropsFirstNan),
       "a NaN in the first operand is still ignored", DropNans},
      {"coarse-equality", InSource(Quirk::kCoarseEquality), "floats closer than 1e-8 stay equal",
       CompareWithTolerance<true>},
      {"fine-equality", InTarget(Quirk::kCoarseEquality),
       "floats at least 1e-15 apart stay unequal", CompareWithTolerance<false>},
      {"threshold-outward", InSource(Quirk::kZeroAtThreshold), "the threshold itself still gives 0",
       NudgeThreshold<true>},
      {"threshold-inward", InTarget(Quirk::kZeroAtThreshold), "the threshold itself is still kept",
       NudgeThreshold<false>},
      {"small-epsilon", InTarget(Quirk::kSmallEpsilon),
       "an epsilon above 0.001 goes into the variance", LowerEpsilon},
      {"half-rounding", InEither(Quirk::kTruncatesHalf), "", WarnOfCast<DataType::kFloat16>},
      {"bfloat-rounding", InEither(Quirk::kTruncatesBFloat), "", WarnOfCast<DataType::kBFloat16>},
      {"nearest-pixel", InEither(Quirk::kNearestHalvesAway), "",
       [](Rewriter& e) {
         return Warning(e, e.Get("mode").as_string() == "nearest",
                        "a point exactly between two pixels may take the other one; the mode "
                        "bilinear gives the same in every release");
       }},
      {"value-at-zero", InEither(Quirk::kOtherAtZero), "",
       [](Rewriter& e) {
         return Warning(e, true,
                        "an input of exactly 0 gives another result; all others give the same");
       }},
      {"value-at-nan", InEither(Quirk::kOtherAtNan), "",
       [](Rewriter& e) {
         return Warning(e, e.ranges().MayBeNan(e.Optional("x")),
                        "an input that holds a NaN gives other results; all others give the same");
       }},
      {"quantised-steps", InEither(Quirk::kOtherSteps), "",
       [](Rewriter& e) {
         return Warning(e, true, "a weight near the middle of two steps may get the other one");
       }},
      {"positive-weight", InEither(Quirk::kPartialWeight), "",
       [](Rewriter& e) {
         return Warning(e, static_cast<bool>(e.Optional("pos_weight").type()),
                        "negative logits give another loss, since Paddle 2 weights only one term; "
                        "without pos_weight it is the same");
       }},
  };
}

}  // namespace pir::transform
