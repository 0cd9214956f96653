// Removed ops that move, repeat or make elements.

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>
#include <pirkit/ir/type.h>

#include "translate/repair/algebra.h"
#include "translate/repair/families.h"

namespace pir::repair {
namespace {

// Declared sizes are often those of training, so nothing here depends on more than the rank.
bool FlattenToMatrix(Editor& r) {
  const Name x = r.In("X");
  const int64_t axis = r.op().GetInt("axis", 1);
  if (axis == 0 || axis == r.RankOf(x)) {
    r.Store(Reshape(r, x, axis == 0 ? Dims{1, -1} : Dims{-1, 1}), r.Out("Out"));
  } else {
    r.Store(Flatten(r, Flatten(r, x, axis, -1), 0, -2), r.Out("Out"));
  }
  return true;
}

bool ReshapeGradient(Editor& r) {
  const Name x = r.MaybeIn("X") ? r.In("X") : ForwardInput(r, r.In("XShape"));
  if (!x) return false;
  r.Store(ReshapeLike(r, r.In("Out@GRAD"), x), r.Out("X@GRAD"));
  return true;
}

// Unlike its successor, it repeats axes of any size.
bool ExpandAs(Editor& r) {
  const Name x = r.In("X");
  const Name target = Shape(r, r.In("target_tensor"));
  const Name times = Binary(r, "elementwise_floordiv", target, Shape(r, x));
  r.op().type = r.IsGradient() ? "tile_grad" : "tile";
  r.op().SetInput("target_tensor", {});
  r.op().SetInput("RepeatTimes", {times});
  r.Set({{"repeat_times", Dims(r.RankOf(x), kDynamic)}});
  r.EmitSelf();
  return true;
}

bool OneHot(Editor& r) {
  const Name x = r.In("X");
  const Name out = r.Out("Out");
  const Name depth = r.MaybeIn("depth_tensor");
  if (r.op().GetBool("allow_out_of_range", false)) {
    // PIR's op stops at an index that is out of range, where this one gives a row of zeros.
    const DataType dtype = r.TypeOf(x);
    const Name count =
        depth ? Cast(r, depth, dtype) : Full(r, dtype, {1}, r.op().GetReal("depth", 0));
    r.Store(Cast(r, Compare(r, "equal", x, Iota(r, count)), r.TypeOf(out)), out);
    return true;
  }
  r.op().type = "one_hot_v2";
  r.op().SetInput("X", {Squeeze(r, x, -1)});
  r.EmitSelf();
  return true;
}

bool Crop(Editor& r) {
  r.op().type = r.IsGradient() ? "crop_tensor_grad" : "crop_tensor";
  const int64_t rank = r.RankOf(r.In("X"));
  if (r.op().GetInts("offsets").empty()) r.Set({{"offsets", Dims(rank, 0)}});
  if (const Name model = r.MaybeIn("Y"); model && !r.IsGradient()) {
    r.op().SetInput("Y", {});
    r.op().SetInput("Shape", {Shape(r, model)});
    r.Set({{"shape", Dims(rank, kDynamic)}});
  }
  r.EmitSelf();
  return true;
}

// Out has the shape of X, and Y in its first corner.
bool PadConstantLike(Editor& r) {
  const Name y = r.In("Y");
  const Dims origin(r.RankOf(y), 0);
  if (r.IsGradient()) {
    r.Emit("crop_tensor", {{"X", r.In("Out@GRAD")}, {"Shape", Shape(r, y)}},
           {{"Out", r.Out("Y@GRAD")}},
           {{"offsets", origin}, {"shape", Dims(origin.size(), kDynamic)}});
    return true;
  }
  // The gradient of a crop pads with zeros to a shape that is known only at run time.
  const Name frame = Cast(r, r.In("X"), r.TypeOf(y));
  const auto padded = [&](Name corner) {
    const Name out = r.TempLike(frame);
    r.Emit("crop_tensor_grad", {{"X", frame}, {"Out@GRAD", corner}}, {{"X@GRAD", out}},
           {{"offsets", origin}});
    return out;
  };
  Name out = padded(y);
  if (const double value = r.op().GetReal("pad_value", 0); value != 0) {
    const Name inside = Cast(r, padded(FullLike(r, y, 1)), DataType::kBool);
    out = Where(r, inside, out, FullLike(r, out, value));
  }
  r.Store(out, r.Out("Out"));
  return true;
}

bool GaussianBatchSizeLike(Editor& r) {
  const Dims shape = r.op().GetInts("shape");
  const int64_t from = r.op().GetInt("input_dim_idx", 0);
  const int64_t to = r.op().GetInt("output_dim_idx", 0);
  if (to < 0 || to >= std::ssize(shape)) {
    throw Error(fmt::format("the attribute 'shape' has no item {}", to));
  }
  if (from < 0 || from >= r.RankOf(r.In("Input"))) {
    throw Error(fmt::format("the input 'Input' has no axis {}", from));
  }
  std::vector<Name> sizes;
  sizes.reserve(shape.size());
  for (int64_t axis = 0; axis < std::ssize(shape); ++axis) {
    sizes.push_back(axis == to ? Shape(r, r.In("Input"), from, from + 1)
                               : Int32s(r, {shape[axis]}));
  }
  r.op().type = "gaussian_random";
  r.op().SetInput("Input", {});
  r.op().SetInput("ShapeTensor", {Concat(r, sizes, 0)});
  r.EmitSelf();
  return true;
}

// Paddle stacks the sizes that fill_constant reads, so they must be alike.
bool MixedSizeList(Editor& r) {
  const std::span<const Name> list = r.op().Input("ShapeTensorList");
  const auto ranks_differ = [&](Name size) { return r.RankOf(size) != r.RankOf(list[0]); };
  if (std::ranges::none_of(list, ranks_differ)) return false;
  std::vector<Name> sizes;
  for (const Name size : list) sizes.push_back(r.RankOf(size) == 1 ? size : Reshape(r, size, {1}));
  r.op().SetInput("ShapeTensorList", sizes);
  r.EmitSelf();
  return true;
}

constexpr Repair kShapesUpgrades[] = {
    {{"flatten-v1", Level::kUpgrade, "flatten flatten2",
      "flattening to a matrix becomes flatten_contiguous_range on each side of the axis"},
     FlattenToMatrix},
    {{"reshape-gradient-v1", Level::kUpgrade,
      "flatten_grad flatten2_grad squeeze_grad unsqueeze_grad",
      "the gradient of an old flatten, squeeze or unsqueeze becomes a reshape"},
     ReshapeGradient},
    {{"expand-as-v1", Level::kUpgrade, "expand_as expand_as_grad",
      "the first version of expand_as becomes tile by the ratio of the shapes"},
     ExpandAs},
    {{"one-hot-v1", Level::kUpgrade, "one_hot", "one_hot becomes one_hot_v2 without the last axis"},
     OneHot},
    {{"crop-v1", Level::kUpgrade, "crop crop_grad", "crop becomes crop_tensor"}, Crop},
    {{"pad-constant-like", Level::kUpgrade, "pad_constant_like pad_constant_like_grad",
      "pad_constant_like becomes the gradient of a crop, and its gradient a crop"},
     PadConstantLike},
    {{"gaussian-batch-size-like", Level::kUpgrade, "gaussian_random_batch_size_like",
      "gaussian_random_batch_size_like becomes gaussian_random with a computed shape"},
     GaussianBatchSizeLike},
    {{"mixed-size-list", Level::kUpgrade, "fill_constant",
      "sizes of rank 0 in a list with sizes of rank 1 are reshaped to rank 1"},
     MixedSizeList},
};

}  // namespace

std::span<const Repair> ShapeUpgrades() { return kShapesUpgrades; }

}  // namespace pir::repair
