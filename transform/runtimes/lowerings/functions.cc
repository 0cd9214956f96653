// Functions of one number, in terms of those that every runtime has.
#include <cmath>
#include <limits>
#include <numbers>

#include "transform/runtimes/lowerings/term.h"

namespace pir::transform {
namespace functions {
namespace {

using std::numbers::pi;

// It keeps 0 out of a divisor, and changes no other.
constexpr double kTiny = 1e-37;

// The highest power comes first.
Term Polynomial(Term x, std::initializer_list<double> factors) {
  const double* factor = factors.begin();
  Term sum = x.Affine(factor[0], factor[1]);
  for (factor += 2; factor != factors.end(); ++factor) sum = sum * x + *factor;
  return sum;
}

void NeedSingles(Term x) {
  if (Dtype(x.value()) == DataType::kFloat64) throw Error("the formula is too coarse for float64");
}

// The second term gives back what rounding took from 1 + x.
Term LogOfNext(Rewriter& /*e*/, Term x) {
  const Term sum = x + 1;
  const Term lost = x - sum.Apply("subtract", 1);
  const Term correction = lost / sum.Apply("maximum", kTiny);
  return sum.Apply("log") + correction;
}

Term ExpMinusOne(Rewriter& /*e*/, Term x) {
  const Term half = (x * 0.5).Apply("tanh");
  return half * (x.Apply("exp") + 1);
}

Term Sinh(Rewriter& /*e*/, Term x) {
  const Term rising = x.Apply("expm1");
  return (rising - (-x).Apply("expm1")) * 0.5;
}

Term Cosh(Rewriter& /*e*/, Term x) {
  const Term rising = x.Apply("exp");
  return (rising + (-x).Apply("exp")) * 0.5;
}

Term Asinh(Rewriter& /*e*/, Term x) {
  const Term size = x.Apply("abs");
  const Term excess = size * (size / ((x * x + 1).Apply("sqrt") + 1));
  const Term result = (size + excess).Apply("log1p");
  return result * x.Apply("sign");
}

Term Atanh(Rewriter& /*e*/, Term x) {
  const Term above = x.Apply("log1p");
  return (above - (-x).Apply("log1p")) * 0.5;
}

// Three halvings of the angle bring its tangent below 0.2, where the series is exact for float32.
Term AtanBySeries(Rewriter& /*e*/, Term x) {
  NeedSingles(x);
  Term t = x.Clip(-1e15, 1e15);
  for (int i = 0; i < 3; ++i) t = t / ((t * t + 1).Apply("sqrt") + 1);
  return t * Polynomial(t * t, {8.0 / 9, -8.0 / 7, 8.0 / 5, -8.0 / 3, 8});
}

// The angle is found in the first eighth of the circle, and then mirrored.
Term Angle(Term y, Term x) {
  const Term height = y.Apply("abs");
  const Term width = x.Apply("abs");
  const Term longer = height.Apply("maximum", width).Apply("maximum", kTiny);
  Term angle = (height.Apply("minimum", width) / longer).Apply("atan");
  const auto mirror = [&](Term is_due, double line) {
    angle = angle + is_due * angle.Affine(-2, 2 * line);
  };
  mirror((height - width).Mask("greater_than", 0), pi / 4);
  mirror(x.Mask("less_than", 0), pi / 2);
  mirror(y.Mask("less_than", 0), 0);
  return angle;
}

Term Cosine(Term sine) {
  const Term below = sine.Affine(-1, 1);
  return (below * (sine + 1)).Apply("sqrt");
}

// Formula 7.1.26 of Abramowitz and Stegun, which errs by less than 1.5e-7.
Term Erf(Rewriter& /*e*/, Term x) {
  NeedSingles(x);
  const Term t = x.Apply("abs").Affine(0.3275911, 1).Apply("reciprocal");
  const Term tail =
      t * Polynomial(t, {1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592});
  const Term size = (tail * (-(x * x)).Apply("exp")).Affine(-1, 1);
  return size * x.Apply("sign");
}

Term Logit(Rewriter& e, Term x) {
  const double margin = NumberOf(e, "eps");
  const Term chance = margin == 0 ? x : x.Clip(margin, 1 - margin);
  return (chance / chance.Affine(-1, 1)).Apply("log");
}

// These keep integers too.
Results Sign(Rewriter& e) {
  const Term x = Operand(e, "x");
  const Term is_positive = x.Mask("greater_than", 0);
  return {(is_positive - x.Mask("less_than", 0)).value()};
}

Results Abs(Rewriter& e) {
  const Term x = Operand(e, "x");
  if (Dtype(x.value()) == DataType::kUInt8) return {};
  return {x.Apply("maximum", -x).value()};
}

Results Whole(Rewriter& e) {
  const Value x = e.op().operand(0);
  return IsInteger(Dtype(x)) ? Results{x} : Results();
}

Results IsFinite(Rewriter& e, std::string_view comparison) {
  if (Dtype(e.Input("x")) != DataType::kFloat32) return {};
  return {
      Operand(e, "x").Apply("abs").Apply(comparison, std::numeric_limits<float>::max()).value()};
}

// NaN alone fails both comparisons.
Results IsNan(Rewriter& e) {
  const Term x = Operand(e, "x");
  const Term is_high = x.Apply("greater_equal", 0);
  return {is_high.Apply("logical_or", x.Apply("less_than", 0)).Apply("logical_not").value()};
}

Patterns All() {
  constexpr std::string_view kWithExp = "rewritten with exp";
  constexpr std::string_view kWithLog = "rewritten with log";
  constexpr std::string_view kWithAtan = "rewritten with atan";
  constexpr std::string_view kWithFloor = "rewritten with floor";
  constexpr std::string_view kAsComparisons = "rewritten as comparisons";
  return {
      {"abs", Refused("abs"), "rewritten as maximum", Abs},
      {"sign", Refused("sign"), kAsComparisons, Sign},
      {"square", Refused("square"), "rewritten as multiply",
       [](Rewriter& e) { return Results{e.Emit("multiply", {e.Input("x"), e.Input("x")})}; }},
      {"whole", Refused("ceil floor trunc"), "dropped, since it rounds integers", Whole},
      {"isfinite", Refused("isfinite"), kAsComparisons,
       [](Rewriter& e) { return IsFinite(e, "less_equal"); }},
      {"isinf", Refused("isinf"), kAsComparisons,
       [](Rewriter& e) { return IsFinite(e, "greater_than"); }},
      {"isnan", Refused("isnan"), kAsComparisons, IsNan},
      Formula("ceil", Refused("ceil"), kWithFloor,
              [](Rewriter&, Term x) { return -(-x).Apply("floor"); }),
      {"trunc", Refused("trunc"), kWithFloor,
       [](Rewriter& e) {
         const Term x(e, e.op().operand(0));
         if (!HoldsFloats(x.value())) return Results();
         const Term size = x.Apply("abs").Apply("floor");
         return Results{(size * x.Apply("sign")).value()};
       }},
      Formula("reciprocal", Refused("reciprocal"), "rewritten as divide",
              [](Rewriter& e, Term x) { return Term(e, e.Number(1, Dtype(x.value()))) / x; }),
      Formula("log1p", Refused("log1p"), kWithLog, LogOfNext),
      Formula("log2", Refused("log2"), kWithLog,
              [](Rewriter&, Term x) { return x.Apply("log") * std::numbers::log2e; }),
      Formula("log10", Refused("log10"), kWithLog,
              [](Rewriter&, Term x) { return x.Apply("log") * std::numbers::log10e; }),
      Formula("logit", Refused("logit"), kWithLog, Logit),
      Formula("expm1", Refused("expm1"), kWithExp, ExpMinusOne),
      Formula("sinh", Refused("sinh"), kWithExp, Sinh),
      Formula("cosh", Refused("cosh"), kWithExp, Cosh),
      Formula("asinh", Refused("asinh"), kWithLog, Asinh),
      Formula("acosh", Refused("acosh"), kWithLog,
              [](Rewriter&, Term x) { return (x + (x * x - 1).Apply("sqrt")).Apply("log"); }),
      Formula("atanh", Refused("atanh"), kWithLog, Atanh),
      Formula("tan", Refused("tan"), "rewritten as sin and cos",
              [](Rewriter&, Term x) {
                const Term sine = x.Apply("sin");
                return sine / x.Apply("cos");
              }),
      Formula("atan", Refused("atan"), "rewritten as a series", AtanBySeries),
      Formula("atan2", Refused("atan2"), kWithAtan,
              [](Rewriter& e, Term x) { return Angle(x, Operand(e, "y").As(Dtype(x.value()))); }),
      Formula("asin", Refused("asin"), kWithAtan,
              [](Rewriter&, Term x) { return Angle(x, Cosine(x)); }),
      Formula("acos", Refused("acos"), kWithAtan,
              [](Rewriter&, Term x) { return Angle(Cosine(x), x); }),
      Formula("erf", Refused("erf"), "rewritten as a polynomial and exp", Erf),
      Formula("float-first", Refused("exp log sqrt rsqrt sin cos sigmoid"), "given floats",
              [](Rewriter& e, Term x) {
                if (x.value() == e.Input("x")) throw Error("it has floats");
                return x.Apply(e.spec().short_name());
              }),
  };
}

}  // namespace
}  // namespace functions

Patterns FunctionLowerings() { return functions::All(); }

}  // namespace pir::transform
