#include "transform/releases/rewrites.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <pirkit/ir/diagnostic.h>

#include "transform/releases/algebra.h"

namespace pir::transform {
namespace {

using enum DataType;

// Halves are summed as float32, as the kernels do.
Value Widen(Expansion& e, Value x) { return Dtype(x) == kFloat64 ? x : e.Cast(x, kFloat32); }

Results Linear(Expansion& e) {
  const Value product = e.Emit("matmul", {e.Input("input"), e.Input("weight")}, e.ResultType(),
                               {{"transpose_y", e.Get("transpose_weight")}});
  return {e.Map("add", {product, e.Input("bias")})};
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
Results MaskedFill(Expansion& e) {
  const Value x = e.Input("x");
  const Value mask = e.Input("mask");
  const Value whole =
      Covers(x, mask) ? x : e.Map("add", {e.FullLike(x, 0, kInt32), e.Cast(mask, kInt32)});
  Value shape;
  const auto stretch = [&](Value part) {
    if (part == whole || Covers(part, whole)) return part;
    if (!shape) shape = ShapeOf(e, whole);
    return e.Emit("expand", {part, shape}, e.WithDtype(whole.type(), Dtype(part)));
  };
  return {e.Map("where", {stretch(mask), stretch(e.Cast(e.Input("value"), Dtype(x))), stretch(x)})};
}

Value Variance(Expansion& e) {
  const Value x = Widen(e, e.Input("x"));
  const DataType dtype = Dtype(x);
  const std::vector<int64_t> axes = e.GetIntegers("axis");
  const Value deviation = e.Map("subtract", {x, e.Reduce("mean", x, axes, true)});
  const Value total =
      e.Reduce("sum", e.Map("square", {deviation}), axes, e.Get("keepdim").as_bool());
  const auto count = [&](Value tensor) {
    return e.Cast(e.Emit("numel", {tensor}, Type::Tensor(e.context(), kInt64, {})), dtype);
  };
  const Value freedom = e.Map("subtract", {e.Map("divide", {count(x), count(total)}),
                                           e.Number(e.Get("correction").as_double(), dtype)});
  return e.Map("divide", {total, e.Map("maximum", {freedom, e.Number(0, dtype)})});
}

Results Var(Expansion& e) { return {e.Cast(Variance(e), e.ResultType().dtype())}; }
Results Std(Expansion& e) { return {e.Cast(e.Map("sqrt", {Variance(e)}), e.ResultType().dtype())}; }

Results NanSum(Expansion& e) {
  Value x = e.Input("x");
  if (IsFloat(x)) x = e.Map("where", {e.Map("isnan", {x}, kBool), e.FullLike(x, 0, Dtype(x)), x});
  return {e.Emit("sum", {x, e.Integers(e.GetIntegers("axis"))}, e.ResultType(), {},
                 e.op().attributes())};
}

// `index` is `argmax` or `argmin`. No axis stands for the flattened tensor.
Value IndexOfExtreme(Expansion& e, std::string_view index, Value x, std::span<const int64_t> axes) {
  const Attribute keepdim = e.Get("keepdim");
  const Value axis = e.Number(axes.empty() ? 0 : static_cast<double>(axes[0]), kInt64);
  return e.Emit(index, {x, axis}, e.WithDtype(e.Reduced(x.type(), axes, keepdim.as_bool()), kInt64),
                {{"keepdims", keepdim}, {"flatten", Attribute::Bool(e.context(), axes.empty())}});
}

// Where there is a NaN, the median is the first of them.
Results Median(Expansion& e) {
  const Value x = e.Input("x");
  Results results =
      e.EmitOp("nanmedian", {&x, 1}, e.op().result_types(), {}, e.op().attributes())->results();
  if (!IsFloat(x) || results.empty()) return results;
  const std::vector<int64_t> axes = e.GetIntegers("axis");
  const Value nans = e.Cast(e.Map("isnan", {x}, kBool), kInt32);
  const Value has_nan = e.Cast(e.Reduce("max", nans, axes, e.Get("keepdim").as_bool()), kBool);
  const Value median = results[0];
  results[0] = e.Map("where", {has_nan, e.FullLike(median, std::nan(""), Dtype(median)), median});
  if (results.size() > 1 && !e.op().result(1).use_empty() && e.Get("mode").as_string() == "min") {
    results[1] =
        axes.size() > 1
            ? Value()
            : e.Map("where", {has_nan, IndexOfExtreme(e, "argmax", nans, axes), results[1]});
  }
  return results;
}

Results Extreme(Expansion& e, std::string_view reduction, std::string_view index) {
  const Value x = e.Input("x");
  std::vector<int64_t> axes;
  if (!e.Get("flatten").as_bool()) axes.push_back(e.Get("dim").as_int());
  return {e.Reduce(reduction, x, axes, e.Get("keepdim").as_bool()),
          IndexOfExtreme(e, index, x, axes)};
}

// It includes its end. An end half a step past the last element leaves no doubt about the count.
Results Range(Expansion& e) {
  const DataType dtype = e.ResultType().dtype();
  const auto bound = [&](std::string_view name) { return e.Cast(e.Input(name), dtype); };
  const Value start = bound("start");
  const Value step = bound("step");
  Value end = bound("end");
  if (IsFloat(start)) {
    const Value steps = e.Map("floor", {e.Map("divide", {e.Map("subtract", {end, start}), step})});
    const Value beyond = e.Map("add", {steps, e.Number(0.5, dtype)});
    end = e.Map("add", {start, e.Map("multiply", {beyond, step})});
  } else {
    end = e.Map("add", {end, e.Map("sign", {step})});
  }
  return {e.Emit("arange", {start, end, step}, e.ResultType(), {}, e.op().attributes())};
}

Results TruncDivide(Expansion& e) {
  const Value x = e.Input("x");
  const Value y = e.Input("y");
  if (IsFloat(x)) return {e.Map("trunc", {e.Map("divide", {x, y})})};
  const Value size = e.Map("floor_divide", {e.Map("abs", {x}), e.Map("abs", {y})});
  return {e.Map("multiply", {size, e.Map("multiply", {e.Map("sign", {x}), e.Map("sign", {y})})})};
}

Results ConvolveAndAdd(Expansion& e, std::string_view convolution) {
  const Value out = e.Emit(convolution, {e.Input("input"), e.Input("filter")}, e.ResultType(), {},
                           e.op().attributes());
  Value bias = e.Optional("bias");
  if (!bias) return {out};
  if (!e.Get("data_format").as_string().ends_with('C')) {
    std::vector<int64_t> dims(static_cast<size_t>(std::max<int64_t>(Rank(out) - 1, 1)), 1);
    dims[0] = Rank(bias) == 1 ? bias.type().dims()[0] : kDynamic;
    bias =
        e.Emit("reshape", {bias, e.Integers(dims)}, Type::Tensor(e.context(), Dtype(bias), dims));
  }
  return {e.Map("add", {out, bias})};
}

// The old op stacks the sign and the logarithm.
Results Slogdet(Expansion& e) {
  const Value x = e.Input("x");
  if (!IsFloat(x)) throw Error("a complex matrix has no equivalent");
  std::vector<int64_t> dims = {2};
  dims.insert(dims.end(), e.ResultType().dims().begin(), e.ResultType().dims().end());
  const Value both = e.Emit("slogdet", {x}, Type::Tensor(e.context(), Dtype(x), dims));
  const int64_t bounds[] = {0, 1, 2};
  const Attribute first_axis = Attribute::IntArray(e.context(), {bounds, 1});
  Results results;
  for (const size_t i : {0, 1}) {
    results.push_back(e.Emit("slice",
                             {both, e.Integers({&bounds[i], 1}), e.Integers({&bounds[i + 1], 1})},
                             e.ResultType(i),
                             {{"axes", first_axis},
                              {"decrease_axis", first_axis},
                              {"infer_flags", Attribute::IntArray(e.context(), {&bounds[1], 1})}}));
  }
  return results;
}

Results RmsNorm(Expansion& e) {
  const Value x = Widen(e, e.Input("x"));
  const bool has_shape = static_cast<bool>(e.op().attribute("normalized_shape"));
  std::vector<int64_t> axes(
      has_shape ? std::max<size_t>(e.GetIntegers("normalized_shape").size(), 1) : 1);
  std::iota(axes.begin(), axes.end(), -static_cast<int64_t>(axes.size()));
  const Value mean = e.Reduce("mean", e.Map("square", {x}), axes, true);
  const Value epsilon = e.Number(e.Get("epsilon").as_double(), Dtype(x));
  Value y = e.Map("multiply", {x, e.Map("rsqrt", {e.Map("add", {mean, epsilon})})});
  if (const Value scale = e.Optional("scale")) y = e.Map("multiply", {y, e.Cast(scale, Dtype(x))});
  return {e.Cast(y, e.ResultType().dtype())};
}

Results LayerNorm(Expansion& e) {
  const Value operands[] = {e.Input("x"), e.Input("scale"), e.Input("bias")};
  const Attribute last = Attribute::Int64(e.context(), Rank(operands[0]) - 1);
  return {e.EmitOp("layer_norm", operands, e.op().result_types(),
                   {{"epsilon", e.Get("epsilon")}, {"begin_norm_axis", last}})
              ->result(0)};
}

Results Swiglu(Expansion& e) {
  if (!e.Optional("y")) throw Error("the form with one operand has no equivalent");
  return {e.Map("multiply", {e.Map("silu", {e.Input("x")}), e.Input("y")})};
}

Results OutOfPlace(Expansion& e) { return e.Again(); }

constexpr Rewrite kRewrites[] = {
    {"linear", "linear_v2", "matmul and add", Linear},
    {"masked-fill", "masked_fill", "where", MaskedFill},
    {"var", "var", "a sum of squares", Var},
    {"std", "std", "the root of a sum of squares", Std},
    {"nansum", "nansum", "where and sum", NanSum},
    {"median", "median", "nanmedian", Median},
    {"max-with-index", "max_with_index", "max and argmax",
     [](Expansion& e) { return Extreme(e, "max", "argmax"); }},
    {"min-with-index", "min_with_index", "min and argmin",
     [](Expansion& e) { return Extreme(e, "min", "argmin"); }},
    {"rint", "rint", "floor and comparisons",
     [](Expansion& e) { return Results{Round(e, RoundHalfToEven)}; }},
    {"range", "range_v2", "arange", Range},
    {"trunc-divide", "trunc_divide", "a division and its rounding", TruncDivide},
    {"conv2d-bias", "depthwise_conv2d_bias", "depthwise_conv2d and add",
     [](Expansion& e) { return ConvolveAndAdd(e, "depthwise_conv2d"); }},
    {"conv3d-bias", "depthwise_conv3d_bias", "conv3d and add",
     [](Expansion& e) { return ConvolveAndAdd(e, "conv3d"); }},
    {"slogdet", "slogdet_v2", "slogdet and slice", Slogdet},
    {"rms-norm", "rms_norm", "mean, rsqrt and multiply", RmsNorm, "normalized_shape"},
    {"fast-rms-norm", "fast_rms_norm", "mean, rsqrt and multiply", RmsNorm},
    {"fast-layer-norm", "fast_ln", "layer_norm", LayerNorm},
    {"old-rms-norm", "rms_norm", "fused_rms_norm_quant",
     [](Expansion& e) { return e.RenameTo("fused_rms_norm_quant"); }, "begin_norm_axis"},
    {"fused-rms-norm", "fused_rms_norm_quant", "rms_norm",
     [](Expansion& e) { return e.RenameTo("rms_norm"); }},
    {"nonzero", "restrict_nonzero", "nonzero",
     [](Expansion& e) {
       return Results{e.Emit("nonzero", {e.Input("condition")}, e.ResultType())};
     }},
    {"shape64", "shape64", "shape and cast",
     [](Expansion& e) { return Results{e.Cast(ShapeOf(e, e.Input("input")), kInt64)}; }},
    {"swiglu", "swiglu", "silu and multiply", Swiglu},
};

bool Serves(const Rewrite& rewrite, std::string_view name) {
  constexpr std::string_view kDialect = "pd_op.";
  if (name.ends_with('_')) name.remove_suffix(1);
  return name.starts_with(kDialect) && name.substr(kDialect.size()) == rewrite.op;
}

}  // namespace

std::span<const Rewrite> AllRewrites() { return kRewrites; }

const Rewrite& OutOfPlaceRewrite() {
  static constexpr Rewrite kRewrite = {"out-of-place", "", "the plain op and an assignment",
                                       OutOfPlace};
  return kRewrite;
}

const Rewrite* FindRewrite(const OpSpec& from, const OpSpec* to) {
  for (const Rewrite& rewrite : kRewrites) {
    const auto defines = [&](const OpSpec* spec) {
      return spec != nullptr &&
             (rewrite.mark.empty() || spec->FindAttribute(rewrite.mark) != nullptr);
    };
    if (Serves(rewrite, from.name) && defines(&from) && !defines(to)) return &rewrite;
  }
  return nullptr;
}

void CheckDepth(int depth) {
  constexpr int kMaxDepth = 8;
  if (depth >= kMaxDepth) throw Error("its equivalent needs the op itself");
}

Parts Apply(const Rewrite& rewrite, Operation& op, Release source, Release target,
            const SpecTable& specs) {
  Expansion expansion(op, source, target, specs);
  try {
    return expansion.Commit(rewrite.expand(expansion));
  } catch (const Error&) {
    expansion.Abandon();
    throw;
  }
}

}  // namespace pir::transform
