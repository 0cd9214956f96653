// Ops on the diagonals and triangles of matrices.
#include <algorithm>

#include <pirkit/ir/diagnostic.h>

#include "transform/releases/meaning.h"
#include "transform/runtimes/lowerings/layout/groups.h"
#include "transform/runtimes/lowerings/layout/mover.h"
#include "transform/runtimes/profile.h"

namespace pir::transform::layout {
namespace {

// Compares each element's column, less its row, with `offset`.
Value Band(Rewriter& e, Mover& m, std::string_view comparison, Integer rows, Integer columns,
           int64_t offset) {
  const Value gaps =
      e.Emit("subtract", {m.Along(m.Range(columns), 1, 2), m.Along(m.Range(rows), 0, 2)});
  return m.Apply(comparison, gaps, Integer{offset});
}

Results Eye(Rewriter& e) {
  Mover m(e);
  const Integer rows = m.Items("num_rows", 1)[0];
  const Integer given = m.Items("num_columns", 1)[0];
  const Integer columns = m.IfLess(given, {0}, rows, given);
  return {e.Cast(Band(e, m, "equal", rows, columns, 0), e.ResultType().dtype())};
}

Results Triangle(Rewriter& e) {
  Mover m(e);
  const Value x = e.Input("x");
  const Sizes sizes = m.SizesOf(x);
  const bool is_lower = e.spec().short_name().starts_with("tril");
  const Value kept = Band(e, m, is_lower ? "less_equal" : "greater_equal", sizes[AxisOf(x, -2)],
                          sizes.back(), e.Get("diagonal").as_int());
  return {m.Select(kept, x, m.Filled(sizes, 0, Dtype(x)), sizes)};
}

Results TriangleIndices(Rewriter& e) {
  Mover m(e);
  const bool is_lower = e.spec().short_name() == "tril_indices";
  const Value kept = Band(e, m, is_lower ? "less_equal" : "greater_equal",
                          {e.Get(is_lower ? "rows" : "row").as_int()},
                          {e.Get(is_lower ? "cols" : "col").as_int()}, e.Get("offset").as_int());
  return {e.Cast(m.MoveAxis(e.Emit("nonzero", {kept}), 0, 1), e.ResultType().dtype())};
}

// The diagonal becomes the last axis.
Value DiagonalOf(Mover& m, Value x, int64_t offset, size_t row_axis, size_t column_axis) {
  if (row_axis == column_axis) throw Error("its two axes are the same");
  const auto last = static_cast<size_t>(Rank(x) - 1);
  if (row_axis + 1 != last || column_axis != last) {
    x = m.MoveAxis(x, row_axis, last);
    x = m.MoveAxis(x, column_axis - (column_axis > row_axis ? 1 : 0), last);
  }
  const Sizes sizes = m.SizesOf(x);
  const Integer rows = sizes[last - 1];
  const Integer columns = sizes[last];
  const Integer top{std::max<int64_t>(-offset, 0)};
  const Integer left{std::max<int64_t>(offset, 0)};
  const Integer height = m.Subtract(rows, top);
  const Value places = m.Range(m.Max(m.Min(height, m.Subtract(columns, left)), {0}));
  const Value steps = m.Apply("multiply", places, m.Add(columns, {1}));
  const Value flat = m.Reshape(x, Part(sizes, 0, last - 1) + Sizes{m.Multiply(rows, columns)});
  return m.Take(flat, last - 1, m.Apply("add", steps, m.Add(m.Multiply(top, columns), left)));
}

Results Diagonal(Rewriter& e) {
  Mover m(e);
  const Value x = e.Input("x");
  return {DiagonalOf(m, x, e.Get("offset").as_int(), AxisOf(x, e.Get("axis1").as_int()),
                     AxisOf(x, e.Get("axis2").as_int()))};
}

Results Trace(Rewriter& e) {
  const Value x = e.Input("x");
  size_t first = AxisOf(x, e.Get("axis1").as_int());
  size_t second = AxisOf(x, e.Get("axis2").as_int());
  // On its way to a .pdmodel, a program has the ops of a later release than it means.
  const Release meant = HasJson(e.goal().profile->release) ? e.goal().target : kLegacyMeaning;
  if (first > second && e.spec().Has(Quirk::kUnorderedAxes, meant)) std::swap(first, second);
  Mover m(e);
  const Value diagonal = DiagonalOf(m, x, e.Get("offset").as_int(), first, second);
  return {e.Cast(Reduce(e, "sum", diagonal, {Rank(diagonal) - 1}, false), Dtype(x))};
}

// The last axis of `x` becomes the diagonal of a square matrix.
Value Embedded(Rewriter& e, Mover& m, Value x, int64_t offset, double elsewhere) {
  const Sizes sizes = m.SizesOf(x);
  const size_t last = AxisOf(x, -1);
  const Integer count = sizes[last];
  const Integer side = m.Add(count, {std::abs(offset)});
  const Value padded =
      m.Join({x, m.Filled(Part(sizes, 0, last) + Sizes{{1}}, elsewhere, Dtype(x))}, last);
  const Value along = m.Along(m.Range(side), offset < 0 ? 1 : 0, 2);
  const Value is_on = Band(e, m, "equal", side, side, offset);
  return m.Take(padded, last, m.Select(is_on, along, m.Vector({count}), {side, side}));
}

Results Diag(Rewriter& e) {
  Mover m(e);
  const Value x = e.Input("x");
  const int64_t offset = e.Get("offset").as_int();
  if (Rank(x) == 2) return {DiagonalOf(m, x, offset, 0, 1)};
  return {Embedded(e, m, m.Flatten(x), offset, e.Get("padding_value").as_double())};
}

Results DiagEmbed(Rewriter& e) {
  Mover m(e);
  const Value matrices = Embedded(e, m, e.Input("input"), e.Get("offset").as_int(), 0);
  const size_t row_axis = AxisOf(matrices, e.Get("dim1").as_int());
  const size_t column_axis = AxisOf(matrices, e.Get("dim2").as_int());
  const size_t last = AxisOf(matrices, -1);
  const Value placed = m.MoveAxis(matrices, last - 1, row_axis - (row_axis > column_axis ? 1 : 0));
  return {m.MoveAxis(placed, last, column_axis)};
}

// Without `wrap`, it fills only the square at the top.
Results FillDiagonal(Rewriter& e) {
  Mover m(e);
  const Value x = e.Input("x");
  const Sizes sizes = m.SizesOf(x);
  const int64_t offset = e.Get("offset").as_int();
  if (sizes.size() != 2) return {};
  const bool may_be_tall = !sizes[0].known || !sizes[1].known || sizes[0].known > sizes[1].known;
  if (may_be_tall && (offset < 0 || e.Get("wrap").as_bool())) return {};
  const Value is_on = Band(e, m, "equal", sizes[0], sizes[1], offset);
  return {m.Select(is_on, m.Filled(sizes, e.Get("value").as_double(), Dtype(x)), x, sizes)};
}

Results FillDiagonalWithTensor(Rewriter& e) {
  Mover m(e);
  const Value x = e.Input("x");
  const Sizes sizes = m.SizesOf(x);
  const Value all = m.Reshape(m.Range(m.Product(sizes)), sizes);
  const Value positions =
      DiagonalOf(m, all, e.Get("offset").as_int(), AxisOf(x, e.Get("dim1").as_int()),
                 AxisOf(x, e.Get("dim2").as_int()));
  const Results flat = {m.Flatten(x), m.Flatten(positions), m.Flatten(e.Input("y"))};
  return {m.Reshape(m.Overwrite(flat[0], 0, flat[1], flat[2]), sizes)};
}

}  // namespace

Patterns Diagonals() {
  constexpr std::string_view kAsComparison = "rewritten as a comparison of rows with columns";
  constexpr std::string_view kAsGather = "rewritten as gather";
  return {
      {"eye", Refused("eye"), kAsComparison, Eye},
      {"triangle", Refused("tril triu"), kAsComparison, Triangle},
      {"triangle-indices", Refused("tril_indices triu_indices"), kAsComparison, TriangleIndices},
      {"diagonal", Refused("diagonal"), kAsGather, Diagonal},
      {"trace", Refused("trace"), "rewritten as gather and sum", Trace},
      {"diag", Refused("diag"), kAsGather, Diag},
      {"diag-embed", Refused("diag_embed"), kAsGather, DiagEmbed},
      {"fill-diagonal", Refused("fill_diagonal"), kAsComparison, FillDiagonal},
      {"fill-diagonal-tensor", Refused("fill_diagonal_tensor"), kAsGather, FillDiagonalWithTensor},
  };
}

}  // namespace pir::transform::layout
