// Ops, attributes and dtypes that Paddle 3 added, in terms of what Paddle 2 has.
#include <cmath>
#include <vector>

#include "translate/backward/lower.h"
#include "transform/releases/algebra.h"

namespace pir::backward {
namespace {

using transform::Dtype;
using transform::Expansion;
using Results = std::vector<Value>;
using Shape = std::vector<int64_t>;
using enum DataType;

Shape ShapeOf(Value value) { return {value.type().dims().begin(), value.type().dims().end()}; }

Value Times(Expansion& e, Value x, double factor) {
  return factor == 1 ? x : e.Map("multiply", {x, e.Number(factor, Dtype(x))});
}

Results ThresholdedRelu(Expansion& e) {
  const Value x = e.Input("x");
  const Value threshold = e.Number(e.Get("threshold").as_double(), Dtype(x));
  return {e.Map("where", {e.Map("greater_than", {x, threshold}, kBool), x,
                          e.FullLike(x, e.Get("value").as_double(), Dtype(x))})};
}

Results Baddbmm(Expansion& e) {
  const Value product = e.Emit("matmul", {e.Input("x"), e.Input("y")}, e.ResultType());
  return {e.Map("add", {Times(e, product, e.Get("alpha").as_double()),
                        Times(e, e.Input("input"), e.Get("beta").as_double())})};
}

// The reciprocal tells the sign of a zero.
Results Copysign(Expansion& e) {
  const Value x = e.Input("x");
  const Value y = e.Cast(e.Input("y"), Dtype(e.Input("y")) == kFloat64 ? kFloat64 : kFloat32);
  const Value sum = e.Map("add", {y, e.Map("reciprocal", {y})});
  const Value is_negative = e.Map("less_than", {sum, e.Number(0, Dtype(y))}, kBool);
  const Value sign =
      e.Map("subtract", {e.Number(1, Dtype(x)), Times(e, e.Cast(is_negative, Dtype(x)), 2)});
  return {e.Map("multiply", {e.Map("abs", {x}), sign})};
}

Results LpPool(Expansion& e) {
  if (e.Get("ceil_mode").as_bool() || e.Get("adaptive").as_bool() ||
      e.Get("global_pooling").as_bool())
    throw Error("only windows of one size have an equivalent");
  const double norm = e.Get("norm_type").as_double();
  const auto power = [&](Value x, double exponent) {
    return e.Emit("pow", {x}, x.type(), {{"y", Attribute::Float64(e.context(), exponent)}});
  };
  const Shape window = e.GetIntegers("kernel_size");
  double area = 1;
  for (const int64_t size : window) area *= static_cast<double>(size);
  const Value mean =
      e.Emit("pool2d", {power(e.Input("x"), norm), e.Integers(window)}, e.ResultType(),
             {{"pooling_type", Attribute::String(e.context(), "avg")},
              {"exclusive", Attribute::Bool(e.context(), false)}},
             e.op().attributes());
  return {power(Times(e, mean, area), 1 / norm)};
}

Results KlDivergenceOfLogs(Expansion& e) {
  return {e.Emit("kldiv_loss", {e.Input("x"), e.Map("exp", {e.Input("label")})}, e.ResultType(),
                 {{"reduction", e.Get("reduction")}})};
}

Results SingularValues(Expansion& e) {
  const Value x = e.Input("x");
  const Type matrix = Type::Tensor(e.context(), Dtype(x), Shape(ShapeOf(x).size(), kDynamic));
  const Type types[] = {matrix, e.ResultType(), matrix};
  return {e.EmitOp("svd", {&x, 1}, types, {})->result(1)};
}

// Stability shows only in the indices.
Results SortValues(Expansion& e) {
  if (!e.op().result(1).use_empty()) throw Error("the legacy sort is not stable");
  return e
      .EmitOp("argsort", e.op().operands(), e.op().result_types(),
              {{"stable", Attribute::Bool(e.context(), false)}}, e.op().attributes())
      ->results();
}

constexpr Lowering kLowerings[] = {
    {"argsort", SortValues},
    {"baddbmm", Baddbmm},
    {"copysign", Copysign},
    {"kldiv_loss", KlDivergenceOfLogs},
    {"lp_pool2d", LpPool},
    {"svdvals", SingularValues},
    {"thresholded_relu", ThresholdedRelu},
};

}  // namespace

std::span<const Lowering> AllLowerings() { return kLowerings; }

}  // namespace pir::backward
