// Ops that write at indices, in terms of scatters into the rows of a matrix.
#include <limits>

#include <pirkit/ir/diagnostic.h>

#include "transform/runtimes/lowerings/layout/groups.h"
#include "transform/runtimes/lowerings/layout/mover.h"

namespace pir::transform::layout {
namespace {

using enum DataType;

// Writes to `x`, whose first `depth` axes count as one. `values` has a part for each position.
Value WriteRows(Rewriter& e, Mover& m, Value x, size_t depth, Value positions, Value values,
                bool adds) {
  const Sizes sizes = m.SizesOf(x);
  const Integer width = m.Product(Part(sizes, depth));
  const Value list = m.Flatten(positions);
  const Value rows = m.Reshape(x, {m.Product(Part(sizes, 0, depth)), width});
  const Value news = m.Reshape(e.Cast(values, Dtype(x)), {m.SizesOf(list)[0], width});
  const Value written = adds ? e.Emit("scatter_nd_add", {rows, m.Along(list, 0, 2), news})
                             : e.Emit("scatter", {rows, list, news}, {{"overwrite", true}});
  return m.Reshape(written, sizes);
}

// The part of `values` that has those sizes. Some ops are given more than they use.
Value Corner(Mover& m, Value values, const Sizes& sizes) {
  for (size_t i = 0; i < sizes.size() && Rank(values) == std::ssize(sizes); ++i) {
    if (sizes[i].known && m.SizesOf(values)[i].known > sizes[i].known)
      values = m.Cut(values, i, {0}, sizes[i]);
  }
  return m.Expand(values, sizes);
}

struct Scattering {
  Value x;
  Value positions;
  Value updates;
};

Scattering ReadScatter(Rewriter& e, Mover& m) {
  const Value x = e.Input("x");
  const Sizes sizes = m.SizesOf(x);
  const Value positions = m.Flatten(m.Positions(e.Input("index"), sizes[AxisOf(x, 0)]));
  return {x, positions, Corner(m, e.Input("updates"), m.SizesOf(positions) + Part(sizes, 1))};
}

Results ScatterIntoMatrix(Rewriter& e) {
  Mover m(e);
  const auto [x, positions, updates] = ReadScatter(e, m);
  if (!e.Get("overwrite").as_bool()) return {};
  return {WriteRows(e, m, x, 1, positions, updates, /*adds=*/false)};
}

// Of the values for one position, the last counts. In the order of position and then of turn, it is
// the one that another position follows.
Value OverwriteInTurn(Rewriter& e, Mover& m, Value x, Value positions, Value values) {
  const Integer count = m.SizesOf(positions)[0];
  if (count.known == 1) return m.Overwrite(x, 0, positions, values);
  const Value order = m.StableOrder(positions, 0);
  const Value sorted = m.Take(positions, 0, order);
  const Value next = m.Cut(m.Join({sorted, m.Vector({m.SizesOf(x)[0]})}, 0), 0, {1}, count);
  const Value is_last = m.Apply("minimum", e.Emit("subtract", {next, sorted}), Integer{1});
  return m.Overwrite(x, 0, sorted, m.Take(values, 0, order), is_last);
}

// Without `overwrite`, a row that is named becomes the sum of its updates.
Results ScatterByAdding(Rewriter& e) {
  Mover m(e);
  const auto [x, positions, updates] = ReadScatter(e, m);
  if (e.Get("overwrite").as_bool()) return {OverwriteInTurn(e, m, x, positions, updates)};
  const Value cleared =
      OverwriteInTurn(e, m, x, positions, m.Filled(m.SizesOf(updates), 0, Dtype(x)));
  return {WriteRows(e, m, cleared, 1, positions, updates, /*adds=*/true)};
}

Results AddAtTuples(Rewriter& e) {
  Mover m(e);
  const Value x = e.Input("x");
  const Results coordinates = m.Coordinates(e.Input("index"));
  return {WriteRows(e, m, x, coordinates.size(), m.FlatPositions(coordinates, m.SizesOf(x)),
                    e.Input("updates"), /*adds=*/true)};
}

Results AddAlongAxis(Rewriter& e) {
  Mover m(e);
  const size_t axis = AxisOf(e.Input("x"), e.Get("axis").as_int());
  const Value x = m.MoveAxis(e.Input("x"), axis, 0);
  const Value positions = m.Positions(e.Input("index"), m.SizesOf(x)[0]);
  const Value values = m.MoveAxis(e.Input("add_value"), axis, 0);
  return {m.MoveAxis(WriteRows(e, m, x, 1, positions, values, /*adds=*/true), 0, axis)};
}

// It applies where one mask picks parts that all get the same value.
Results PutByMask(Rewriter& e) {
  Mover m(e);
  const Value x = e.Input("x");
  const Results indices = e.Items(e.Optional("indices"));
  if (indices.size() != 1 || Dtype(indices[0]) != kBool || Rank(indices[0]) > Rank(x)) return {};
  const Sizes sizes = m.SizesOf(x);
  const auto inner = static_cast<size_t>(Rank(x) - Rank(indices[0]));
  Value value = e.Cast(e.Input("value"), Dtype(x));
  const Sizes given = m.SizesOf(value);
  for (size_t i = 0; i + inner < given.size(); ++i) {
    if (given[i].known != 1) return {};
  }
  value = m.Expand(value, sizes);
  if (e.Get("accumulate").as_bool()) value = m.Apply("add", value, x);
  return {
      m.Select(m.Reshape(indices[0], m.SizesOf(indices[0]) + Sizes(inner, {1})), value, x, sizes)};
}

// A mask stands for the coordinates of its true elements.
Results PutAtIndices(Rewriter& e) {
  Mover m(e);
  const Value x = e.Input("x");
  Results indices;
  for (const Value index : e.Items(e.Optional("indices"))) {
    const Results more =
        Dtype(index) == kBool ? m.Coordinates(e.Emit("nonzero", {index})) : Results{index};
    indices.insert(indices.end(), more.begin(), more.end());
  }
  const Sizes sizes = m.SizesOf(x);
  const Value positions = m.FlatPositions(indices, sizes);
  const Value values =
      m.Expand(e.Input("value"), m.SizesOf(positions) + Part(sizes, indices.size()));
  return {WriteRows(e, m, x, indices.size(), positions, values, e.Get("accumulate").as_bool())};
}

// Each element meets every value on its line along the axis, and ignores those for other places.
Value ReduceAlongAxis(Rewriter& e, Mover& m, Value values, size_t axis, std::string_view how) {
  const Value x = e.Input("arr");
  const Sizes sizes = m.SizesOf(x);
  const Sizes counts = m.SizesOf(values);
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (i != axis && sizes[i].known && counts[i].known && sizes[i] != counts[i])
      throw Error("its index covers only a part of the tensor");
  }
  const auto with = [&](Integer size) {
    return Part(counts, 0, axis) + Sizes{size} + Part(counts, axis);
  };
  const Sizes pairs = with(sizes[axis]);
  const Value index = m.Reshape(m.Positions(e.Input("indices"), sizes[axis]), with({1}));
  const Value places = m.Along(m.Range(sizes[axis]), axis, pairs.size());
  const Value is_named = m.Apply("equal", m.Expand(index, pairs), places);
  const double far = HoldsFloats(x) ? std::numeric_limits<float>::max() : INT32_MAX;
  const double neutral = how == "amax" ? -far : how == "amin" ? far : 1;
  const Value others = m.Filled(pairs, neutral, Dtype(x));
  const Value met = m.Select(is_named, m.Reshape(values, with({1})), others, pairs);
  return Reduce(e,
                how == "amax"   ? "max"
                : how == "amin" ? "min"
                                : "prod",
                met, {static_cast<int64_t>(axis) + 1}, false);
}

Results PutAlongAxis(Rewriter& e) {
  Mover m(e);
  const Value x = e.Input("arr");
  const Sizes sizes = m.SizesOf(x);
  const size_t axis = AxisOf(x, e.Get("axis").as_int());
  const Value positions = m.PositionsAlong(x, e.Input("indices"), axis);
  const Value values = Corner(m, e.Cast(e.Input("values"), Dtype(x)), m.SizesOf(positions));
  const std::string_view how = e.Get("reduce").as_string();
  const bool includes_self = e.Get("include_self").as_bool();
  if (how == "assign" || (how == "add" && includes_self))
    return {WriteRows(e, m, x, sizes.size(), positions, values, how == "add")};
  if (how == "mean" && !HoldsFloats(x)) return {};

  const auto summed = [&](Value each) {
    return WriteRows(e, m, m.Filled(sizes, 0, Dtype(each)), sizes.size(), positions, each,
                     /*adds=*/true);
  };
  const bool is_sum = how == "add" || how == "mean";
  Value news = is_sum ? summed(values) : ReduceAlongAxis(e, m, values, axis, how);
  if (includes_self) {
    news = m.Apply(is_sum          ? "add"
                   : how == "amax" ? "maximum"
                   : how == "amin" ? "minimum"
                                   : "multiply",
                   x, news);
  }
  const Value counts = summed(m.Filled(m.SizesOf(positions), 1, kInt32));
  if (how == "mean") {
    const Value divisor = m.Apply(includes_self ? "add" : "maximum", counts, Integer{1});
    news = m.Apply("divide", news, e.Cast(divisor, Dtype(x)));
  }
  return {m.Select(m.Apply("greater_than", counts, Integer{0}), news, x, sizes)};
}

Results CountBins(Rewriter& e) {
  Mover m(e);
  const Value x = e.Cast(e.Input("x"), kInt32);
  const DataType dtype = e.ResultType().dtype();
  const Integer end = m.Add({{}, Reduce(e, "max", x, {0}, true)}, {1});
  const Integer count = m.Max(end, m.Items("minlength", 1)[0]);
  const Value weights =
      e.Optional("weights").type() ? e.Input("weights") : m.Filled(m.SizesOf(x), 1, dtype);
  return {WriteRows(e, m, m.Filled({count}, 0, dtype), 1, x, weights, /*adds=*/true)};
}

}  // namespace

Patterns Scatters() {
  constexpr std::string_view kIntoRows = "rewritten as a scatter into the rows of a matrix";
  return {
      {"scatter-rows", Refused("scatter"), kIntoRows, ScatterIntoMatrix},
      {"scatter-by-adding", Refused("scatter"), "rewritten as argsort, scatter_nd_add and gather",
       ScatterByAdding},
      {"scatter-nd-add", Refused("scatter_nd_add"), kIntoRows, AddAtTuples},
      {"index-add", Refused("index_add"), kIntoRows, AddAlongAxis},
      {"masked-put", Refused("index_put"), "rewritten as where", PutByMask},
      {"index-put", Refused("index_put"), kIntoRows, PutAtIndices},
      {"put-along-axis", Refused("put_along_axis"), kIntoRows, PutAlongAxis},
      {"bincount", Refused("bincount"), kIntoRows, CountBins},
  };
}

}  // namespace pir::transform::layout
