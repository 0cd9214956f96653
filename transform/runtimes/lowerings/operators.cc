// Arithmetic, comparisons and logic on two operands.
#include <cmath>
#include <limits>

#include "transform/runtimes/lowerings.h"
#include "transform/runtimes/lowerings/term.h"

namespace pir::transform {
namespace operators {
namespace {

using enum DataType;

Term Bound(Rewriter& e, std::string_view name, Value x) {
  // A bound of one element must not raise the rank.
  const Value bound = e.Cast(e.Input(name), Dtype(x));
  return {e, Rank(bound) > Rank(x) ? Reshaped(e, bound, {}) : bound};
}

Results Clip(Rewriter& e) {
  Term x = Operand(e, "x");
  for (const auto& [name, op] : {std::pair("min", "maximum"), {"max", "minimum"}}) {
    const std::optional<double> number = e.NumberIn(e.Input(name));
    // Paddle writes the largest number for a bound that is left out.
    const double limit = HoldsFloats(x.value()) ? std::numeric_limits<float>::max()
                                                : std::numeric_limits<int32_t>::max();
    if (number && std::abs(*number) >= limit) continue;
    x = number ? x.Apply(op, HoldsFloats(x.value()) ? *number : std::trunc(*number))
               : x.Apply(op, Bound(e, name, x.value()));
  }
  return {x.value()};
}

// Paddle casts the factor and the bias to the dtype of `x`.
Results Scale(Rewriter& e) {
  const Term x = Operand(e, "x");
  const auto cast = [&](double number) {
    return HoldsFloats(x.value()) ? number : std::trunc(number);
  };
  const std::optional<double> factor = e.NumberIn(e.Input("scale"));
  const double bias = cast(NumberOf(e, "bias"));
  const bool is_after = e.Get("bias_after_scale").as_bool();
  Term result = is_after || bias == 0 ? x : x.Apply("add", bias);
  result = factor ? result.Apply("multiply", cast(*factor)) : result * Bound(e, "scale", x.value());
  return {(is_after && bias != 0 ? result.Apply("add", bias) : result).value()};
}

Results Pow(Rewriter& e) {
  constexpr double kMostFactors = 8;
  const Term x = Operand(e, "x");
  const double exponent = HoldsFloats(x.value()) ? NumberOf(e, "y") : std::trunc(NumberOf(e, "y"));
  if (exponent < 1 || exponent > kMostFactors || exponent != std::trunc(exponent))
    return {x.Apply("elementwise_pow", exponent).value()};
  Term product = x;
  for (int factors = 1; factors < static_cast<int>(exponent); ++factors) product = product * x;
  return {product.value()};
}

bool MayDifferInSign(const Rewriter& e) {
  return e.ranges().MayBeNegative(e.Input("x")) || e.ranges().MayBeNegative(e.Input("y"));
}

// Of integers, `divide` rounds toward zero and `floor_divide` down.
Results Divide(Rewriter& e) {
  const Term x = Operand(e, "x");
  const Term y = Operand(e, "y");
  if (!IsInteger(e.ResultType().dtype())) return {};
  const Term low = x.Apply("floor_divide", y);
  if (!MayDifferInSign(e)) return {low.value()};
  const Term is_inexact = (x - low * y).Mask("not_equal", 0);
  return {(low + is_inexact * low.Mask("less_than", 0)).value()};
}

Results FloorDivide(Rewriter& e) {
  const Term x = Operand(e, "x");
  const Term y = Operand(e, "y");
  const Term quotient = x / y;
  if (HoldsFloats(x.value())) return {quotient.Apply("floor").value()};
  if (!MayDifferInSign(e)) return {quotient.value()};
  const Term rest = x - quotient * y;
  return {(quotient - (rest * y.Apply("sign")).Mask("less_than", 0)).value()};
}

Results Remainder(Rewriter& e) {
  const Term x = Operand(e, "x");
  const Term y = Operand(e, "y");
  return {(x - x.Apply("floor_divide", y) * y).value()};
}

Results Lerp(Rewriter& e) {
  const Term x = Operand(e, "x");
  return {(x + Operand(e, "weight") * (Operand(e, "y") - x)).value()};
}

Results AddAll(Rewriter& e) {
  const Results items = e.Items(e.Optional("inputs"));
  Value sum = items.at(0);
  for (size_t i = 1; i < items.size(); ++i) sum = e.Emit("add", {sum, items[i]});
  return {sum};
}

// Each NaN gives way to the other operand.
Results IgnoringNan(Rewriter& e) {
  const Value x = e.Input("x");
  const Value y = e.Input("y");
  const std::string_view op = e.spec().short_name() == "fmax" ? "maximum" : "minimum";
  if (!HoldsFloats(x)) return {e.Emit(op, {x, y})};
  const auto or_else = [&](Value own, Value other) {
    const Value wide = e.Emit("add", {own, FullLike(e, other, 0, Dtype(own))});
    const Value spare = e.Emit("add", {other, FullLike(e, own, 0, Dtype(own))});
    return e.Emit("where", {e.Emit("isnan", {wide}), spare, wide});
  };
  return {e.Emit(op, {or_else(x, y), or_else(y, x)})};
}

Results IsClose(Rewriter& e) {
  const std::optional<double> relative = e.NumberIn(e.Input("rtol"));
  const std::optional<double> absolute = e.NumberIn(e.Input("atol"));
  const Term y = Operand(e, "y");
  if (!relative || !absolute || e.Get("equal_nan").as_bool() || !HoldsFloats(y.value())) return {};
  const Term gap = (Operand(e, "x") - y).Apply("abs");
  return {gap.Apply("less_equal", y.Apply("abs").Affine(*relative, *absolute)).value()};
}

// Adding zeros stretches an operand, and keeps an infinity.
Results CompareLikeShapes(Rewriter& e) {
  const Value x = e.Input("x");
  const Value y = e.Input("y");
  const auto stretched = [&](Value own, Value other) {
    return e.Emit("add", {own, FullLike(e, other, 0, Dtype(own))});
  };
  if (Dtype(x) == kBool || !IsObstacle(e, "form=stretched-comparison")) return {};
  return e.Again({stretched(x, y), stretched(y, x)});
}

Results CompareAsNumbers(Rewriter& e) {
  const Value x = e.Input("x");
  const Value y = e.Input("y");
  if (Dtype(x) != kBool || Dtype(y) != kBool) return {};
  return e.Again({e.Cast(x, kFloat32), e.Cast(y, kFloat32)});
}

Results BitsAsLogic(Rewriter& e) {
  if (e.ResultType().dtype() != kBool) return {};
  const std::string_view name = e.spec().short_name();
  return e.EmitAll("logical" + std::string(name.substr(name.find('_'))), e.op().operands());
}

Results LogicAsArithmetic(Rewriter& e) {
  const auto truth = [&](std::string_view name) {
    const Term operand = Operand(e, name);
    return (Dtype(operand.value()) == kBool ? operand : operand.Apply("not_equal", 0)).As(kFloat32);
  };
  const std::string_view name = e.spec().short_name();
  const Term x = truth("x");
  if (name == "logical_not") return {x.Apply("less_than", 0.5).value()};
  const Term count = x + truth("y");
  if (name == "logical_xor") return {count.Apply("equal", 1).value()};
  return {count.Apply("greater_than", name == "logical_and" ? 1.5 : 0.5).value()};
}

Results ChooseByComparison(Rewriter& e) {
  const Term x = Operand(e, "x");
  const Term y = Operand(e, "y");
  if (!IsInteger(Dtype(x.value())) || Dtype(x.value()) != Dtype(y.value())) return {};
  const Term step = y - x;
  const bool wants_more = e.spec().short_name() == "maximum";
  return {(x + step * step.Mask(wants_more ? "greater_than" : "less_than", 0)).value()};
}

Patterns All() {
  constexpr std::string_view kComparisons =
      "equal not_equal less_than less_equal greater_than greater_equal";
  return {
      {"clip", Refused("clip"), "rewritten as maximum and minimum", Clip},
      {"scale", Refused("scale"), "rewritten as multiply and add", Scale},
      {"pow", Refused("pow"), "rewritten as products, or as elementwise_pow", Pow},
      {"divide", Refused("divide"), "rewritten with floor_divide", Divide},
      {"floor-divide", Refused("floor_divide"), "rewritten with divide", FloorDivide},
      {"remainder", Refused("remainder"), "rewritten with floor_divide", Remainder},
      {"lerp", Refused("lerp"), "rewritten as its formula", Lerp},
      {"add-all", Refused("add_n"), "rewritten as add", AddAll},
      {"ignoring-nan", Refused("fmax fmin"), "rewritten with isnan and where", IgnoringNan},
      {"isclose", Refused("isclose"), "rewritten as a comparison", IsClose},
      {"compare-numbers", Refused(kComparisons), "given floats", CompareAsNumbers},
      {"compare-like-shapes", Refused(kComparisons), "given operands of one shape",
       CompareLikeShapes},
      {"bits-as-logic", Refused("bitwise_and bitwise_or bitwise_xor bitwise_not"),
       "rewritten as a logical op", BitsAsLogic},
      {"logic-as-arithmetic", Refused("logical_and logical_or logical_xor logical_not"),
       "rewritten as a sum and a comparison", LogicAsArithmetic},
      {"choose-integer", Refused("maximum minimum"), "rewritten as a comparison and a product",
       ChooseByComparison},
  };
}

}  // namespace
}  // namespace operators

Patterns OperatorLowerings() { return operators::All(); }

}  // namespace pir::transform
