#include "transform/releases/algebra.h"

#include <cmath>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

namespace pir::transform {
namespace {

Value SliceVector(Expansion& e, Value vector, int64_t start, int64_t end, bool keeps_axis) {
  const auto list = [&](const std::vector<int64_t>& items) {
    return Attribute::IntArray(e.context(), items);
  };
  const std::vector<int64_t> dims(keeps_axis ? 1 : 0, end - start);
  return e.Emit("slice", {vector, e.Integers({&start, 1}), e.Integers({&end, 1})},
                Type::Tensor(e.context(), Dtype(vector), dims),
                {{"axes", list({0})},
                 {"infer_flags", list({1})},
                 {"decrease_axis", keeps_axis ? list({}) : list({0})}});
}

Value Exceeds(Expansion& e, Value x, Value y) {
  return e.Map("greater_than", {x, y}, DataType::kBool);
}

// The integer nearest to `x`, which is `below` or the next.
Value Nearest(Expansion& e, Value x, Value below, Value half_goes_up) {
  const Value middle = Scaled(e, below, 1, 0.5);
  const Value reaches = e.Map("greater_equal", {x, middle}, DataType::kBool);
  const Value goes_up =
      e.Map("logical_or", {Exceeds(e, x, middle), e.Map("logical_and", {reaches, half_goes_up})});
  const Value above = Scaled(e, e.Map("floor", {Scaled(e, x, -1)}), -1);  // Lite has no `ceil`.
  return e.Map("where", {goes_up, above, below});
}

}  // namespace

size_t AxisOf(Value x, int64_t axis) {
  if (axis < -Rank(x) || axis >= Rank(x))
    throw Error(fmt::format("a tensor of rank {} has no axis {}", Rank(x), axis));
  return static_cast<size_t>(axis < 0 ? axis + Rank(x) : axis);
}

Value ShapeOf(Expansion& e, Value x) {
  const int64_t dims[] = {Rank(x)};
  return e.Emit("shape", {x}, Type::Tensor(e.context(), DataType::kInt32, dims));
}

Value Span(Expansion& e, Value vector, int64_t start, int64_t end) {
  return SliceVector(e, vector, start, end, true);
}

Value Element(Expansion& e, Value vector, int64_t index) {
  return SliceVector(e, vector, index, index + 1, false);
}

Value Scaled(Expansion& e, Value x, double factor, double bias) {
  return e.Emit("scale", {x, e.Scalar(factor, DataType::kFloat32)}, x.type(),
                {{"bias", Attribute::Float32(e.context(), static_cast<float>(bias))}});
}

Value Reshaped(Expansion& e, Value x, const std::vector<int64_t>& shape) {
  return e.Emit("reshape", {x, e.Integers(shape)}, Type::Tensor(e.context(), Dtype(x), shape));
}

Value RoundHalfToEven(Expansion& e, Value x) {
  const Value below = e.Map("floor", {x});
  const Value halved = Scaled(e, below, 0.5);
  return Nearest(e, x, below, Exceeds(e, halved, e.Map("floor", {halved})));
}

Value RoundHalfAway(Expansion& e, Value x) {
  const Value below = e.Map("floor", {x});
  return Nearest(e, x, below, Exceeds(e, x, e.FullLike(x, 0, Dtype(x))));
}

Value Round(Expansion& e, Value (*to_integer)(Expansion&, Value)) {
  const Value x = e.Input("x");
  if (Dtype(x) > DataType::kFloat64) throw Error("a complex number has no equivalent");
  if (!IsFloat(x)) return e.Map("assign", {x});
  const Attribute given = e.op().attribute("decimals");
  const double decimals = given ? given.as_double() : 0;
  if (decimals == 0) return to_integer(e, x);
  const Value factor = e.Number(std::pow(10.0, std::abs(decimals)), Dtype(x));
  const Value whole = to_integer(e, e.Map(decimals > 0 ? "multiply" : "divide", {x, factor}));
  return e.Map(decimals > 0 ? "divide" : "multiply", {whole, factor});
}

}  // namespace pir::transform
