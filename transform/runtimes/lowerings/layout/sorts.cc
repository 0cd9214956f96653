// Ops that sort, or that search what is sorted.
#include <algorithm>

#include "transform/runtimes/lowerings/layout/groups.h"
#include "transform/runtimes/lowerings/layout/mover.h"

namespace pir::transform::layout {
namespace {

using enum DataType;

// 1 for each element that differs from the one before it on the axis, and 0 for the others.
Value Changes(Rewriter& e, Mover& m, Value x, size_t axis) {
  const Value positions = m.Apply("maximum", m.Range(m.SizesOf(x)[axis], {-1}), Integer{0});
  return e.Cast(m.Apply("not_equal", x, m.Take(x, axis, positions)), kInt32);
}

Results SortByTopk(Rewriter& e) {
  Mover m(e);
  const Value x = e.Input("x");
  if (e.Get("stable").as_bool()) return {};
  const size_t axis = AxisOf(x, e.Get("axis").as_int());
  return e.EmitAll("topk", {x, m.Vector({m.SizesOf(x)[axis]})},
                   {{"axis", static_cast<int64_t>(axis)}, {"largest", e.Get("descending")}});
}

Results SmallestByNegating(Rewriter& e) {
  const Value x = e.Input("x");
  if (e.Get("largest").as_bool() || !HoldsFloats(x)) return {};
  const Results top = e.Again({Scaled(e, x, -1), e.Optional("k")}, {{"largest", true}});
  return {Scaled(e, top[0], -1), top[1]};
}

// Both results of a sort, from `first` on.
Results SortedPart(Rewriter& e, Mover& m, bool descends, Integer first, Integer count) {
  const Value x = e.Input("x");
  const size_t axis = AxisOf(x, e.Get("axis").as_int());
  Results sorted =
      e.EmitAll("argsort", {x}, {{"axis", static_cast<int64_t>(axis)}, {"descending", descends}});
  for (Value& each : sorted) each = m.Cut(each, axis, first, count);
  return sorted;
}

Results TopkBySort(Rewriter& e) {
  Mover m(e);
  return SortedPart(e, m, e.Get("largest").as_bool(), {0}, m.Items("k", 1)[0]);
}

Results KthBySort(Rewriter& e) {
  Mover m(e);
  Results results = SortedPart(e, m, /*descends=*/false, {e.Get("k").as_int() - 1}, {1});
  if (e.Get("keepdim").as_bool()) return results;
  const Sizes sizes = m.SizesOf(e.Input("x"));
  const size_t axis = AxisOf(e.Input("x"), e.Get("axis").as_int());
  for (Value& each : results) each = m.Reshape(each, Part(sizes, 0, axis) + Part(sizes, axis + 1));
  return results;
}

// A value's place is the number of bounds that it is past.
Results SearchByCounting(Rewriter& e) {
  Mover m(e);
  const Value values = e.Input("values");
  const Value sequence = e.Input("sorted_sequence");
  const Sizes sizes = m.SizesOf(sequence);
  const size_t last = AxisOf(sequence, -1);
  const DataType dtype = HoldsFloats(values) == HoldsFloats(sequence)
                             ? std::max(Dtype(values), Dtype(sequence))
                             : Dtype(HoldsFloats(values) ? values : sequence);
  const Sizes outer = m.SizesOf(values);
  const Sizes lines = {m.Product(Part(outer, 0, last)), m.Product(Part(outer, last))};
  const Value each =
      m.Expand(m.Reshape(e.Cast(values, dtype), lines + Sizes{{1}}), lines + Sizes{sizes[last]});
  const Value bounds = m.Reshape(e.Cast(sequence, dtype), {lines[0], {1}, sizes[last]});
  const Value is_past =
      m.Apply(e.Get("right").as_bool() ? "greater_equal" : "greater_than", each, bounds);
  const Value counts = Reduce(e, "sum", e.Cast(is_past, kFloat32), {2}, false);
  return {m.Reshape(e.Cast(counts, e.ResultType().dtype()), outer)};
}

// Results that the op is not asked for hold nothing, and are not read.
Results UniqueRuns(Rewriter& e) {
  Mover m(e);
  if (!e.GetIntegers("axis").empty() && Rank(e.Input("x")) != 1) return {};
  const Value x = m.Flatten(e.Input("x"));
  const Integer size = m.SizesOf(x)[0];
  const Value changes = Changes(e, m, x, 0);
  // The range is 1 for the first element, and no more than 0 for the others.
  const Value marks = m.Apply("maximum", changes, m.Range(size, {1}, -1));
  const Value found = e.Emit("nonzero", {m.Apply("greater_than", marks, Integer{0})});
  const Value starts = e.Cast(m.Flatten(found), kInt32);
  const Value edges = m.Join({starts, m.Vector({size})}, 0);
  const Value ends = m.Cut(edges, 0, {1}, m.SizesOf(starts)[0]);
  Results results = {m.Take(x, 0, starts), e.Emit("cumsum", {changes, e.Scalar(0, kInt32)}),
                     m.Apply("subtract", ends, starts)};
  for (size_t i = 1; i < results.size(); ++i)
    results[i] =
        e.op().result(i).use_empty() ? Value() : e.Cast(results[i], e.ResultType(i).dtype());
  return results;
}

}  // namespace

Patterns Sorts() {
  constexpr std::string_view kAsSort = "rewritten as argsort and slice";
  return {
      {"sort-by-topk", Refused("argsort"), "rewritten as topk", SortByTopk},
      {"smallest", Refused("topk"), "rewritten as the largest of the negated elements",
       SmallestByNegating},
      {"topk-by-sort", Refused("topk"), kAsSort, TopkBySort},
      {"kthvalue", Refused("kthvalue"), kAsSort, KthBySort},
      {"searchsorted", Refused("searchsorted"), "rewritten as a comparison and sum",
       SearchByCounting},
      {"unique-consecutive", Refused("unique_consecutive"), "rewritten as nonzero and gather",
       UniqueRuns},
  };
}

}  // namespace pir::transform::layout
