#include "translate/repair/algebra.h"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>
#include <pirkit/ir/type.h>

namespace pir::repair {
namespace {

// No real size comes near this, so sums and products of two sizes below it cannot overflow.
constexpr int64_t kHuge = std::numeric_limits<int32_t>::max();

bool IsKnown(int64_t size) { return size >= 0 && size <= kHuge; }

int64_t Product(std::span<const int64_t> sizes) {
  int64_t product = 1;
  for (const int64_t size : sizes) {
    if (!IsKnown(size) || !IsKnown(product)) return kDynamic;
    product *= size;
  }
  return product;
}

int64_t CheckedAxis(int64_t axis, int64_t rank) {
  if (axis < -rank || axis >= rank) {
    throw Error(fmt::format("a variable of rank {} has no axis {}", rank, axis));
  }
  return axis < 0 ? axis + rank : axis;
}

Dims Broadcast(Dims a, Dims b) {
  if (a.size() < b.size()) a.swap(b);
  for (size_t i = 0; i < b.size(); ++i) {
    int64_t& size = a[a.size() - b.size() + i];
    if (size == 1 || (size < 0 && b[i] != 1)) size = b[i];
  }
  return a;
}

// For the ops that older releases give a second result with the shape of their input.
Name EmitReshaping(Editor& r, std::string_view type, Name x, const Dims& dims, Settings settings,
                   Name shape = {}) {
  Dims before = r.DimsOf(x);
  before.insert(before.begin(), 0);
  const Name out = r.Temp(r.TypeOf(x), dims);
  Op op =
      r.MakeOp(type, {{"X", x}}, {{"Out", out}, {"XShape", r.Temp(r.TypeOf(x), before)}}, settings);
  if (shape) op.SetInput("Shape", {shape});
  r.Emit(std::move(op));
  return out;
}

Name EmitBinary(Editor& r, std::string_view type, Name x, Name y, DataType dtype) {
  const Name out = r.Temp(dtype, Broadcast(r.DimsOf(x), r.DimsOf(y)));
  r.Emit(type, {{"X", x}, {"Y", y}}, {{"Out", out}}, {{"axis", -1}});
  return out;
}

Name EmitValues(Editor& r, DataType dtype, const Setting& values) {
  const Dims dims = {std::ssize(values.value.numbers)};
  const Name out = r.Temp(dtype, dims);
  r.Emit("assign_value", {}, {{"Out", out}},
         {{"dtype", DtypeCode(dtype)}, {"shape", dims}, values});
  return out;
}

}  // namespace

Name Unary(Editor& r, std::string_view type, Name x, Settings settings) {
  const Name out = r.TempLike(x);
  r.Emit(type, {{"X", x}}, {{"Out", out}}, settings);
  return out;
}

Name Binary(Editor& r, std::string_view type, Name x, Name y) {
  return EmitBinary(r, type, x, y, r.TypeOf(x));
}

Name Compare(Editor& r, std::string_view type, Name x, Name y) {
  return EmitBinary(r, type, x, y, DataType::kBool);
}

Name Compare(Editor& r, std::string_view type, Name x, double y) {
  return Compare(r, type, x, Full(r, r.TypeOf(x), {1}, y));
}

Name Scale(Editor& r, Name x, double factor, double bias) {
  return Unary(r, "scale", x, {{"scale", factor}, {"bias", bias}, {"bias_after_scale", true}});
}

Name Clip(Editor& r, Name x, double least, double most) {
  return Unary(r, "clip", x, {{"min", least}, {"max", most}});
}

Name Cast(Editor& r, Name x, DataType dtype) {
  if (r.TypeOf(x) == dtype) return x;
  const Name out = r.Temp(dtype, r.DimsOf(x));
  r.Emit("cast", {{"X", x}}, {{"Out", out}},
         {{"in_dtype", DtypeCode(r.TypeOf(x))}, {"out_dtype", DtypeCode(dtype)}});
  return out;
}

Name Where(Editor& r, Name condition, Name x, Name y) {
  const Name out = r.TempLike(x);
  r.Emit("where", {{"Condition", condition}, {"X", x}, {"Y", y}}, {{"Out", out}});
  return out;
}

Name Reduce(Editor& r, Name x, int64_t axis, bool keep, std::string_view type) {
  Dims dims = r.DimsOf(x);
  axis = CheckedAxis(axis, std::ssize(dims));
  dims[axis] = 1;
  if (!keep) dims.erase(dims.begin() + axis);
  const Name out = r.Temp(r.TypeOf(x), dims);
  r.Emit(type, {{"X", x}}, {{"Out", out}},
         {{"dim", Dims{axis}},
          {"keep_dim", keep},
          {"reduce_all", false},
          {"in_dtype", -1},
          {"out_dtype", -1}});
  return out;
}

Name Full(Editor& r, DataType dtype, const Dims& dims, double value) {
  const Name out = r.Temp(dtype, dims);
  r.Emit("fill_constant", {}, {{"Out", out}},
         {{"dtype", DtypeCode(dtype)},
          {"shape", AttrValue::Ints(dims, legacy::AttrKind::kLongs)},
          {"value", AttrValue::Double(value)},
          {"force_cpu", false},
          {"place_type", -1}});
  return out;
}

Name FullLike(Editor& r, Name x, double value) {
  return Unary(r, "fill_any_like", x, {{"value", value}, {"dtype", DtypeCode(r.TypeOf(x))}});
}

Name Int32s(Editor& r, const Dims& values) {
  return EmitValues(r, DataType::kInt32, {"int32_values", values});
}

Name Float32s(Editor& r, const std::vector<double>& values) {
  return EmitValues(r, DataType::kFloat32, {"fp32_values", AttrValue::Floats(values)});
}

Name Iota(Editor& r, Name count) {
  const DataType dtype = r.TypeOf(count);
  const Name out = r.Temp(dtype, {kDynamic});
  r.Emit("range",
         {{"Start", Full(r, dtype, {1}, 0)}, {"End", count}, {"Step", Full(r, dtype, {1}, 1)}},
         {{"Out", out}});
  return out;
}

Name Shape(Editor& r, Name x) {
  const Name out = r.Temp(DataType::kInt32, {r.RankOf(x)});
  r.Emit("shape", {{"Input", x}}, {{"Out", out}});
  return out;
}

Name Shape(Editor& r, Name x, int64_t first, int64_t last) {
  return Slice(r, Shape(r, x), 0, first, last);
}

Name Reshape(Editor& r, Name x, const Dims& shape) {
  const Dims before = r.DimsOf(x);
  Dims dims = shape;
  for (size_t i = 0; i < dims.size() && i < before.size(); ++i) {
    if (dims[i] == 0) dims[i] = before[i];
  }
  return EmitReshaping(r, "reshape2", x, dims, {{"shape", shape}});
}

Name ReshapeLike(Editor& r, Name x, Name model) {
  return EmitReshaping(r, "reshape2", x, r.DimsOf(model), {{"shape", Dims{}}}, Shape(r, model));
}

Name Flatten(Editor& r, Name x, int64_t first, int64_t last) {
  Dims dims = r.DimsOf(x);
  first = CheckedAxis(first, std::ssize(dims));
  last = CheckedAxis(last, std::ssize(dims));
  if (first >= last) return x;
  dims[first] = Product(std::span(dims).subspan(first, last - first + 1));
  dims.erase(dims.begin() + first + 1, dims.begin() + last + 1);
  return EmitReshaping(r, "flatten_contiguous_range", x, dims,
                       {{"start_axis", first}, {"stop_axis", last}});
}

Name Unsqueeze(Editor& r, Name x, int64_t axis) {
  Dims dims = r.DimsOf(x);
  axis = CheckedAxis(axis, std::ssize(dims) + 1);
  dims.insert(dims.begin() + axis, 1);
  return EmitReshaping(r, "unsqueeze2", x, dims, {{"axes", Dims{axis}}});
}

Name Squeeze(Editor& r, Name x, int64_t axis) {
  Dims dims = r.DimsOf(x);
  axis = CheckedAxis(axis, std::ssize(dims));
  dims.erase(dims.begin() + axis);
  return EmitReshaping(r, "squeeze2", x, dims, {{"axes", Dims{axis}}});
}

Name Slice(Editor& r, Name x, int64_t axis, int64_t start, int64_t end) {
  Dims dims = r.DimsOf(x);
  axis = CheckedAxis(axis, std::ssize(dims));
  dims[axis] =
      IsKnown(dims[axis]) ? std::max<int64_t>(std::min(end, dims[axis]) - start, 0) : kDynamic;
  const Name out = r.Temp(r.TypeOf(x), dims);
  r.Emit("slice", {{"Input", x}}, {{"Out", out}},
         {{"axes", Dims{axis}},
          {"starts", Dims{start}},
          {"ends", Dims{end}},
          {"infer_flags", Dims{1}},
          {"decrease_axis", Dims{}}});
  return out;
}

Name Concat(Editor& r, const std::vector<Name>& pieces, int64_t axis) {
  Dims dims = r.DimsOf(pieces.front());
  axis = CheckedAxis(axis, std::ssize(dims));
  dims[axis] = 0;
  for (const Name piece : pieces) {
    const int64_t size = r.DimsOf(piece, dims.size(), dims.size())[axis];
    dims[axis] = IsKnown(size) && IsKnown(dims[axis]) ? dims[axis] + size : kDynamic;
  }
  const Name out = r.Temp(r.TypeOf(pieces.front()), dims);
  r.Emit("concat", {{"X", pieces}}, {{"Out", out}}, {{"axis", axis}});
  return out;
}

Name Gather(Editor& r, Name x, Name rows) {
  Dims dims = r.DimsOf(x, 1);
  dims[0] = r.DimsOf(rows, 1)[0];
  const Name out = r.Temp(r.TypeOf(x), dims);
  r.Emit("gather", {{"X", x}, {"Index", rows}}, {{"Out", out}}, {{"axis", 0}});
  return out;
}

Name WithOffsets(Editor& r, Name x, Name source) {
  const Name out = r.TempLike(x);
  // Paddle 3 insists on a target_lod, which it does not read.
  r.Emit("lod_reset", {{"X", x}, {"Y", source}}, {{"Out", out}},
         {{"target_lod", Dims{0}}, {"append", false}});
  return out;
}

Name OffsetsOf(Editor& r, Name lengths) {
  const Name padded =
      Concat(r, {Full(r, DataType::kInt32, {1}, 0), Cast(r, lengths, DataType::kInt32)}, 0);
  return Unary(r, "cumsum", padded,
               {{"axis", 0}, {"flatten", false}, {"exclusive", false}, {"reverse", false}});
}

const Op* ForwardOp(Editor& r, Name x, std::string_view slot) {
  const std::string_view type = r.op().type.substr(0, r.op().type.rfind('_'));
  std::string_view gradient = r.In(fmt::format("{}@GRAD", slot)).str();
  gradient = gradient.substr(0, gradient.find("@GRAD"));
  const auto is_forward = [&](const Site& site) {
    const std::span<const Name> input = site.op->Input("X");
    return site.op->type == type && !input.empty() && input[0] == x;
  };
  // A gradient is named after its variable. Failing that, some op that reads `x` has to do.
  const Name out = r.program().FindName(gradient);
  for (std::span<const Site> sites :
       {out ? r.workspace().Writers(out) : std::span<const Site>(), r.workspace().Readers(x)}) {
    constexpr size_t kMostSites = 64;
    sites = sites.first(std::min(sites.size(), kMostSites));
    if (const auto found = std::ranges::find_if(sites, is_forward); found != sites.end())
      return found->op;
  }
  return nullptr;
}

Name ForwardInput(Editor& r, Name xshape) {
  Workspace& workspace = r.workspace();
  const Dims dims = r.DimsOf(xshape, 1);
  const std::span<const Site> writers = workspace.Writers(xshape);
  // A second gradient writes the variable again, so the last write ahead of this op counts.
  const auto later = std::ranges::partition_point(writers, [&](const Site& site) {
    return std::pair(site.block, site.op->location.op()) <
           std::pair(r.block(), r.op().location.op());
  });
  if (writers.size() != 1 && later == writers.begin()) return {};
  const auto [forward, block] = writers.size() == 1 ? writers[0] : later[-1];
  if (forward->Input("X").empty() || (block != r.block() && block != 0)) return {};
  const Name x = forward->OnlyInput("X");
  if (workspace.Writers(x).size() <= 1) return x;
  // The variable is written again, perhaps with another shape, so keep a copy.
  const Name copy = workspace.Declare(block, r.TypeOf(x), Dims(dims.begin() + 1, dims.end()));
  workspace.InsertBefore(*forward, r.MakeOp("assign", {{"X", x}}, {{"Out", copy}}));
  return copy;
}

}  // namespace pir::repair
