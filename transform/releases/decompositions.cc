// Ops that some target lacks, in terms of ops that it has.
#include <algorithm>
#include <cmath>
#include <numeric>

#include <pirkit/ir/diagnostic.h>

#include "transform/engine/algebra.h"
#include "transform/releases/patterns.h"

namespace pir::transform {
namespace {

using enum DataType;

// Halves are summed as float32, as the kernels do.
Value Widen(Rewriter& e, Value x) { return Dtype(x) == kFloat64 ? x : e.Cast(x, kFloat32); }

Results Linear(Rewriter& e) {
  const Value product = e.Emit("matmul", {e.Input("input"), e.Input("weight")},
                               {{"transpose_y", e.Get("transpose_weight")}});
  return {e.Emit("add", {product, e.Input("bias")})};
}

// Whether broadcasting with `other` leaves the shape of `x` alone, whatever the unknown sizes are.
bool Covers(Value x, Value other) {
  const auto own = x.type().dims();
  const auto others = other.type().dims();
  return others.size() <= own.size() &&
         std::equal(others.rbegin(), others.rend(), own.rbegin(),
                    [](int64_t theirs, int64_t ours) { return theirs == 1 || ours > 1; });
}

// `where` does not broadcast.
Results MaskedFill(Rewriter& e) {
  const Value x = e.Input("x");
  const Value mask = e.Input("mask");
  const Value whole =
      Covers(x, mask) ? x : e.Emit("add", {FullLike(e, x, 0, kInt32), e.Cast(mask, kInt32)});
  Value shape;
  const auto stretch = [&](Value part) {
    if (part == whole || Covers(part, whole)) return part;
    if (!shape) shape = ShapeOf(e, whole);
    return e.Emit("expand", {part, shape});
  };
  return {
      e.Emit("where", {stretch(mask), stretch(e.Cast(e.Input("value"), Dtype(x))), stretch(x)})};
}

Value Variance(Rewriter& e) {
  const Value x = Widen(e, e.Input("x"));
  const DataType dtype = Dtype(x);
  const std::vector<int64_t> axes = e.GetIntegers("axis");
  const Value deviation = e.Emit("subtract", {x, Reduce(e, "mean", x, axes, true)});
  const Value total =
      Reduce(e, "sum", e.Emit("square", {deviation}), axes, e.Get("keepdim").as_bool());
  const auto count = [&](Value tensor) { return e.Cast(e.Emit("numel", {tensor}), dtype); };
  const double correction = e.Get("correction").as_double();
  const Value size = e.Emit("divide", {count(x), count(total)});
  const Value freedom = e.Emit("subtract", {size, e.Number(correction, dtype)});
  const Value zero = e.Number(0, dtype);
  const Value variance = e.Emit("divide", {total, e.Emit("maximum", {freedom, zero})});
  if (correction <= 1) return variance;
  // A correction past the count gives 0, unless there are no elements at all.
  const Value zeros = FullLike(e, total, 0, dtype);
  const Value is_past = e.Emit("logical_and", {e.Emit("less_than", {freedom, zeros}),
                                               e.Emit("greater_than", {size, zeros})});
  return e.Emit("where", {is_past, zeros, variance});
}

Results Var(Rewriter& e) { return {e.Cast(Variance(e), e.ResultType().dtype())}; }
Results Std(Rewriter& e) { return {e.Cast(e.Emit("sqrt", {Variance(e)}), e.ResultType().dtype())}; }

Results NanSum(Rewriter& e) {
  Value x = e.Input("x");
  if (HoldsFloats(x)) x = e.Emit("where", {e.Emit("isnan", {x}), FullLike(e, x, 0, Dtype(x)), x});
  return e.Variant("sum", {x, e.Integers(e.GetIntegers("axis"))});
}

// `index` is `argmax` or `argmin`. No axis stands for the flattened tensor.
Value IndexOfExtreme(Rewriter& e, std::string_view index, Value x, const Dims& axes) {
  const Value axis = e.Number(axes.empty() ? 0 : static_cast<double>(axes[0]), kInt64);
  return e.Emit(index, {x, axis}, {{"keepdims", e.Get("keepdim")}, {"flatten", axes.empty()}});
}

// Where there is a NaN, the median is the first of them.
Results Median(Rewriter& e) {
  const Value x = e.Input("x");
  Results results = e.Variant("nanmedian", {x});
  if (!HoldsFloats(x) || results.empty()) return results;
  const std::vector<int64_t> axes = e.GetIntegers("axis");
  const Value nans = e.Cast(e.Emit("isnan", {x}), kInt32);
  const Value has_nan = e.Cast(Reduce(e, "max", nans, axes, e.Get("keepdim").as_bool()), kBool);
  const Value median = results[0];
  results[0] = e.Emit("where", {has_nan, FullLike(e, median, std::nan(""), Dtype(median)), median});
  if (results.size() > 1 && !e.op().result(1).use_empty() && e.Get("mode").as_string() == "min") {
    results[1] =
        axes.size() > 1
            ? Value()
            : e.Emit("where", {has_nan, IndexOfExtreme(e, "argmax", nans, axes), results[1]});
  }
  return results;
}

Results Extreme(Rewriter& e, std::string_view reduction, std::string_view index) {
  const Value x = e.Input("x");
  std::vector<int64_t> axes;
  if (!e.Get("flatten").as_bool()) axes.push_back(e.Get("dim").as_int());
  return {Reduce(e, reduction, x, axes, e.Get("keepdim").as_bool()),
          IndexOfExtreme(e, index, x, axes)};
}

// It includes its end. An end half a step past the last element leaves no doubt about the count.
Results Range(Rewriter& e) {
  const DataType dtype = e.ResultType().dtype();
  const auto bound = [&](std::string_view name) { return e.Cast(e.Input(name), dtype); };
  const Value start = bound("start");
  const Value step = bound("step");
  Value end = bound("end");
  if (HoldsFloats(start)) {
    const Value steps =
        e.Emit("floor", {e.Emit("divide", {e.Emit("subtract", {end, start}), step})});
    const Value beyond = e.Emit("add", {steps, e.Number(0.5, dtype)});
    end = e.Emit("add", {start, e.Emit("multiply", {beyond, step})});
  } else {
    end = e.Emit("add", {end, e.Emit("sign", {step})});
  }
  return e.Variant("arange", {start, end, step});
}

Results TruncDivide(Rewriter& e) {
  const Value x = e.Input("x");
  const Value y = e.Input("y");
  if (HoldsFloats(x)) return {e.Emit("trunc", {e.Emit("divide", {x, y})})};
  const Value size = e.Emit("floor_divide", {e.Emit("abs", {x}), e.Emit("abs", {y})});
  return {
      e.Emit("multiply", {size, e.Emit("multiply", {e.Emit("sign", {x}), e.Emit("sign", {y})})})};
}

Results ConvolveAndAdd(Rewriter& e, std::string_view convolution) {
  const Value out = e.Variant(convolution, {e.Input("input"), e.Input("filter")})[0];
  Value bias = e.Optional("bias");
  if (!bias) return {out};
  if (!e.Get("data_format").as_string().ends_with('C')) {
    std::vector<int64_t> dims(static_cast<size_t>(std::max<int64_t>(Rank(out) - 1, 1)), 1);
    dims[0] = Rank(bias) == 1 ? bias.type().dims()[0] : kDynamic;
    bias = Reshaped(e, bias, dims);
  }
  return {e.Emit("add", {out, bias})};
}

// The old op stacks the sign and the logarithm.
Results Slogdet(Rewriter& e) {
  const Value x = e.Input("x");
  if (!HoldsFloats(x)) throw Error("a complex matrix has no equivalent");
  const Value both = e.Emit("slogdet", {x});
  return {Element(e, both, 0), Element(e, both, 1)};
}

Results RmsNorm(Rewriter& e) {
  const Value x = Widen(e, e.Input("x"));
  const bool has_shape = static_cast<bool>(e.op().attribute("normalized_shape"));
  std::vector<int64_t> axes(
      has_shape ? std::max<size_t>(e.GetIntegers("normalized_shape").size(), 1) : 1);
  std::iota(axes.begin(), axes.end(), -static_cast<int64_t>(axes.size()));
  const Value mean = Reduce(e, "mean", e.Emit("square", {x}), axes, true);
  const Value epsilon = e.Number(e.Get("epsilon").as_double(), Dtype(x));
  Value y = e.Emit("multiply", {x, e.Emit("rsqrt", {e.Emit("add", {mean, epsilon})})});
  if (const Value scale = e.Optional("scale")) y = e.Emit("multiply", {y, e.Cast(scale, Dtype(x))});
  return {e.Cast(y, e.ResultType().dtype())};
}

Results LayerNorm(Rewriter& e) {
  const Value x = e.Input("x");
  return {e.Variant("layer_norm", {x, e.Input("scale"), e.Input("bias")},
                    {{"begin_norm_axis", Rank(x) - 1}})[0]};
}

Results Swiglu(Rewriter& e) {
  if (!e.Optional("y")) throw Error("the form with one operand has no equivalent");
  return {e.Emit("multiply", {e.Emit("silu", {e.Input("x")}), e.Input("y")})};
}

Value Times(Rewriter& e, Value x, double factor) {
  return factor == 1 ? x : e.Emit("multiply", {x, e.Number(factor, Dtype(x))});
}

// A NaN stays.
Results ThresholdedRelu(Rewriter& e) {
  const Value x = e.Input("x");
  const Value threshold = e.Number(e.Get("threshold").as_double(), Dtype(x));
  const Value value = FullLike(e, x, e.Get("value").as_double(), Dtype(x));
  return {e.Emit("where", {e.Emit("less_equal", {x, threshold}), value, x})};
}

Results Baddbmm(Rewriter& e) {
  const Value product = e.Emit("matmul", {e.Input("x"), e.Input("y")});
  return {e.Emit("add", {Times(e, product, e.Get("alpha").as_double()),
                         Times(e, e.Input("input"), e.Get("beta").as_double())})};
}

// The reciprocal tells the sign of a zero.
Results Copysign(Rewriter& e) {
  const Value x = e.Input("x");
  const Value y = e.Cast(e.Input("y"), Dtype(e.Input("y")) == kFloat64 ? kFloat64 : kFloat32);
  const Value sum = e.Emit("add", {y, e.Emit("reciprocal", {y})});
  const Value is_negative = e.Emit("less_than", {sum, e.Number(0, Dtype(y))});
  const Value sign =
      e.Emit("subtract", {e.Number(1, Dtype(x)), Times(e, e.Cast(is_negative, Dtype(x)), 2)});
  return {e.Emit("multiply", {e.Emit("abs", {x}), sign})};
}

Results LpPool(Rewriter& e) {
  if (e.Get("ceil_mode").as_bool() || e.Get("adaptive").as_bool() ||
      e.Get("global_pooling").as_bool())
    throw Error("only windows of one size have an equivalent");
  // `pool2d` divides by less than the area where the padding behind exceeds that in front.
  const Dims paddings = e.GetIntegers("paddings");
  if (e.Get("padding_algorithm").as_string() == "SAME" ||
      (paddings.size() == 4 && (paddings[1] > paddings[0] || paddings[3] > paddings[2])))
    throw Error("SAME padding, or more behind an axis than in front of it, has no equivalent");
  const double norm = e.Get("norm_type").as_double();
  const auto power = [&](Value x, double exponent) {
    return e.Emit("pow", {x}, {{"y", exponent}});
  };
  const Dims window = e.GetIntegers("kernel_size");
  double area = 1;
  for (const int64_t size : window) area *= static_cast<double>(size);
  const Value mean = e.Variant("pool2d", {power(e.Input("x"), norm), e.Integers(window)},
                               {{"pooling_type", "avg"}, {"exclusive", false}})[0];
  return {power(Times(e, mean, area), 1 / norm)};
}

Results KlDivergenceOfLogs(Rewriter& e) {
  return e.Again({e.Input("x"), e.Emit("exp", {e.Input("label")})}, {{"log_target", false}});
}

// Nothing reads the two matrices, so their sizes are left open.
Results SingularValues(Rewriter& e) {
  const Value x = e.Input("x");
  const Type matrix = Type::Tensor(e.context(), Dtype(x), Dims(Rank(x), kDynamic));
  return {e.Variant("svd", {x}, {}, {matrix, e.ResultType(), matrix}).at(1)};
}

// Stability shows only in the indices.
Results SortValues(Rewriter& e) {
  if (!e.op().result(1).use_empty()) throw Error("the legacy sort is not stable");
  return e.Again(e.op().operands(), {{"stable", false}});
}

}  // namespace

Patterns Decompositions() {
  return {
      {"linear", Refused("linear_v2"), "rewritten as matmul and add", Linear},
      {"masked-fill", Refused("masked_fill"), "rewritten as where", MaskedFill},
      {"var", Refused("var"), "rewritten as a sum of squares", Var},
      {"std", Refused("std"), "rewritten as the root of a sum of squares", Std},
      {"nansum", Refused("nansum"), "rewritten as where and sum", NanSum},
      {"median", Refused("median"), "rewritten as nanmedian", Median},
      {"max-with-index", Refused("max_with_index"), "rewritten as max and argmax",
       [](Rewriter& e) { return Extreme(e, "max", "argmax"); }},
      {"min-with-index", Refused("min_with_index"), "rewritten as min and argmin",
       [](Rewriter& e) { return Extreme(e, "min", "argmin"); }},
      {"rint", Refused("rint"), "rewritten as floor and comparisons",
       [](Rewriter& e) { return Results{Round(e, RoundHalfToEven)}; }},
      {"range", Refused("range_v2"), "rewritten as arange", Range},
      {"trunc-divide", Refused("trunc_divide"), "rewritten as a division and its rounding",
       TruncDivide},
      {"conv2d-bias", Refused("depthwise_conv2d_bias"), "rewritten as depthwise_conv2d and add",
       [](Rewriter& e) { return ConvolveAndAdd(e, "depthwise_conv2d"); }},
      {"conv3d-bias", Refused("depthwise_conv3d_bias"), "rewritten as conv3d and add",
       [](Rewriter& e) { return ConvolveAndAdd(e, "conv3d"); }},
      {"slogdet", Refused("slogdet_v2"), "rewritten as slogdet and slice", Slogdet},
      {"rms-norm", Refused("rms_norm", "normalized_shape"), "rewritten as mean, rsqrt and multiply",
       RmsNorm},
      {"fast-rms-norm", Refused("fast_rms_norm"), "rewritten as mean, rsqrt and multiply", RmsNorm},
      {"fast-layer-norm", Refused("fast_ln"), "rewritten as layer_norm", LayerNorm},
      {"old-rms-norm", Refused("rms_norm", "begin_norm_axis"), "rewritten as fused_rms_norm_quant",
       [](Rewriter& e) { return e.RenameTo("fused_rms_norm_quant"); }},
      {"fused-rms-norm", Refused("fused_rms_norm_quant"), "rewritten as rms_norm",
       [](Rewriter& e) { return e.RenameTo("rms_norm"); }},
      {"nonzero", Refused("restrict_nonzero"), "rewritten as nonzero",
       [](Rewriter& e) { return Results{e.Emit("nonzero", {e.Input("condition")})}; }},
      {"shape64", Refused("shape64"), "rewritten as shape and cast",
       [](Rewriter& e) { return Results{e.Cast(ShapeOf(e, e.Input("input")), kInt64)}; }},
      {"swiglu", Refused("swiglu"), "rewritten as silu and multiply", Swiglu},
      {"unstable-sort", Refused("argsort"), "rewritten as a sort that is not stable", SortValues},
      {"baddbmm", Refused("baddbmm"), "rewritten as matmul and add", Baddbmm},
      {"copysign", Refused("copysign"), "rewritten as abs and multiply", Copysign},
      {"log-target", Refused("kldiv_loss"), "rewritten with exp", KlDivergenceOfLogs},
      {"lp-pool", Refused("lp_pool2d"), "rewritten as pow and pool2d", LpPool},
      {"svdvals", Refused("svdvals"), "rewritten as svd", SingularValues},
      {"threshold-value", Refused("thresholded_relu"), "rewritten as where", ThresholdedRelu},
  };
}

}  // namespace pir::transform
