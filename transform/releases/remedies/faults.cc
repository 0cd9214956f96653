// Faults of a release's kernels that hit its own exports too, and the ways round them.
#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "transform/engine/constants.h"
#include "transform/releases/detours.h"
#include "transform/releases/patterns.h"

namespace pir::transform {
namespace {

Results Dequantise(Rewriter& e) {
  const Value x = e.Input("x");
  if (e.Get("only_observer").as_bool()) return {e.Emit("assign", {x})};
  const Value scale = e.Input("scale");
  const Value real = e.Cast(x, Dtype(scale));
  const int64_t axis = e.Get("quant_axis").as_int();
  std::vector<int64_t> shape(static_cast<size_t>(Rank(x)), 1);
  if (axis >= 0) shape[AxisOf(x, axis)] = kDynamic;
  const Value product = e.Emit("multiply", {real, Reshaped(e, scale, shape)});
  const double range = e.Get("qmax").as_double();
  return {e.Emit("divide", {product, e.Number(range, Dtype(scale))})};
}

// A `.pdmodel` is also for runtimes that have no float64, so there the user is only told.
Results WithoutOneDnn(Rewriter& e, std::string_view harm) {
  if (Dtype(e.op().operand(0)) != DataType::kFloat32) return {};
  if (HasJson(e.target())) return InFloat64(e);
  e.Warn(
      fmt::format("with oneDNN, the predictor {}, as it does for Paddle's own exports; call "
                  "Config.disable_mkldnn(). "
                  "Other loaders and runtimes give the same outputs",
                  harm));
  return {};
}

bool IsWhole(Attribute scale) { return scale.as_double() == std::trunc(scale.as_double()); }

bool EnlargesWholly(Rewriter& e) {
  const Value x = e.Input("x");
  if (e.Get("align_corners").as_bool() || !e.ResultType() || Rank(e.op().result(0)) != Rank(x))
    return false;
  for (int64_t axis = 2; axis < Rank(x); ++axis) {
    const int64_t before = e.ranges().SureSize(x, axis);
    const int64_t after = e.ranges().SureSize(e.op().result(0), axis);
    if (before <= 0 || after <= 0 || after % before != 0) return false;
  }
  return true;
}

// Whether each pixel is repeated a whole number of times. Up to this, the kernel's rounding agrees.
bool IsRepetition(Rewriter& e) {
  constexpr double kMostRepeats = 8;
  const auto scales = e.Get("scale").as_array();
  const auto is_whole = [](Attribute scale) {
    return scale.as_double() >= 1 && scale.as_double() <= kMostRepeats && IsWhole(scale);
  };
  return e.spec().short_name() == "nearest_interp" &&
         !e.Get("data_format").as_string().ends_with('C') && !e.Get("align_corners").as_bool() &&
         !e.Optional("out_size").type() && !e.Optional("size_tensor").type() &&
         !e.Optional("scale_tensor").type() && !scales.empty() &&
         std::ssize(scales) + 2 == Rank(e.Input("x")) && std::ranges::all_of(scales, is_whole);
}

Results ResizeWithoutOneDnn(Rewriter& e) {
  Value x = e.Input("x");
  if (Dtype(x) != DataType::kFloat32) return {};
  if (!IsRepetition(e)) return WithoutOneDnn(e, "fails for any input");
  const auto scales = e.Get("scale").as_array();
  // The last axis goes first, since it is copied element by element.
  for (size_t i = scales.size(); i-- > 0;)
    x = Repeated(e, x, 2 + i, static_cast<int64_t>(scales[i].as_double()));
  return {x};
}

Results ResizeAlike(Rewriter& e) {
  if (Dtype(e.Input("x")) != DataType::kFloat32 || IsRepetition(e)) return {};
  const bool is_by_centres = e.spec().short_name() == "bilinear_interp" &&
                             !e.Get("align_corners").as_bool() && e.Get("align_mode").as_int() == 0;
  // oneDNN works the scale out from the sizes, which were rounded.
  if (is_by_centres && std::ranges::all_of(e.Get("scale").as_array(), IsWhole)) return {};
  if (e.spec().short_name() == "nearest_interp" && EnlargesWholly(e)) return {};
  return WithoutOneDnn(e, "takes other pixels, unless each size grows by a whole factor");
}

// Only ceil_mode makes a window hang over the padding.
Results PoolAlike(Rewriter& e) {
  if (!e.Get("ceil_mode").as_bool() || e.Get("adaptive").as_bool() ||
      e.Get("global_pooling").as_bool())
    return {};
  const Value x = e.Input("x");
  const auto window = e.NumbersIn(e.Optional("kernel_size"));
  const std::vector<int64_t> strides = e.GetIntegers("strides");
  const std::vector<int64_t> paddings = e.GetIntegers("paddings");
  const bool is_explicit =
      e.Get("padding_algorithm").as_string() == "EXPLICIT" && paddings.size() == 2;
  const bool counts_padding =
      e.Get("pooling_type").as_string() == "avg" && !e.Get("exclusive").as_bool();
  bool differs =
      !window || window->size() != 2 || strides.size() != 2 || (!is_explicit && counts_padding);
  for (size_t i = 0; i < 2 && !differs; ++i) {
    const auto length = static_cast<int64_t>(std::clamp((*window)[i], 0.0, 1e9));
    const int64_t padding = is_explicit ? paddings[i] : length / 2;
    const int64_t size = e.ranges().SureSize(x, static_cast<int64_t>(2 + i));
    const bool fits = strides[i] <= 1 || (is_explicit && size >= 0 &&
                                          (size + (2 * padding) - length) % strides[i] == 0);
    differs = !fits && (counts_padding || padding + strides[i] > length);
  }
  return differs ? WithoutOneDnn(e, "may give other values in the last row and column") : Results();
}

Results PadAlike(Rewriter& e) {
  const std::vector<int64_t> paddings = e.GetIntegers("paddings");
  const bool pads_images = (paddings.size() == 8 || paddings.size() == 10) &&
                           std::count(paddings.begin(), paddings.begin() + 4, 0) == 4;
  return pads_images ? Results() : WithoutOneDnn(e, "writes outside the result, for any input");
}

// Above 10 the function is its argument anyway, to the last digit that counts.
Results KeepThreshold(Rewriter& e) {
  constexpr double kIdle = 10;
  return e.Get("threshold").as_double() < kIdle
             ? WithoutOneDnn(e, "gives other values above the threshold")
             : Results();
}

// Only an output shows the axis, unless the way round is free.
Results KeepRankZero(Rewriter& e) {
  const Value result = e.op().result(0);
  const auto is_output = [](const Use& use) { return use.owner()->naming() == Naming::kFetch; };
  const bool is_due =
      result.type().is(TypeKind::kTensor) && Rank(result) == 0 &&
      (HasJson(e.target()) || std::any_of(result.uses().begin(), result.uses().end(), is_output));
  return is_due
             ? WithoutOneDnn(e, "gives this output the shape [1] instead of rank 0, for any input")
             : Results();
}

Results ExpandAtOneRank(Rewriter& e) {
  const Value x = e.Input("x");
  const auto shape = e.NumbersIn(e.Optional("shape"));
  if (Dtype(x) != DataType::kFloat32 || !shape || std::ssize(*shape) <= Rank(x) ||
      std::ranges::count(*shape, -1) == 0)
    return {};
  std::vector<int64_t> axes(shape->size() - x.type().dims().size());
  std::iota(axes.begin(), axes.end(), 0);
  return e.Again({e.Emit("unsqueeze", {x, e.Integers(axes)}), e.Optional("shape")});
}

Results CastAndSum(Rewriter& e) {
  const Value x = e.Input("x");
  const DataType dtype = e.Get("dtype").as_dtype();
  if (Dtype(x) != DataType::kFloat32 || dtype == DataType::kUndefined || dtype == Dtype(x))
    return {};
  return e.Again({e.Cast(x, dtype), e.Optional("axis")});
}

Results NormaliseSeveralAxes(Rewriter& e) {
  const Value x = e.Input("x");
  const bool is_due =
      Dtype(x) == DataType::kFloat32 && e.Get("begin_norm_axis").as_int() != Rank(x) - 1;
  return is_due ? InFloat64(e) : Results();
}

Results WithScaleAndBias(Rewriter& e) {
  Results operands = {e.Input("x"), e.Optional("scale"), e.Optional("bias")};
  if (!operands[1].type() == !operands[2].type() || Dtype(operands[0]) != DataType::kFloat32)
    return {};
  if (!operands[1].type()) operands[1] = FullLike(e, operands[2], 1, Dtype(operands[2]));
  if (!operands[2].type()) operands[2] = FullLike(e, operands[1], 0, Dtype(operands[1]));
  return e.Again(operands);
}

Results AllowEmpty(Rewriter& e) {
  const Value x = e.op().operand(0);
  const Type type = x.type().is(TypeKind::kVector) && !x.type().elements().empty()
                        ? x.type().elements()[0]
                        : x.type();
  if (!type.is(TypeKind::kTensor) || type.dtype() != DataType::kFloat32) return {};
  const bool is_due = e.ranges().MayBeEmpty(x) || e.ranges().MayBeEmpty(e.op().result(0));
  return is_due ? InFloat64(e) : Results();
}

Results WithChannelsFirst(Rewriter& e) {
  Results operands = e.op().operands();
  const int64_t rank = Dtype(operands[0]) == DataType::kFloat32 ? Rank(operands[0]) : 0;
  const bool is_training =
      e.spec().FindAttribute("momentum") != nullptr && !e.Get("is_test").as_bool();
  if ((rank != 4 && rank != 5) || !e.Get("data_format").as_string().ends_with('C') || is_training ||
      !e.ResultType() || std::ssize(e.ResultType().dims()) != rank)
    return {};
  std::vector<int64_t> there(static_cast<size_t>(rank));
  std::iota(there.begin(), there.end(), 0);
  std::vector<int64_t> back = there;
  std::rotate(there.begin() + 1, there.end() - 1, there.end());
  std::rotate(back.begin() + 1, back.begin() + 2, back.end());
  operands[0] = e.Emit("transpose", {operands[0]}, {{"perm", there}});
  const char* const layout = e.Get("data_format").as_string() == "NHWC" ? "NCHW" : "NCDHW";
  Results results = e.Variant(e.spec().short_name(), operands, {{"data_format", layout}});
  results[0] = e.Emit("transpose", {results[0]}, {{"perm", back}});
  return results;
}

constexpr std::string_view kKeptFromOneDnn = "kept from oneDNN, which gets this use of it wrong";

}  // namespace

Patterns FaultRemedies() {
  return {
      {"dequantise", Fault(Quirk::kQuantisesInstead),
       "rewritten as arithmetic, since Paddle 3's op quantises instead", Dequantise,
       "on the CPU it quantises instead, so that every result is wrong"},
      {"channels-first", Fault(Quirk::kOneDnnChannelsFirst),
       "computed with channels first, since oneDNN mixes the two layouts up", WithChannelsFirst,
       "with oneDNN, the predictor may fail or transpose other tensors, for any input"},
      {"resize", Fault(Quirk::kOneDnnRejectsScale),
       "kept from oneDNN, which fails on it in this release", ResizeWithoutOneDnn,
       "with oneDNN, the predictor fails on it for any input"},
      {"resize-sampling", Fault(Quirk::kOneDnnOtherSampling), kKeptFromOneDnn, ResizeAlike,
       "with oneDNN, the predictor takes other pixels"},
      {"pool-windows", Fault(Quirk::kOneDnnOtherWindows), kKeptFromOneDnn, PoolAlike,
       "with oneDNN, the predictor may give other values in the last row and column"},
      {"pad-leading-axes", Fault(Quirk::kOneDnnOverruns), kKeptFromOneDnn, PadAlike,
       "with oneDNN, the predictor crashes for any input"},
      {"sum-dtype", Fault(Quirk::kOneDnnKeepsDtype),
       "its input is cast first, since oneDNN ignores dtype", CastAndSum,
       "with oneDNN, the predictor gives float32 for any input"},
      {"several-axes", Fault(Quirk::kOneDnnOneAxis), kKeptFromOneDnn, NormaliseSeveralAxes,
       "with oneDNN, the predictor fails for any input"},
      {"scale-and-bias", Fault(Quirk::kOneDnnNeedsBoth),
       "given both a scale and a bias, since oneDNN ignores one alone", WithScaleAndBias,
       "with oneDNN, the predictor ignores its scale or bias, for any input"},
      {"empty-in-predictor", Fault(Quirk::kOneDnnRefusesEmpty),
       "kept from oneDNN, which would fail if the tensor has no elements", AllowEmpty,
       "with oneDNN, the predictor fails if its input has no elements"},
      {"rank-zero-slice", Fault(Quirk::kOneDnnKeepsAxis), kKeptFromOneDnn, KeepRankZero,
       "with oneDNN, the predictor gives the shape [1] instead of rank 0, for any input"},
      {"softplus-threshold", Fault(Quirk::kOneDnnIgnoresThreshold), kKeptFromOneDnn, KeepThreshold,
       "with oneDNN, the predictor gives other values above the threshold"},
      {"expand-rank", Fault(Quirk::kOneDnnMisreadsOpenSize),
       "its new axes are added first, since oneDNN misreads -1 otherwise", ExpandAtOneRank,
       "with oneDNN, the predictor fails for any input"},
      {"round-in-predictor", Fault(Quirk::kOneDnnHalvesToEven),
       "rewritten as floor and comparisons, since oneDNN rounds halves to even",
       [](Rewriter& e) {
         const bool is_due = Dtype(e.Input("x")) == DataType::kFloat32;
         return is_due ? Results{Round(e, RoundHalfAway)} : Results();
       },
       "with oneDNN, the predictor rounds halves to even"},
  };
}

}  // namespace pir::transform
