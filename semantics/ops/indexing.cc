// Ops that read or write the elements of a tensor that indices name.
#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/moves.h"

namespace pir::semantics::indexing {
namespace {

void Gather(Query& op) {
  const Sizes input = op.Shape(0, 1);
  Sizes index = op.Indices(1, 0, 2);
  if (index.size() == 2) {
    if (index[1] != 1) Fail("V310", op.Describe(1) + " must be a list or a column");
    index.pop_back();
  }
  const size_t axis = Axis(op.Int("axis"), input.size());
  op.Set(Concat(Concat(Part(input, 0, axis), index), Part(input, axis + 1)));

  if (input.size() != 1) return;
  const std::optional<Elements> all = op.ElementsOf(0);
  const std::optional<Elements> positions = op.ElementsOf(1);
  if (!all || !positions) return;
  Elements& picked = op.result().elements.emplace();
  for (const double position : *positions) {
    const Size at = Size::OfReal(position);
    picked.push_back(at >= 0 && at < std::ssize(*all) ? (*all)[at.value()] : kUnknownElement);
  }
}

void GatherNd(Query& op) {
  const Sizes input = op.Shape(0);
  Sizes shape = op.Indices(1, 1);
  const int64_t depth = Known(shape.back());
  if (depth > std::ssize(input)) {
    Fail("V326", fmt::format("{} indexes more axes than {} has", op.Describe(1), op.Describe(0)));
  }
  shape.pop_back();
  op.Set(Concat(shape, Part(input, depth)));
}

void Embedding(Query& op) {
  op.result().dtype = op.Dtype(1);
  Sizes shape = op.Indices(0);
  shape.push_back(op.Shape(1, 2, 2)[1]);
  op.Set(shape);
}

void NonZero(Query& op) {
  op.Set({op.Has("total_true_num") ? op.Int("total_true_num") : Size(), std::ssize(op.Shape(0))});
}

constexpr TypeFunction kTypeRules[] = {
    {"gather", Gather},
    {"gather_nd", GatherNd},
    {"embedding", Embedding},
    {"nonzero", NonZero},
};

Array<const int64_t> IndicesIn(const Call& op, const Tensor& index) {
  if (!IsInteger(index.dtype()))
    throw Error(fmt::format("its indices must be integers, not {}", Name(index.dtype())));
  const Array<const int64_t> indices = op.As<int64_t>(index);
  if (op.Has(Quirk::kNoNegativeIndex) &&
      std::ranges::any_of(indices, [](int64_t at) { return at < 0; }))
    throw Error("in its release, an index cannot be negative");
  return indices;
}

void TakeAlong(Call& op) {
  op.Set(TakeSlices(op, op.Input(), op.Int("axis"), IndicesIn(op, op.Input("index")))
             .Reshaped(op.ResultShape()));
}

void LookUp(Call& op) {
  const Tensor& table = op.Input(op.OneOf({"weight", "w"}));
  const auto ids = op.As<int64_t>(op.OneOf({"x", "ids"}));
  const int64_t padding = op.Int("padding_idx");
  const Dims shape = op.ResultShape();
  const int64_t width = shape.back();
  const Tensor zeros = op.Broadcasted(ScalarOf(table.dtype(), 0), {width});
  Canvas out(op, table.dtype(), shape);
  for (int64_t i = 0; i < ids.size(); ++i) {
    if (ids[i] == padding && padding != -1) {
      out.Copy(i * width, zeros, 0, width);
    } else {
      out.Copy(i * width, table, Checked(ids[i], table.shape()[0]) * width, width);
    }
  }
  op.Set(out.tensor());
}

// Some rows of a tensor whose first `depth` axes count as one.
struct Rows {
  /// In the shape of the indices.
  Array<const int64_t> places;
  size_t depth;
};

Dims ShapeOfRow(const Tensor& x, size_t depth) {
  return {x.shape().begin() + static_cast<int64_t>(depth), x.shape().end()};
}

Dims ShapeOf(const Tensor& x, const Rows& rows) {
  Dims shape = rows.places.shape();
  shape.insert(shape.end(), x.shape().begin() + static_cast<int64_t>(rows.depth), x.shape().end());
  return shape;
}

void Read(Call& op, const Rows& rows) {
  const Tensor& x = op.Input();
  const int64_t count =
      Count({x.shape().begin(), x.shape().begin() + static_cast<int64_t>(rows.depth)});
  op.Set(TakeSlices(op, x.Reshaped({count, Count(ShapeOfRow(x, rows.depth))}), 0, rows.places)
             .Reshaped(ShapeOf(x, rows)));
}

template <typename T>
T Combined(std::string_view how, T old, T given) {
  if (how == "add" || how == "mean") return old + given;
  if (how == "mul" || how == "multiply") return old * given;
  if constexpr (!std::is_same_v<T, Complex>) {
    if (how == "amin") return std::min(old, given);
    if (how == "amax") return std::max(old, given);
  }
  throw Error(fmt::format("it cannot reduce by '{}'", how));
}

template <typename T>
T Mean(T sum, int64_t count) {
  if constexpr (std::is_integral_v<T>) {
    if (sum < 0 && sum % count != 0)
      throw Error("releases round a negative mean of integers differently");
    return sum / count;
  } else {
    return sum / static_cast<T>(static_cast<float>(count));
  }
}

// Sets the result to the first operand with `given` written to `rows`, in their order. Unless `how`
// is "assign", it combines all that reaches an element, with the old one if `includes_old`.
void Write(Call& op, const Rows& rows, const Tensor& given, std::string_view how,
           bool includes_old = true) {
  const Tensor& x = op.Input();
  const int64_t width = Count(ShapeOfRow(x, rows.depth));
  if (rows.places.size() == 0 || width == 0) return op.Set(x);
  const Tensor values = op.Broadcasted(op.Cast(given, x.dtype()), ShapeOf(x, rows));
  if (how == "assign") {
    Canvas out(op, x, x.shape());
    for (int64_t i = 0; i < rows.places.size(); ++i)
      out.Copy(rows.places[i] * width, values, i * width, width);
    return op.Set(out.tensor());
  }
  WithNumbers<kAllNumbers>(x.dtype(), [&]<typename T>(T /*sample*/) {
    const Array<T> out = op.Copy<T>(x);
    const auto news = op.As<T>(values);
    const Array<int64_t> counts = op.New<int64_t>({x.size() / width}, includes_old ? 1 : 0);
    for (int64_t i = 0; i < rows.places.size(); ++i) {
      const bool is_first = counts[rows.places[i]]++ == 0;
      for (int64_t j = 0; j < width; ++j) {
        T& element = out[(rows.places[i] * width) + j];
        element = is_first ? news[(i * width) + j] : Combined(how, element, news[(i * width) + j]);
      }
    }
    for (int64_t i = 0; how == "mean" && i < out.size(); ++i)
      out[i] = Mean(out[i], std::max<int64_t>(counts[i / width], 1));
    op.Set(out);
  });
}

// The rows whose coordinates are in `indices`: one tensor for each leading axis, and all broadcast.
Rows RowsAt(const Call& op, const std::vector<Tensor>& indices, Dims shape = {}) {
  const Dims& sizes = op.Input().shape();
  if (indices.size() > sizes.size())
    throw Error(fmt::format("it indexes {} axes of the shape {}", indices.size(), Str(sizes)));
  for (const Tensor& index : indices) shape = BroadcastShape(shape, index.shape());
  const Array<int64_t> places = op.New<int64_t>(shape);
  for (size_t axis = 0; axis < indices.size(); ++axis) {
    const auto index = IndicesIn(op, op.Broadcasted(indices[axis], shape));
    for (int64_t i = 0; i < places.size(); ++i)
      places[i] = (places[i] * sizes[axis]) + Wrapped(index[i], sizes[axis]);
  }
  return {places, indices.size()};
}

// The rows whose coordinates lie along the last axis of `index`.
Rows RowsOfTuples(const Call& op, const Tensor& index) {
  View view = View::Whole(index.shape());
  if (view.shape.empty()) ThrowWrongRank(view.shape, 1);
  const int64_t depth = Checked(view.shape.back(), std::ssize(op.Input().shape()) + 1);
  view.shape.pop_back();
  view.strides.pop_back();
  std::vector<Tensor> coordinates;
  for (; view.offset < depth; ++view.offset) coordinates.push_back(Extract(op, index, view));
  return RowsAt(op, coordinates, view.shape);
}

// For each position of `index`, the element that is there but for `axis`, where the index says.
Rows ElementsAlong(const Call& op, const Tensor& index, int64_t axis) {
  const Dims& sizes = op.Input().shape();
  if (index.shape().size() != sizes.size()) ThrowWrongRank(index.shape(), sizes.size());
  if (sizes.empty()) return {op.New<int64_t>({}, Wrapped(op.As<int64_t>(index)[0], 1)), 0};
  const size_t along = AxisAmong(axis, sizes.size());
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (i != along && index.shape()[i] > sizes[i])
      throw Error(fmt::format("indices of shape {} reach past the shape {}", Str(index.shape()),
                              Str(sizes)));
  }
  View view{index.shape(), StridesOf(sizes)};
  const int64_t stride = std::exchange(view.strides[along], 0);
  const Array<int64_t> places = PlacesOf(op, view);
  const auto indices = IndicesIn(op, index);
  for (int64_t i = 0; i < places.size(); ++i)
    places[i] += Wrapped(indices[i], sizes[along]) * stride;
  return {places, sizes.size()};
}

// The elements that the attributes spell out in strides. `index_dims` holds the sizes of the
// indexed axes, and then, after a -1, the shape in which each index broadcasts to the result.
Rows ElementsByStrides(const Call& op) {
  const std::vector<Tensor>& indices = op.Items("index");
  const Dims dims = op.Ints("index_dims");
  const Dims byte_strides = op.Ints(op.OneOf({"index_stride", "index_strides"}));
  const auto mark = std::ranges::find(dims, -1);
  if (mark == dims.end() || mark - dims.begin() != std::ssize(indices) ||
      byte_strides.size() < indices.size())
    throw Error("index_dims and its strides do not describe its indices");
  const Dims index_shape(mark + 1, std::find(mark + 1, dims.end(), -1));
  const auto width = static_cast<int64_t>(ByteSize(op.Input().dtype()));
  const Array<int64_t> places = PlacesOf(
      op, {op.Ints("input_dims"), op.Ints("input_strides"), op.Int("slice_offset") / width});
  for (size_t k = 0; k < indices.size(); ++k) {
    const auto index =
        op.As<int64_t>(op.Broadcasted(indices[k].Reshaped(index_shape), places.shape()));
    for (int64_t i = 0; i < places.size(); ++i)
      places[i] += Wrapped(index[i], Count({dims[k]})) * (byte_strides[k] / width);
  }
  for (const int64_t place : places) Checked(place, op.Input().size());
  return {places, op.Input().shape().size()};
}

// A row for each element that is not zero, with its coordinates.
Array<int64_t> Coordinates(const Call& op, const Tensor& x) {
  const auto mask = op.As<bool>(x);
  const Array<int64_t> out = op.Unfilled<int64_t>({std::ranges::count(mask, true), mask.rank()});
  int64_t* next = out.begin();
  const bool* is_set = mask.begin();
  ForEachPosition(mask.shape(), [&](const Dims& position) {
    if (*is_set++) next = std::ranges::copy(position, next).out;
  });
  return out;
}

void SelectByMask(Call& op) {
  const Dims shape = BroadcastShape(op.Input().shape(), op.Input("mask").shape());
  const auto flat = [&](const Tensor& x) {
    return op.Broadcasted(x, shape).Reshaped({Count(shape)});
  };
  op.Set(TakeSlices(op, flat(op.Input()), 0, Coordinates(op, flat(op.Input("mask")))));
}

// The part of `values` that has `shape`. Some ops are given more than they use.
Tensor Corner(const Call& op, const Tensor& values, const Dims& shape) {
  if (values.shape().size() != shape.size()) return values;
  View view = View::Whole(values.shape());
  for (size_t i = 0; i < shape.size(); ++i) view.shape[i] = std::min(view.shape[i], shape[i]);
  return Extract(op, values, view);
}

void ScatterRows(Call& op) {
  const Tensor& index = op.Input("index");
  const Rows rows =
      RowsAt(op, {index.shape().empty() ? index : index.Reshaped({index.shape()[0]})});
  Write(op, rows, Corner(op, op.Input("updates"), ShapeOf(op.Input(), rows)),
        op.Flag("overwrite") ? "assign" : "add", false);
}

void PutAlongAxis(Call& op) {
  const Rows elements = ElementsAlong(op, op.Input("indices"), op.Int("axis"));
  Write(op, elements, Corner(op, op.Input("values"), elements.places.shape()), op.Text("reduce"),
        op.Flag("include_self"));
}

void AddAtIndices(Call& op) {
  const Dims& shape = op.Input().shape();
  const auto depth = static_cast<int64_t>(AxisAmong(op.Int("axis"), shape.size())) + 1;
  if (shape.empty()) ThrowWrongRank(shape, 1);
  const Tensor all = PlacesOf(op, View::Whole({shape.begin(), shape.begin() + depth})).tensor();
  const Rows rows{op.As<int64_t>(TakeSlices(op, all, -1, IndicesIn(op, op.Input("index")))),
                  static_cast<size_t>(depth)};
  Write(op, rows, op.Input("add_value"), "add");
}

// A mask stands for the coordinates of its true elements.
void PutAtIndices(Call& op) {
  std::vector<Tensor> indices;
  for (const Tensor& index : op.Items("indices")) {
    if (index.dtype() != DataType::kBool) {
      indices.push_back(index);
      continue;
    }
    const Array<int64_t> found = Coordinates(op, index);
    for (int64_t axis = 0; axis < found.dim(1); ++axis)
      indices.push_back(Extract(op, found.tensor(), {{found.dim(0)}, {found.dim(1)}, axis}));
  }
  Write(op, RowsAt(op, indices), WithoutLeadingOnes(op.Input("value")),
        op.Flag("accumulate") ? "add" : "assign");
}

void PutByStrides(Call& op) {
  const Tensor value = op.attribute("value") ? op.Setting("value") : op.Input("value");
  Write(op, ElementsByStrides(op), WithoutLeadingOnes(value), "assign");
}

constexpr Kernel kKernels[] = {
    {"gather index_select", TakeAlong},
    {"embedding sparse_weight_embedding embedding_with_scaled_gradient lookup_table", LookUp},
    {"gather_nd", [](Call& op) { Read(op, RowsOfTuples(op, op.Input("index"))); }},
    {"take_along_axis",
     [](Call& op) { Read(op, ElementsAlong(op, op.Input("indices"), op.Int("axis"))); }},
    {"index_sample", [](Call& op) { Read(op, ElementsAlong(op, op.Input("index"), 1)); }},
    {"index_elementwise_get", [](Call& op) { Read(op, ElementsByStrides(op)); }},
    {"nonzero restrict_nonzero", [](Call& op) { op.Set(Coordinates(op, op.Input())); }},
    {"masked_select", SelectByMask},
    {"scatter", ScatterRows},
    {"scatter_nd_add",
     [](Call& op) { Write(op, RowsOfTuples(op, op.Input("index")), op.Input("updates"), "add"); }},
    {"put_along_axis", PutAlongAxis},
    {"index_add", AddAtIndices},
    {"index_put", PutAtIndices},
    {"index_elementwise_put index_elementwise_put_with_tensor", PutByStrides},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::indexing
