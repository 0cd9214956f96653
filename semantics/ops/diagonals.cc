// Ops that read, write or cut along the diagonals of matrices.
#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/moves.h"

namespace pir::semantics::diagonals {
namespace {

// A positive offset lies above the main diagonal.
Size LengthOf(Size rows, Size columns, Size offset) {
  return Max(Min(rows + Min(offset, 0), columns - Max(offset, 0)), 0);
}

Size SideFor(Size length, Size offset) { return length + Max(offset, 0 - offset); }

// The axes of the rows and of the columns.
std::pair<size_t, size_t> MatrixAxes(const OpView& op, size_t rank) {
  const auto axis = [&](std::string_view name, std::string_view other, int64_t usual) {
    const Attribute given = op.attribute(op.spec().FindAttribute(name) != nullptr ? name : other);
    return Axis(given.is_integer() ? given.as_int() : usual, rank);
  };
  const std::pair axes(axis("axis1", "dim1", 0), axis("axis2", "dim2", 1));
  if (axes.first == axes.second) Fail("V315", fmt::format("it names axis {} twice", axes.first));
  return axes;
}

// The diagonal becomes the last axis.
void Diagonal(Query& op) {
  const Sizes input = op.Shape(0, 2);
  const auto [rows, columns] = MatrixAxes(op, input.size());
  Sizes shape;
  for (size_t i = 0; i < input.size(); ++i) {
    if (i != rows && i != columns) shape.push_back(input[i]);
  }
  shape.push_back(LengthOf(input[rows], input[columns], op.Int("offset")));
  op.Set(shape);
}

// The last axis becomes the diagonal.
void DiagEmbed(Query& op) {
  Sizes shape = op.Shape(0);
  if (shape.empty()) shape = {1};
  const Size side = SideFor(shape.back(), op.Int("offset"));
  const auto [rows, columns] = MatrixAxes(op, shape.size() + 1);
  shape.pop_back();
  shape.insert(shape.begin() + std::min(rows, columns), side);
  shape.insert(shape.begin() + std::max(rows, columns), side);
  op.Set(shape);
}

void Diag(Query& op) { op.Shape(0, 0, 2).size() == 2 ? Diagonal(op) : DiagEmbed(op); }

void Eye(Query& op) {
  const Size columns = op.Int("num_columns");
  op.Set({op.Int("num_rows"), columns == -1 ? op.Int("num_rows") : columns});
}

// The coordinates of a matrix's lower triangle, or with an argument of its upper one.
void TriangleIndices(Query& op) {
  const Size rows = op.Int(op.OneOf({"rows", "row"}));
  const Size columns = op.Int(op.OneOf({"cols", "col"}));
  RequireAtLeast("the size of the matrix", {rows, columns}, 0);
  const auto triangle = [](Size side) { return Max(side, 0) * (Max(side, 0) + 1) / 2; };
  // The triangle that the diagonal cuts off, less what sticks out above it and to the right.
  const auto up_to = [&](Size offset) {
    offset = Min(offset, columns);
    return triangle(rows + offset) - triangle(offset) - triangle(rows + offset - columns);
  };
  op.Set({2, op.arguments().empty() ? up_to(op.Int("offset"))
                                    : rows * columns - up_to(op.Int("offset") - 1)});
}

constexpr TypeFunction kTypeRules[] = {
    {"diagonal", Diagonal},
    {"diag_embed", DiagEmbed},
    {"diag", Diag},
    {"eye", Eye},
    {"triangle_indices", TriangleIndices},
};

// The diagonal is the view's last axis.
View DiagonalOf(const Call& op, const Dims& shape) {
  const auto [rows, columns] = MatrixAxes(op, shape.size());
  const int64_t offset = op.Has("offset") ? op.Int("offset") : 0;
  const Dims strides = StridesOf(shape);
  View view{.offset = offset < 0 ? -offset * strides[rows] : offset * strides[columns]};
  for (size_t i = 0; i < shape.size(); ++i) {
    if (i == rows || i == columns) continue;
    view.shape.push_back(shape[i]);
    view.strides.push_back(strides[i]);
  }
  view.shape.push_back(Known(LengthOf(shape[rows], shape[columns], offset)));
  view.strides.push_back(strides[rows] + strides[columns]);
  return view;
}

void ReadDiagonal(Call& op) { op.Set(Extract(op, op.Input(), DiagonalOf(op, op.Input().shape()))); }

void WriteDiagonal(Call& op, const Tensor& background, const Tensor& values) {
  Canvas out(op, background, op.ResultShape());
  out.Fill(DiagonalOf(op, op.ResultShape()), WithoutLeadingOnes(values));
  op.Set(out.tensor());
}

void MakeMatrices(Call& op) {
  WriteDiagonal(op,
                ScalarOf(op.ResultDtype(), op.Has("padding_value") ? op.Real("padding_value") : 0),
                op.Input());
}

// It steps through the elements as through a square matrix. With `wrap` it goes on through a tall
// one.
void FillDiagonal(Call& op) {
  const Tensor& x = op.Input();
  if (x.shape().size() < 2) ThrowWrongRank(x.shape(), 2);
  const int64_t width = x.shape()[1];
  const int64_t offset = op.Int("offset");
  const Dims strides = StridesOf(x.shape());
  const int64_t step = std::reduce(strides.begin(), strides.end());
  const int64_t end = op.Flag("wrap") ? x.size() : std::min(x.size(), Count({width, width}));
  const Tensor value = ScalarOf(x.dtype(), op.Real("value"));
  Canvas out(op, x, x.shape());
  for (int64_t place = 0; place < end; place += step) {
    const int64_t column = (place % width) + offset;
    if (column >= 0 && column < width) out.Copy(place + offset, value, 0, 1);
  }
  op.Set(out.tensor());
}

// The first column of a row that lies in the triangle, and the one after the last.
template <bool kIsLower>
std::pair<int64_t, int64_t> ColumnsIn(int64_t row, int64_t columns, int64_t offset) {
  const int64_t edge =
      std::clamp<int64_t>(row + std::min(offset, columns) + (kIsLower ? 1 : 0), 0, columns);
  return {kIsLower ? 0 : edge, kIsLower ? edge : columns};
}

template <bool kIsLower>
void KeepTriangle(Call& op) {
  const Tensor& x = op.Input();
  if (x.shape().size() < 2) ThrowWrongRank(x.shape(), 2);
  const int64_t rows = x.shape().end()[-2];
  const int64_t columns = x.shape().back();
  const int64_t offset = op.Int("diagonal");
  Canvas out(op, ScalarOf(x.dtype(), 0), x.shape());
  for (int64_t start = 0; start < x.size(); start += columns) {
    const auto [first, end] = ColumnsIn<kIsLower>((start / columns) % rows, columns, offset);
    out.Copy(start + first, x, start + first, end - first);
  }
  op.Set(out.tensor());
}

template <bool kIsLower>
void ListTriangle(Call& op) {
  const Array<int64_t> out = op.Unfilled<int64_t>(op.ResultShape());
  const int64_t rows = op.Int(op.OneOf({"rows", "row"}));
  const int64_t columns = op.Int(op.OneOf({"cols", "col"}));
  const int64_t offset = op.Int("offset");
  int64_t row = kIsLower ? std::max<int64_t>(-offset, 0) : 0;
  for (int64_t count = 0; count < out.dim(1); ++row) {
    const auto [first, end] = ColumnsIn<kIsLower>(Checked(row, rows), columns, offset);
    for (int64_t column = first; column < end; ++column, ++count) {
      out(0, count) = row;
      out(1, count) = column;
    }
  }
  op.Set(out);
}

constexpr Kernel kKernels[] = {
    {"diagonal", ReadDiagonal},
    {"diag_embed", MakeMatrices},
    {"diag",
     [](Call& op) { op.Input().shape().size() == 2 ? ReadDiagonal(op) : MakeMatrices(op); }},
    {"eye",
     [](Call& op) {
       WriteDiagonal(op, ScalarOf(op.ResultDtype(), 0), ScalarOf(op.ResultDtype(), 1));
     }},
    {"fill_diagonal_tensor", [](Call& op) { WriteDiagonal(op, op.Input(), op.Input("y")); }},
    {"fill_diagonal", FillDiagonal},
    {"tril", KeepTriangle<true>},
    {"triu", KeepTriangle<false>},
    {"tril_indices", ListTriangle<true>},
    {"triu_indices", ListTriangle<false>},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::diagonals
