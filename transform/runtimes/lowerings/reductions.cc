// Reductions, norms and running totals.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "transform/runtimes/lowerings.h"
#include "transform/runtimes/lowerings/term.h"

namespace pir::transform {
namespace reductions {
namespace {

using enum DataType;

// Which axes an op reduces, and whether they stay with a size of 1.
struct Extent {
  Dims axes;
  bool keeps;
};

bool IsSet(const Rewriter& e, std::string_view flag) {
  return e.spec().FindAttribute(flag) != nullptr && e.Get(flag).as_bool();
}

Dims EveryAxis(Value x) {
  Dims axes(Rank(x));
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

Extent ExtentOf(const Rewriter& e) {
  const Value x = e.Input("x");
  Extent extent{{}, IsSet(e, "keepdim") || IsSet(e, "keep_dim") || IsSet(e, "keepdims")};
  if (const Value given = e.Optional("axis")) {
    const auto numbers = e.NumbersIn(given);
    if (!numbers) throw Error("its axes are computed");
    for (const double axis : *numbers) extent.axes.push_back(static_cast<int64_t>(axis));
  } else if (const Attribute axis = e.op().attribute("axis")) {
    extent.axes = axis.is_integer() ? Dims{axis.as_int()} : e.GetIntegers("axis");
  }
  if (extent.axes.empty() || Rank(x) == 0 || IsSet(e, "reduce_all") || IsSet(e, "asvector") ||
      IsSet(e, "flatten"))
    extent.axes = EveryAxis(x);
  for (int64_t& axis : extent.axes) axis = static_cast<int64_t>(AxisOf(x, axis));
  std::ranges::sort(extent.axes);
  return extent;
}

Term Reduced(Rewriter& e, std::string_view op, Term x, const Extent& extent) {
  if (extent.axes.empty()) return x;
  // A sum of integers is int64.
  return Term(e, Reduce(e, op, x.value(), extent.axes, extent.keeps)).As(Dtype(x.value()));
}

Term Norm(Rewriter& e, Term x, double order, const Extent& extent) {
  if (std::isinf(order)) return Reduced(e, order > 0 ? "max" : "min", x.Apply("abs"), extent);
  if (order == 0) return Reduced(e, "sum", x.Mask("not_equal", 0), extent);
  if (order == 1) return Reduced(e, "sum", x.Apply("abs"), extent);
  if (order == 2) return Reduced(e, "sum", x * x, extent).Apply("sqrt");
  return Reduced(e, "sum", x.Apply("abs").Apply("elementwise_pow", order), extent)
      .Apply("elementwise_pow", 1 / order);
}

Term LogSumExp(Rewriter& e, Term x) {
  const Extent extent = ExtentOf(e);
  const Term shift = Reduced(e, "max", x, {extent.axes, true});
  const Term rest = Reduced(e, "sum", (x - shift).Apply("exp"), extent).Apply("log");
  return rest + (extent.keeps ? shift : Reduced(e, "max", shift, extent));
}

Results Normalised(Rewriter& e) {
  const Term x = Operand(e, "x");
  const Term squares = Reduced(e, "sum", x * x, {ExtentOf(e).axes, true});
  const Term length = (squares + NumberOf(e, "epsilon")).Apply("sqrt");
  return {(x / length).value(), length.value()};
}

Results Truth(Rewriter& e) {
  Term x = Operand(e, "x");
  if (Dtype(x.value()) != kBool) x = x.Apply("not_equal", 0);
  // A count, unlike a minimum or a maximum, is defined for no elements too.
  const bool wants_all = e.spec().short_name() == "all";
  const Term counted = wants_all ? x.As(kFloat32).Affine(-1, 1) : x.As(kFloat32);
  const Term count = Reduced(e, "sum", counted, ExtentOf(e));
  return {count.Apply(wants_all ? "less_than" : "greater_than", 0.5).value()};
}

// Paddle sums in the dtype of the result.
Results SumAsResult(Rewriter& e) {
  const Term x = Operand(e, "x");
  const DataType dtype = e.ResultType().dtype();
  if (Dtype(x.value()) == dtype && e.Get("dtype").as_dtype() == kUndefined) return {};
  return {Reduced(e, "sum", x.As(dtype), ExtentOf(e)).value()};
}

// One axis at a time, and the sizes of 1 go at the end.
Results ReduceStepwise(Rewriter& e) {
  const Extent extent = ExtentOf(e);
  const std::string_view op = e.spec().short_name();
  Term x = Operand(e, "x");
  if (Dtype(x.value()) != e.ResultType().dtype() || (op == "mean" && !HoldsFloats(x.value())))
    return {};
  for (const int64_t axis : extent.axes) x = Reduced(e, op, x, {{axis}, true});
  if (extent.keeps || extent.axes.empty()) return {x.value()};
  if (e.ResultType().dims().empty()) return {Reshaped(e, x.value(), {})};
  return {e.Emit("squeeze", {x.value(), e.Integers(extent.axes)})};
}

// The axes before and after a run of reduced ones are merged, which leaves at most three.
Results ReduceMerged(Rewriter& e) {
  const Dims axes = ExtentOf(e).axes;
  Value x = e.Input("x");
  const Dims shape(e.ResultType().dims().begin(), e.ResultType().dims().end());
  if (Rank(x) <= 4 || axes.back() - axes[0] >= std::ssize(axes) ||
      Dtype(x) != e.ResultType().dtype())
    return {};
  const auto merge = [&](int64_t first, int64_t last) {
    if (first < last) x = e.Emit("flatten", {x}, {{"start_axis", first}, {"stop_axis", last}});
  };
  merge(axes.back() + 1, Rank(x) - 1);
  merge(axes[0], axes.back());
  merge(0, axes[0] - 1);
  const Value reduced = Reduce(e, e.spec().short_name(), x, {axes[0] > 0 ? 1 : 0}, true);
  if (std::ranges::count(shape, kDynamic) <= 1) return {Reshaped(e, reduced, shape)};
  const Value sizes = ShapeOf(e, e.Input("x"));
  Results kept;
  for (int64_t axis = 0; axis < Rank(e.Input("x")); ++axis) {
    if (std::ranges::count(axes, axis) == 0) kept.push_back(Span(e, sizes, axis, axis + 1));
  }
  const Value result =
      e.Emit("reshape", {reduced, e.Emit("concat", {e.List(kept), e.Scalar(0, kInt32)})});
  return {ExtentOf(e).keeps ? e.Emit("unsqueeze", {result, e.Integers(axes)}) : result};
}

// Along one axis that is counted from the front and dropped, and in int64.
Results PlainArgmax(Rewriter& e) {
  const Extent extent = ExtentOf(e);
  Value x = e.Input("x");
  const bool is_whole = std::ssize(extent.axes) == Rank(x);
  const auto axis = static_cast<double>(is_whole ? 1 : extent.axes[0]);
  if (is_whole) x = e.Emit("reshape", {x, e.Integers({1, -1})});
  Value index = e.Emit(e.spec().short_name(), {x, e.Scalar(axis, kInt64)});
  if (is_whole) {
    index = Reshaped(e, index, Dims(e.ResultType().dims().size(), 1));
  } else if (extent.keeps) {
    index = e.Emit("unsqueeze", {index, e.Integers(extent.axes)});
  }
  return {e.Cast(index, e.ResultType().dtype())};
}

// The place of the first extreme is the number of elements before any has been met.
Results ArgmaxByCounting(Rewriter& e) {
  const Extent extent = ExtentOf(e);
  if (extent.axes.size() != 1) return {};
  const Term x = Operand(e, "x");
  const Term extreme = Reduced(e, e.spec().short_name().substr(3), x, {extent.axes, true});
  const Term is_extreme =
      x.Apply(e.spec().short_name() == "argmax" ? "greater_equal" : "less_equal", extreme)
          .As(kFloat32);
  const auto axis = static_cast<double>(extent.axes[0]);
  const Term met(e, e.Emit("cumsum", {is_extreme.value(), e.Scalar(axis, kInt32)}));
  return {Reduced(e, "sum", met.Mask("less_than", 0.5), extent).As(e.ResultType().dtype()).value()};
}

Results ArgminAsArgmax(Rewriter& e) {
  if (Dtype(e.Input("x")) == kUInt8) return {};
  return e.Variant("argmax", {(-Operand(e, "x")).value(), e.Optional("axis")});
}

Value Part(Rewriter& e, Value x, int64_t axis, int64_t start, int64_t end) {
  return e.Emit("slice", {x, e.Integers({start}), e.Integers({end})},
                {{"axes", Dims{axis}}, {"infer_flags", Dims{1}}});
}

Value Flipped(Rewriter& e, Value x, int64_t axis) {
  return e.Emit("flip", {x}, {{"axis", Dims{axis}}});
}

Results PlainCumsum(Rewriter& e) {
  Value x = e.Input("x");
  const bool is_flat = IsSet(e, "flatten");
  const bool is_reversed = IsSet(e, "reverse");
  if (Rank(x) == 0 && !is_flat) return {};
  const int64_t axis = is_flat ? 0 : ExtentOf(e).axes[0];
  if (is_flat) x = e.Emit("reshape", {x, e.Integers({-1})});
  if (IsObstacle(e, "form=one-of-several")) x = Scaled(e, x, 1);
  const Value terms = is_reversed ? Flipped(e, x, axis) : x;
  Value sums = e.Emit("cumsum", {terms, e.Scalar(static_cast<double>(axis), kInt32)});
  if (is_reversed) sums = Flipped(e, sums, axis);
  return {IsSet(e, "exclusive") ? e.Emit("subtract", {sums, x}) : sums};
}

// Each round doubles the run of elements that a product covers.
Results CumprodByDoubling(Rewriter& e) {
  Value x = e.Input("x");
  const auto axis = static_cast<int64_t>(AxisOf(x, e.Get("dim").as_int()));
  const int64_t size = x.type().dims()[axis];
  if (size < 0 || IsSet(e, "exclusive") || IsSet(e, "reverse")) return {};
  for (int64_t run = 1; run < size; run *= 2) {
    const Value done = Part(e, x, axis, 0, run);
    const Value rest =
        e.Emit("multiply", {Part(e, x, axis, run, size), Part(e, x, axis, 0, size - run)});
    x = e.Emit("concat", {e.List({done, rest}), e.Scalar(static_cast<double>(axis), kInt32)});
  }
  return {x};
}

Patterns All() {
  constexpr std::string_view kAsSum = "rewritten as a sum";
  return {
      {"extreme", Refused("amax amin"), "rewritten as max or min",
       [](Rewriter& e) {
         return Results{
             Reduced(e, e.spec().short_name().substr(1), Operand(e, "x"), ExtentOf(e)).value()};
       }},
      {"truth", Refused("all any"), "rewritten as a count", Truth},
      {"sum-as-result", Refused("sum"), "rewritten as cast and sum", SumAsResult},
      {"reduce-merged", Refused("sum mean max min prod"), "rewritten for a lower rank",
       ReduceMerged},
      {"reduce-stepwise", Refused("sum mean max min prod"), "rewritten axis by axis",
       ReduceStepwise},
      Formula(
          "mean-all", Refused("mean_all"), "rewritten as mean",
          [](Rewriter& e, Term x) { return Reduced(e, "mean", x, {EveryAxis(x.value()), false}); }),
      Formula("logsumexp", Refused("logsumexp"), "rewritten with max, exp and log", LogSumExp),
      Formula("p-norm", Refused("p_norm"), kAsSum,
              [](Rewriter& e, Term x) { return Norm(e, x, NumberOf(e, "porder"), ExtentOf(e)); }),
      Formula("frobenius-norm", Refused("frobenius_norm"), kAsSum,
              [](Rewriter& e, Term x) { return Norm(e, x, 2, ExtentOf(e)); }),
      Formula("distance", Refused("dist"), kAsSum,
              [](Rewriter& e, Term x) {
                const Term gap = x - Operand(e, "y");
                return Norm(e, gap, NumberOf(e, "p"), {EveryAxis(gap.value()), false});
              }),
      {"normalised", Refused("norm"), kAsSum, Normalised},
      {"plain-argmax", Refused("argmax argmin"), "rewritten for one axis", PlainArgmax},
      {"argmin", Refused("argmin"), "rewritten as argmax", ArgminAsArgmax},
      {"argmax-by-counting", Refused("argmax argmin"), "rewritten as a count", ArgmaxByCounting},
      {"plain-cumsum", Refused("cumsum"), "rewritten without its options", PlainCumsum},
      {"cumprod", Refused("cumprod"), "rewritten as slices and products", CumprodByDoubling},
  };
}

}  // namespace
}  // namespace reductions

Patterns ReductionLowerings() { return reductions::All(); }

}  // namespace pir::transform
