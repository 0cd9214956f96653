// Ops that make a tensor from a few numbers.
#include <pirkit/ir/diagnostic.h>

#include "transform/runtimes/lowerings.h"
#include "transform/runtimes/lowerings/layout/groups.h"
#include "transform/runtimes/lowerings/layout/mover.h"

namespace pir::transform::layout {
namespace {

using enum DataType;

// `empty` and `empty_like` have no value, and may give any numbers.
Value FilledWithValue(Rewriter& e, Mover& m, const Sizes& sizes) {
  const DataType dtype = e.ResultType().dtype();
  const Value value = e.Optional("value");
  if (!value) return m.Filled(sizes, 0, dtype);
  if (const auto number = e.NumberIn(value)) return m.Filled(sizes, *number, dtype);
  return m.Own(m.Expand(e.Cast(value, dtype), sizes));
}

// `assign_value` keeps integers as integers, where a runtime reads that of `full` as a float32.
Results ListNumber(Rewriter& e) {
  if (!IsObstacle(e, "form=inexact-integer") || !HasOneElement(e.ResultType())) return {};
  const Attribute number = e.Get("value");
  return {e.Emit("assign_value", {},
                 {{"values", Attribute::Array(e.context(), std::span(&number, 1))},
                  {"shape", e.GetIntegers("shape")},
                  {"dtype", e.ResultType().dtype()}})};
}

Results NameDtype(Rewriter& e) {
  const DataType dtype = e.ResultType().dtype();
  if (e.Get("dtype").as_dtype() == dtype) return {};
  return e.Again(e.op().operands(), {{"dtype", dtype}});
}

Results FillLike(Rewriter& e) {
  Mover m(e);
  return {FilledWithValue(e, m, m.SizesOf(e.Input("x")))};
}

Results FillShape(Rewriter& e) {
  Mover m(e);
  return {FilledWithValue(e, m, m.Items("shape"))};
}

Results FillBatch(Rewriter& e) {
  Mover m(e);
  const Value input = e.Input("input");
  Sizes sizes;
  for (const int64_t size : e.GetIntegers("shape")) sizes.push_back({size});
  if (std::ssize(sizes) != Rank(e.op().result(0))) return {};
  sizes[AxisOf(e.op().result(0), e.Get("output_dim_idx").as_int())] =
      m.SizesOf(input)[AxisOf(input, e.Get("input_dim_idx").as_int())];
  return {m.Filled(sizes, e.Get("value").as_double(), e.ResultType().dtype())};
}

Results CastBounds(Rewriter& e) {
  Results bounds = e.op().operands();
  for (Value& bound : bounds) bound = e.Cast(bound, e.ResultType().dtype());
  return bounds == e.op().operands() ? Results() : e.Again(bounds);
}

Value EvenSteps(Rewriter& e, Mover& m, std::string_view count_name) {
  const DataType dtype = e.ResultType().dtype();
  if (!IsFloat(dtype)) throw Error("steps of integers are rounded from both ends");
  const auto bound = [&](std::string_view name) { return e.Cast(m.Flatten(e.Input(name)), dtype); };
  const Integer count = m.Items(count_name, 1)[0];
  const Value start = bound("start");
  const Value gaps = e.Cast(m.Vector({m.Max(m.Add(count, {-1}), {1})}), dtype);
  const Value step = e.Emit("divide", {e.Emit("subtract", {bound("stop"), start}), gaps});
  return e.Emit("add", {e.Emit("multiply", {e.Cast(m.Range(count), dtype), step}), start});
}

Results Linspace(Rewriter& e) {
  Mover m(e);
  return {EvenSteps(e, m, "number")};
}

Results Logspace(Rewriter& e) {
  Mover m(e);
  const Value powers = EvenSteps(e, m, "num");
  const Value base = e.Cast(e.Input("base"), Dtype(powers));
  return {e.Emit("elementwise_pow", {m.Expand(base, m.SizesOf(powers)), powers})};
}

// Compares each position on a new last axis with the element of `x`.
Results CompareWithRange(Rewriter& e, Mover& m, std::string_view comparison, Integer count) {
  const Value x = e.Input("x");
  const Sizes sizes = m.SizesOf(x);
  const Value column = e.Cast(m.Reshape(x, {m.Product(sizes), {1}}), kInt32);
  const Value gaps = e.Emit("subtract", {m.Along(m.Range(count), 1, 2), column});
  const Value marks = e.Cast(m.Apply(comparison, gaps, Integer{0}), e.ResultType().dtype());
  return {m.Reshape(marks, sizes + Sizes{count})};
}

Results OneHot(Rewriter& e) {
  Mover m(e);
  return CompareWithRange(e, m, "equal", m.Items("num_classes", 1)[0]);
}

Results SequenceMask(Rewriter& e) {
  Mover m(e);
  if (HoldsFloats(e.Input("x"))) return {};
  Integer count = m.Items("max_len", 1)[0];
  if (count.known.value_or(0) < 0)
    count = {{}, Reduce(e, "max", m.Flatten(e.Input("x")), {0}, true)};
  return CompareWithRange(e, m, "less_than", count);
}

}  // namespace

Patterns Fills() {
  constexpr std::string_view kAsFull = "rewritten as full and expand";
  constexpr std::string_view kAsComparison = "rewritten as a comparison with a range";
  return {
      {"listed-number", Refused("full"), "rewritten as assign_value", ListNumber},
      {"named-dtype", Refused("full_like"), "its dtype is spelled out", NameDtype},
      {"fill-like", Refused("full_like empty_like fill"), kAsFull, FillLike},
      {"fill-shape", Refused("full_with_tensor empty"), kAsFull, FillShape},
      {"fill-batch", Refused("full_batch_size_like"), kAsFull, FillBatch},
      {"cast-bounds", Refused("arange"), "its bounds are cast to its dtype", CastBounds},
      {"linspace", Refused("linspace"), "rewritten as a scaled range", Linspace},
      {"logspace", Refused("logspace"), "rewritten as powers of a scaled range", Logspace},
      {"one-hot", Refused("one_hot"), kAsComparison, OneHot},
      {"sequence-mask", Refused("sequence_mask"), kAsComparison, SequenceMask},
  };
}

}  // namespace pir::transform::layout
