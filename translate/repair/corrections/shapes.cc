// Where Paddle's translation has the wrong shape, or fixes one that is known only at run time.

#include <algorithm>
#include <string_view>
#include <vector>

#include <pirkit/ir/diagnostic.h>

#include "translate/repair/algebra.h"
#include "translate/repair/families.h"

namespace pir::repair {
namespace {

bool LookupTable(Editor& r) {
  const Name ids = r.In("Ids");
  if (r.RankOf(ids) < 2) return false;
  r.op().type = r.IsGradient() ? "lookup_table_v2_grad" : "lookup_table_v2";
  r.op().SetInput("Ids", {Squeeze(r, ids, -1)});
  r.EmitSelf();
  return true;
}

// Paddle reshapes the factors and the product to constant shapes, which can leave one size open.
// The number of rows of a sequence is always open, whatever is declared.
bool MulHasOpenSizes(Editor& r, int64_t split) {
  const auto is_open = [](int64_t size) { return size < 0; };
  const Var& x = r.Declaration(r.In("X"));
  const auto open_rows = std::count_if(x.dims.begin(), x.dims.begin() + split, is_open);
  return open_rows > 1 || (open_rows == 0 && x.lod_level > 0) ||
         std::any_of(x.dims.begin() + split, x.dims.end(), is_open) ||
         std::ranges::any_of(r.Declaration(r.In("Y")).dims, is_open);
}

bool OpenMul(Editor& r) {
  const Name x = r.In("X");
  const Name y = r.In("Y");
  const int64_t split = r.op().GetInt("x_num_col_dims", 1);
  if (split < 1 || split >= r.RankOf(x) || r.op().GetInt("y_num_col_dims", 1) != r.RankOf(y) - 1 ||
      !MulHasOpenSizes(r, split)) {
    return false;
  }
  const Name rows = Flatten(r, x, split, -1);
  const Name matrix = Flatten(r, y, 0, -2);
  const Settings plain = {{"trans_x", false}, {"trans_y", false}};
  if (!r.IsGradient()) {
    r.Emit("matmul_v2", {{"X", rows}, {"Y", matrix}}, {{"Out", r.Out("Out")}}, plain);
    return true;
  }
  const Name dx = r.MaybeOut("X@GRAD") ? r.TempLike(rows) : Name();
  const Name dy = r.MaybeOut("Y@GRAD") ? r.TempLike(matrix) : Name();
  r.Emit("matmul_v2_grad", {{"X", rows}, {"Y", matrix}, {"Out@GRAD", r.In("Out@GRAD")}},
         {{"X@GRAD", dx}, {"Y@GRAD", dy}}, plain);
  if (dx) r.Store(ReshapeLike(r, dx, x), r.Out("X@GRAD"));
  if (dy) r.Store(ReshapeLike(r, dy, y), r.Out("Y@GRAD"));
  return true;
}

// `axis` is where the operand of lower rank lines up with the other. Paddle obeys it only for the
// Y of arithmetic.
bool BroadcastAxis(Editor& r) {
  const int64_t axis = r.op().GetInt("axis", -1);
  if (axis < 0) return false;
  const int64_t excess = r.RankOf(r.In("Y")) - r.RankOf(r.In("X"));
  if (excess <= 0 && r.op().type.starts_with("elementwise_")) return false;
  const std::string_view slot = excess > 0 ? "X" : "Y";
  const int64_t missing = std::abs(excess) - axis;
  if (missing <= 0) return false;
  Dims shape(r.RankOf(r.In(slot)), 0);
  shape.resize(shape.size() + missing, 1);
  r.op().SetInput(slot, {Reshape(r, r.In(slot), shape)});
  r.Set({{"axis", -1}});
  r.EmitSelf();
  return true;
}

// Before 2.5 no tensor had rank 0, and ops that now give one gave shape [1], which files declare.
bool MayHaveRankZero(Editor& r, Name start) {
  constexpr size_t kMostSteps = 64;
  const auto is_declared_one = [&](Name name, size_t block) {
    const Var* const var = r.program().FindVar(block, name);
    return var != nullptr && var->dims.size() == 1 && var->dims[0] == 1;
  };
  if (!is_declared_one(start, r.block())) return false;
  size_t steps = 0;
  for (std::vector<Name> pending = {start}; !pending.empty();) {
    const Name name = pending.back();
    pending.pop_back();
    for (const auto& [op, block] : r.workspace().Writers(name)) {
      // A needless reshape does no harm.
      if (++steps > kMostSteps) return true;
      const std::string_view type = op->type;
      if (type.starts_with("reduce_") ? !op->GetBool("keep_dim", false)
          : type.ends_with("slice")
              ? !op->GetInts("decrease_axis").empty()
              : type == "mean" || type == "size" || type.starts_with("squeeze")) {
        return true;
      }
      if (type != "cast" && type != "scale" && type != "assign" &&
          !type.starts_with("elementwise_"))
        continue;
      const std::span<const Name> x = op->Input("X");
      if (!x.empty() && x[0] != name && is_declared_one(x[0], block)) pending.push_back(x[0]);
    }
  }
  return false;
}

bool RankZeroPiece(Editor& r) {
  const std::string_view slot = r.op().type == "concat" ? "X" : "ShapeTensorList";
  const std::span<const Name> list = r.op().Input(slot);
  if (list.size() < 2) return false;
  std::vector<Name> pieces(list.begin(), list.end());
  for (Name& piece : pieces) {
    if (MayHaveRankZero(r, piece)) piece = Reshape(r, piece, {1});
  }
  if (!r.replaces()) return false;
  r.op().SetInput(slot, pieces);
  r.EmitSelf();
  return true;
}

bool DecreasedAxes(Editor& r) {
  Dims axes = r.op().GetInts("decrease_axis");
  const Name x = r.In("Input");
  if (axes.empty() || r.Declaration(x).kind != legacy::VarKind::kTensor) return false;
  const Name narrow = r.IsGradient() ? r.In("Out@GRAD") : r.Out("Out");
  Dims dims = r.DimsOf(narrow);
  if (std::ssize(axes) > r.RankOf(x)) throw Error("the attribute 'decrease_axis' is too long");
  if (std::ssize(axes) == r.RankOf(x)) dims.clear();
  std::ranges::sort(axes);
  for (const int64_t axis : axes) {
    if (axis < 0 || axis > std::ssize(dims))
      throw Error("the attribute 'decrease_axis' is out of range");
    dims.insert(dims.begin() + axis, 1);
  }
  r.Set({{"decrease_axis", Dims{}}});
  if (r.IsGradient()) {
    Name wide = std::ssize(axes) == r.RankOf(x) ? Reshape(r, narrow, dims) : narrow;
    for (size_t i = 0; r.RankOf(wide) < std::ssize(dims); ++i) wide = Unsqueeze(r, wide, axes[i]);
    r.op().SetInput("Out@GRAD", {wide});
    r.EmitSelf();
    return true;
  }
  Name out = r.Temp(r.TypeOf(narrow), dims);
  r.op().SetOutput("Out", {out});
  r.EmitSelf();
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) out = Squeeze(r, out, *axis);
  r.Store(out, narrow);
  return true;
}

bool XShapeGradient(Editor& r) {
  const Name xshape = r.MaybeIn("XShape");
  const Name x = xshape && !r.MaybeIn("X") ? ForwardInput(r, xshape) : Name();
  if (!x) return false;
  r.op().SetInput("X", {x});
  return true;
}

bool MeshgridGradient(Editor& r) {
  if (!r.MaybeIn("outputs@GRAD")) return false;
  r.RenameSlot("outputs@GRAD", "Out@GRAD");
  return true;
}

constexpr Repair kShapesCorrections[] = {
    {{"lookup-table", Level::kCorrection, "lookup_table lookup_table_grad",
      "lookup_table drops the last axis of its indices, and keeps the batch in its type"},
     LookupTable},
    {{"open-mul", Level::kCorrection, "mul mul_grad",
      "a mul with sizes that are known only at run time does without constant shapes"},
     OpenMul},
    {{"broadcast-axis", Level::kCorrection,
      "elementwise_add elementwise_div elementwise_max elementwise_min elementwise_mul "
      "elementwise_pow elementwise_sub equal greater_equal greater_than less_equal less_than "
      "not_equal",
      "the broadcasting axis is obeyed for a first operand of lower rank, and in comparisons"},
     BroadcastAxis},
    {{"rank-zero-piece", Level::kCorrection, "concat fill_constant",
      "a piece that is declared with shape [1] but has rank 0 when run is reshaped to [1]"},
     RankZeroPiece},
    {{"decreased-axes", Level::kCorrection, "strided_slice strided_slice_grad",
      "strided_slice drops the axes of decrease_axis"},
     DecreasedAxes},
    {{"xshape-gradient", Level::kCorrection,
      "flatten_contiguous_range_grad reshape2_grad squeeze2_grad unsqueeze2_grad",
      "the gradient of a reshaping op reads the forward op's input, not a new input of the "
      "program"},
     XShapeGradient},
    {{"meshgrid-gradient", Level::kCorrection, "meshgrid_grad",
      "meshgrid_grad reads the gradients of the outputs"},
     MeshgridGradient},
};

}  // namespace

std::span<const Repair> ShapeCorrections() { return kShapesCorrections; }

}  // namespace pir::repair
