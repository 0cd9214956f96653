// Kernels that round, compare or treat NaN otherwise in another release.
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "transform/releases/constants.h"
#include "transform/releases/remedies/remedy.h"

namespace pir::transform {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

Results Warning(Expansion& e, bool is_due, std::string cause) {
  if (is_due) e.Warn(std::move(cause));
  return {};
}

Results CopyIntegers(Expansion& e, const Facts& /*facts*/) {
  const Value x = e.Input("x");
  return Dtype(x) <= DataType::kInt64 ? Results{e.Map("assign", {x})} : Results();
}

// Exports misdeclare a rank as being of the matrix's dtype.
template <DataType kSource, DataType kTarget>
Results CastRank(Expansion& e, const Facts& /*facts*/) {
  const Type type = e.WithDtype(e.ResultType(), kTarget);
  const Value rank = e.Again({&type, 1})[0];
  return {e.Cast(rank, IsFloat(e.op().result(0)) ? kSource : e.ResultType().dtype())};
}

// NaN where `x` is, and 0 elsewhere, even at an infinity. Every runtime has these two ops.
Value OnlyNans(Expansion& e, Value x) { return Scaled(e, e.Map("tanh", {x}), 0); }

Results ReduceWithNans(Expansion& e, const Facts& facts) {
  const Value x = e.Input("x");
  if (!facts.MayBeNan(x) || Dtype(x) < DataType::kFloat32) return {};
  const Value extreme = e.Again()[0];
  const Value nans = OnlyNans(e, x);
  const Value axes = e.Optional("axis") ? e.Optional("axis") : e.Integers(e.GetIntegers("axis"));
  const Value any = e.Emit("sum", {nans, axes}, extreme.type(), {{"keepdim", e.Get("keepdim")}});
  return {e.Map("add", {extreme, any})};
}

bool DropsX(Expansion& e) { return Rank(e.Input("x")) >= Rank(e.Input("y")); }

Results PassNans(Expansion& e, const Facts& facts) {
  const Value dropped = e.Input(DropsX(e) ? "x" : "y");
  if (!facts.MayBeNan(dropped) || Dtype(dropped) < DataType::kFloat32) return {};
  const Value extreme = e.Again()[0];
  return {e.Map("add", {extreme, OnlyNans(e, dropped)})};
}

Results DropNans(Expansion& e, const Facts& facts) {
  const std::string_view name = DropsX(e) ? "x" : "y";
  const Value dropped = e.Input(name);
  if (!facts.MayBeNan(dropped)) return {};
  // OpenVINO and Lite lack `isnan`.
  const Value is_number = e.Map("greater_equal", {dropped, dropped}, DataType::kBool);
  const float loser = e.plain_name() == "maximum" ? -kInfinity : kInfinity;
  e.SetOperand(name,
               e.Map("where", {is_number, dropped, e.FullLike(dropped, loser, Dtype(dropped))}));
  return {};
}

// Whether the operands can differ by less than 1e-8 and yet by more than 1e-15.
bool MayBeClose(Expansion& e) {
  const auto is_coarse = [](Value value) {
    const std::optional<double> number = NumberIn(value);
    return Dtype(value) != DataType::kFloat64 &&
           (Dtype(value) != DataType::kFloat32 || (number && std::abs(*number) >= 0.25));
  };
  return !is_coarse(e.Input("x")) && !is_coarse(e.Input("y"));
}

template <bool kIsSourceCoarse>
Results CompareWithTolerance(Expansion& e, const Facts& /*facts*/) {
  if (!MayBeClose(e)) return {};
  if (e.plain_name() == "equal_all")
    return Warning(e, true, "the result differs if the tensors are between 1e-15 and 1e-8 apart");
  const Value plain = e.Again()[0];
  // Squares are compared, since Lite fuses `abs` into the subtraction and then cannot run it.
  const Value difference = e.Map("subtract", {e.Input("x"), e.Input("y")});
  const Value gap = e.Map("multiply", {difference, difference});
  const Value tolerance = e.Number(std::pow(kIsSourceCoarse ? 1e-8 : 1e-15, 2), Dtype(gap));
  // The gap between two infinities is NaN, for which the plain answer stands.
  const Value overrules =
      e.Map(kIsSourceCoarse ? "less_than" : "greater_equal", {gap, tolerance}, DataType::kBool);
  if (kIsSourceCoarse == (e.plain_name() == "equal"))
    return {e.Map("logical_or", {plain, overrules})};
  return {e.Map("logical_and", {plain, e.Map("logical_not", {overrules})})};
}

template <bool kOutward>
Results NudgeThreshold(Expansion& e, const Facts& /*facts*/) {
  const auto threshold = static_cast<float>(e.Get("threshold").as_double());
  if (threshold > 0) {
    e.Set("threshold",
          Attribute::Float32(e.context(), std::nextafter(threshold, kOutward ? kInfinity : 0)));
  }
  return {};
}

template <DataType kHalf>
Results WarnOfCast(Expansion& e, const Facts& /*facts*/) {
  const DataType from = Dtype(e.Optional("x"));
  return Warning(e, Dtype(e.op().result(0)) == kHalf && from != kHalf && from > DataType::kInt8,
                 fmt::format("a number that {} cannot hold may differ in its last bit, since only "
                             "one of the releases rounds to the nearest",
                             Name(kHalf)));
}

// What exceeds the limit is added to the variance.
Results LowerEpsilon(Expansion& e, const Facts& /*facts*/) {
  constexpr float kMost = 0.001F;
  const double epsilon = e.Get("epsilon").as_double();
  if (epsilon <= kMost) return {};
  const bool is_fixed = e.Get("use_global_stats").as_bool() ||
                        (e.Get("is_test").as_bool() && !e.Get("trainable_statistics").as_bool());
  if (!is_fixed) throw Error("in training it takes no epsilon above 0.001");
  e.SetOperand("variance", Scaled(e, e.Input("variance"), 1, epsilon - kMost));
  e.Set("epsilon", Attribute::Float32(e.context(), kMost));
  return {};
}

constexpr Remedy kNumberRemedies[] = {
    {"whole-already", Quirk::kFloatsOnly, Side::kTarget, "integers are copied, not rounded",
     CopyIntegers},
    {"round-away", Quirk::kHalvesAway, Side::kSource,
     "rewritten as floor and comparisons, to keep rounding halves away from zero",
     [](Expansion& e, const Facts&) { return Results{Round(e, RoundHalfAway)}; }},
    {"round-to-even", Quirk::kHalvesAway, Side::kTarget,
     "rewritten as floor and comparisons, to keep rounding halves to even",
     [](Expansion& e, const Facts&) { return Results{Round(e, RoundHalfToEven)}; }},
    {"rank-int32", Quirk::kInt32Result, Side::kSource, "its result is cast to int32",
     CastRank<DataType::kInt32, DataType::kInt64>},
    {"rank-int64", Quirk::kInt32Result, Side::kTarget, "its result is cast to int64",
     CastRank<DataType::kInt64, DataType::kInt32>},
    {"nan-reduced", Quirk::kLosesNan, Side::kTarget, "a sum carries each NaN to the result",
     ReduceWithNans},
    {"nan-lost", Quirk::kLosesNan, Side::kSource, "",
     [](Expansion& e, const Facts& facts) {
       return Warning(e, facts.MayBeNan(e.Optional("x")),
                      "if its input holds a NaN it gives NaN, where Paddle 2 may give a number; "
                      "inputs without NaN give the same");
     }},
    {"nan-passed", Quirk::kDropsFirstNan, Side::kTarget,
     "a NaN in either operand is carried to the result", PassNans},
    {"nan-dropped", Quirk::kDropsFirstNan, Side::kSource,
     "a NaN in the first operand is still ignored", DropNans},
    {"coarse-equality", Quirk::kCoarseEquality, Side::kSource, "floats closer than 1e-8 stay equal",
     CompareWithTolerance<true>},
    {"fine-equality", Quirk::kCoarseEquality, Side::kTarget,
     "floats at least 1e-15 apart stay unequal", CompareWithTolerance<false>},
    {"threshold-outward", Quirk::kZeroAtThreshold, Side::kSource,
     "the threshold itself still gives 0", NudgeThreshold<true>},
    {"threshold-inward", Quirk::kZeroAtThreshold, Side::kTarget,
     "the threshold itself is still kept", NudgeThreshold<false>},
    {"small-epsilon", Quirk::kSmallEpsilon, Side::kTarget,
     "an epsilon above 0.001 goes into the variance", LowerEpsilon},
    {"half-rounding", Quirk::kTruncatesHalf, Side::kEither, "", WarnOfCast<DataType::kFloat16>},
    {"bfloat-rounding", Quirk::kTruncatesBFloat, Side::kEither, "",
     WarnOfCast<DataType::kBFloat16>},
    {"nearest-pixel", Quirk::kNearestHalvesAway, Side::kEither, "",
     [](Expansion& e, const Facts&) {
       return Warning(e, e.Get("mode").as_string() == "nearest",
                      "a point exactly between two pixels may take the other one; the mode "
                      "bilinear gives the same in every release");
     }},
    {"value-at-zero", Quirk::kOtherAtZero, Side::kEither, "",
     [](Expansion& e, const Facts&) {
       return Warning(e, true,
                      "an input of exactly 0 gives another result; all others give the same");
     }},
    {"value-at-nan", Quirk::kOtherAtNan, Side::kEither, "",
     [](Expansion& e, const Facts& facts) {
       return Warning(e, facts.MayBeNan(e.Optional("x")),
                      "an input that holds a NaN gives other results; all others give the same");
     }},
    {"quantised-steps", Quirk::kOtherSteps, Side::kEither, "",
     [](Expansion& e, const Facts&) {
       return Warning(e, true, "a weight near the middle of two steps may get the other one");
     }},
    {"positive-weight", Quirk::kPartialWeight, Side::kEither, "",
     [](Expansion& e, const Facts&) {
       return Warning(e, static_cast<bool>(e.Optional("pos_weight").type()),
                      "negative logits give another loss, since Paddle 2 weights only one term; "
                      "without pos_weight it is the same");
     }},
};

}  // namespace

std::span<const Remedy> NumberRemedies() { return kNumberRemedies; }

}  // namespace pir::transform
