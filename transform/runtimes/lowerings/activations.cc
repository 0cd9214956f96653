// Activations, as formulas that cannot overflow.
#include <numbers>

#include "transform/runtimes/lowerings.h"
#include "transform/runtimes/lowerings/term.h"

namespace pir::transform {
namespace activations {
namespace {

// x where it is positive, and else factor * (exp(x / width) - 1).
Term ExponentialUnit(Term x, double factor, double width) {
  const Term below = (x.Apply("minimum", 0) * (1 / width)).Apply("exp").Affine(factor, -factor);
  return x.Apply("maximum", 0) + below;
}

Term Leaky(Term x, double slope) {
  const Term below = x.Apply("minimum", 0) * slope;
  return x.Apply("maximum", 0) + below;
}

// log(1 + exp(x)).
Term SoftMaximum(Term x) {
  const Term excess = (-x.Apply("abs")).Apply("exp").Apply("log1p");
  return x.Apply("maximum", 0) + excess;
}

Term Softplus(Term x, double beta, double threshold) {
  const Term scaled = beta == 1 ? x : x * beta;
  const Term soft = beta == 1 ? SoftMaximum(x) : SoftMaximum(scaled) * (1 / beta);
  // Past this, the two differ by less than float32 can show.
  constexpr double kIdleThreshold = 20;
  if (threshold >= kIdleThreshold) return soft;
  const Term is_linear = scaled.Mask("greater_than", threshold);
  return soft + is_linear * (x - soft);
}

Term Gelu(Rewriter& e, Term x) {
  if (!e.Get("approximate").as_bool())
    return x * (x * (1 / std::numbers::sqrt2)).Apply("erf").Affine(0.5, 0.5);
  constexpr double kSlope = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  const Term inner = x * (x * x).Affine(kSlope * 0.044715, kSlope);
  // 1 + tanh(y) is 2 * sigmoid(2y). Some runtimes would fuse the first into their own gelu.
  return x * (inner * 2).Apply("sigmoid");
}

Term Prelu(Rewriter& e, Term x) {
  const Value alpha = e.Input("alpha");
  const std::string_view mode = e.Get("mode").as_string();
  const std::string_view format = e.Get("data_format").as_string();
  const int64_t rank = Rank(x.value());
  Dims shape(rank, 1);
  if (mode == "channel" && rank < 2) throw Error("it has no channels");
  if (mode == "channel") shape[format.size() > 2 && format.ends_with('C') ? rank - 1 : 1] = -1;
  for (int64_t axis = 1; mode == "element" && axis < rank; ++axis)
    shape[axis] = x.value().type().dims()[axis];
  const Term slopes(e, e.Emit("reshape", {alpha, e.Integers(shape)}));
  const Term below = x.Apply("minimum", 0) * slopes;
  return x.Apply("maximum", 0) + below;
}

Term Maxout(Rewriter& e, Term x) {
  const auto axis = static_cast<int64_t>(AxisOf(x.value(), e.Get("axis").as_int()));
  const int64_t groups = e.Get("groups").as_int();
  Dims shape(x.value().type().dims().begin(), x.value().type().dims().end());
  if (groups <= 0 || shape[axis] < 0) throw Error("its channels are not known");
  shape[axis] /= groups;
  shape.insert(shape.begin() + axis + 1, groups);
  return {e,
          Reduce(e, "max", e.Emit("reshape", {x.value(), e.Integers(shape)}), {axis + 1}, false)};
}

Term Along(Rewriter& e, std::string_view reduction, Term x) {
  const auto axis = static_cast<int64_t>(AxisOf(x.value(), e.Get("axis").as_int()));
  return {e, Reduce(e, reduction, x.value(), {axis}, true)};
}

// Paddle raises whatever lies further below the largest number to this.
constexpr double kLowestLogit = -64;

Term LogSoftmax(Rewriter& e, Term x) {
  const Term shifted = (x - Along(e, "max", x)).Apply("maximum", kLowestLogit);
  return shifted - Along(e, "sum", shifted.Apply("exp")).Apply("log");
}

Term Softmax(Rewriter& e, Term x) {
  const Term powers = (x - Along(e, "max", x)).Apply("exp");
  return powers / Along(e, "sum", powers);
}

Patterns All() {
  constexpr std::string_view kWithExp = "rewritten with exp";
  constexpr std::string_view kWithLog = "rewritten with exp and log";
  constexpr std::string_view kWithClip = "rewritten with clip";
  constexpr std::string_view kWithMask = "rewritten as a comparison and a product";
  constexpr std::string_view kWithMaximum = "rewritten with maximum and minimum";
  return {
      Formula("celu", Refused("celu"), kWithExp,
              [](Rewriter& e, Term x) {
                return ExponentialUnit(x, NumberOf(e, "alpha"), NumberOf(e, "alpha"));
              }),
      Formula("selu", Refused("selu"), kWithExp,
              [](Rewriter& e, Term x) {
                return ExponentialUnit(x, NumberOf(e, "alpha"), 1) * NumberOf(e, "scale");
              }),
      Formula("gelu", Refused("gelu"), "rewritten as its formula", Gelu),
      Formula("hardshrink", Refused("hardshrink"), kWithMask,
              [](Rewriter& e, Term x) {
                return x * x.Apply("abs").Mask(HasQuirk(e, Quirk::kZeroAtThreshold)
                                                   ? "greater_than"
                                                   : "greater_equal",
                                               NumberOf(e, "threshold"));
              }),
      Formula("hardsigmoid", Refused("hardsigmoid"), kWithClip,
              [](Rewriter& e, Term x) {
                return x.Affine(NumberOf(e, "slope"), NumberOf(e, "offset")).Clip(0, 1);
              }),
      Formula("hardswish", Refused("hardswish"), kWithClip,
              [](Rewriter&, Term x) { return x * x.Affine(1.0 / 6, 0.5).Clip(0, 1); }),
      Formula(
          "hardtanh", Refused("hardtanh"), kWithClip,
          [](Rewriter& e, Term x) { return x.Clip(NumberOf(e, "t_min"), NumberOf(e, "t_max")); }),
      Formula("leaky-relu", Refused("leaky_relu"), kWithMaximum,
              [](Rewriter& e, Term x) { return Leaky(x, NumberOf(e, "negative_slope")); }),
      Formula("log-softmax", Refused("log_softmax"), kWithLog, LogSoftmax),
      Formula("logsigmoid", Refused("logsigmoid"), kWithLog,
              [](Rewriter&, Term x) { return -SoftMaximum(-x); }),
      Formula("maxout", Refused("maxout"), "rewritten as reshape and max", Maxout),
      Formula("mish", Refused("mish"), "rewritten with tanh, exp and log",
              [](Rewriter& e, Term x) {
                return x * Softplus(x, 1, NumberOf(e, "lambda")).Apply("tanh");
              }),
      Formula("prelu", Refused("prelu"), kWithMaximum, Prelu),
      Formula("relu", Refused("relu"), "rewritten as maximum",
              [](Rewriter&, Term x) { return x.Apply("maximum", 0); }),
      Formula("rrelu", Refused("rrelu"), kWithMaximum,
              [](Rewriter& e, Term x) {
                if (!e.Get("is_test").as_bool()) throw Error("it is random");
                return Leaky(x, (NumberOf(e, "lower") + NumberOf(e, "upper")) / 2);
              }),
      Formula("silu", Refused("silu swish"), "rewritten as sigmoid and multiply",
              [](Rewriter&, Term x) { return x * x.Apply("sigmoid"); }),
      Formula("soft-relu", Refused("soft_relu"), kWithLog,
              [](Rewriter& e, Term x) {
                return SoftMaximum(x.Clip(-NumberOf(e, "threshold"), NumberOf(e, "threshold")));
              }),
      Formula("softmax", Refused("softmax"), kWithExp, Softmax),
      Formula("softplus", Refused("softplus"), kWithLog,
              [](Rewriter& e, Term x) {
                return Softplus(x, NumberOf(e, "beta"), NumberOf(e, "threshold"));
              }),
      Formula("softshrink", Refused("softshrink"), kWithClip,
              [](Rewriter& e, Term x) {
                return x - x.Clip(-NumberOf(e, "threshold"), NumberOf(e, "threshold"));
              }),
      Formula("softsign", Refused("softsign"), "rewritten as abs and divide",
              [](Rewriter&, Term x) { return x / (x.Apply("abs") + 1); }),
      Formula("stanh", Refused("stanh"), "rewritten as tanh and scale",
              [](Rewriter& e, Term x) {
                return (x * NumberOf(e, "scale_a")).Apply("tanh") * NumberOf(e, "scale_b");
              }),
      Formula("tanh", Refused("tanh"), "rewritten as sigmoid and scale",
              [](Rewriter&, Term x) { return (x * 2).Apply("sigmoid").Affine(2, -1); }),
      Formula("tanh-shrink", Refused("tanh_shrink"), "rewritten as tanh and subtract",
              [](Rewriter&, Term x) { return x - x.Apply("tanh"); }),
      Formula("thresholded-relu", Refused("thresholded_relu"), kWithMask,
              [](Rewriter& e, Term x) {
                const Term is_kept = x.Mask("greater_than", NumberOf(e, "threshold"));
                const Term kept = x * is_kept;
                const double other = e.op().attribute("value") ? NumberOf(e, "value") : 0;
                return other == 0 ? kept : kept + is_kept.Affine(-other, other);
              }),
  };
}

}  // namespace
}  // namespace activations

Patterns ActivationLowerings() { return activations::All(); }

}  // namespace pir::transform
