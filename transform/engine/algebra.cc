#include "transform/engine/algebra.h"

#include <cmath>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

namespace pir::transform {
namespace {

Value SliceVector(Rewriter& e, Value vector, int64_t start, int64_t end, bool keeps_axis) {
  return e.Emit("slice", {vector, e.Integers({start}), e.Integers({end})},
                {{"axes", Dims{0}},
                 {"infer_flags", Dims{1}},
                 {"decrease_axis", Dims(keeps_axis ? 0 : 1, 0)}});
}

Value Exceeds(Rewriter& e, Value x, Value y) { return e.Emit("greater_than", {x, y}); }

// The integer nearest to `x`, which is `below` or the next.
Value Nearest(Rewriter& e, Value x, Value below, Value half_goes_up) {
  const Value middle = Scaled(e, below, 1, 0.5);
  const Value reaches = e.Emit("greater_equal", {x, middle});
  const Value goes_up =
      e.Emit("logical_or", {Exceeds(e, x, middle), e.Emit("logical_and", {reaches, half_goes_up})});
  const Value above = Scaled(e, e.Emit("floor", {Scaled(e, x, -1)}), -1);  // Lite has no `ceil`.
  return e.Emit("where", {goes_up, above, below});
}

}  // namespace

size_t AxisOf(Value x, int64_t axis) {
  if (axis < -Rank(x) || axis >= Rank(x))
    throw Error(fmt::format("a tensor of rank {} has no axis {}", Rank(x), axis));
  return static_cast<size_t>(axis < 0 ? axis + Rank(x) : axis);
}

Value ShapeOf(Rewriter& e, Value x) { return e.Emit("shape", {x}); }

Value Span(Rewriter& e, Value vector, int64_t start, int64_t end) {
  return SliceVector(e, vector, start, end, true);
}

Value Element(Rewriter& e, Value vector, int64_t index) {
  return SliceVector(e, vector, index, index + 1, false);
}

Value Reduce(Rewriter& e, std::string_view name, Value x, const Dims& axes, bool keepdim) {
  return e.Emit(name, {x, e.Integers(axes)}, {{"keepdim", keepdim}});
}

Value FullLike(Rewriter& e, Value x, double number, DataType dtype) {
  return e.Emit("full_like", {x, e.Scalar(number, DataType::kFloat32)},
                {{"dtype", dtype}, {"place", Attribute::Of(e.context(), Place{})}});
}

Value Scaled(Rewriter& e, Value x, double factor, double bias) {
  return e.Emit("scale", {x, e.Scalar(factor, DataType::kFloat32)},
                {{"bias", Attribute::Float32(e.context(), static_cast<float>(bias))}});
}

Value Reshaped(Rewriter& e, Value x, const std::vector<int64_t>& shape) {
  const Value reshaped = e.Emit("reshape", {x, e.Integers(shape)});
  reshaped.set_type(Type::Tensor(e.context(), Dtype(x), shape));
  return reshaped;
}

Value RoundHalfToEven(Rewriter& e, Value x) {
  const Value below = e.Emit("floor", {x});
  const Value halved = Scaled(e, below, 0.5);
  return Nearest(e, x, below, Exceeds(e, halved, e.Emit("floor", {halved})));
}

Value RoundHalfAway(Rewriter& e, Value x) {
  const Value below = e.Emit("floor", {x});
  return Nearest(e, x, below, Exceeds(e, x, FullLike(e, x, 0, Dtype(x))));
}

Value Round(Rewriter& e, Value (*to_integer)(Rewriter&, Value)) {
  const Value x = e.Input("x");
  if (Dtype(x) > DataType::kFloat64) throw Error("a complex number has no equivalent");
  if (!HoldsFloats(x)) return e.Emit("assign", {x});
  const Attribute given = e.op().attribute("decimals");
  const double decimals = given ? given.as_double() : 0;
  if (decimals == 0) return to_integer(e, x);
  const Value factor = e.Number(std::pow(10.0, std::abs(decimals)), Dtype(x));
  const Value whole = to_integer(e, e.Emit(decimals > 0 ? "multiply" : "divide", {x, factor}));
  return e.Emit(decimals > 0 ? "divide" : "multiply", {whole, factor});
}

}  // namespace pir::transform
