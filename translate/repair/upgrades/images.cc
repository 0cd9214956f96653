// Removed ops on feature maps.

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>
#include <pirkit/ir/type.h>

#include "translate/repair/algebra.h"
#include "translate/repair/families.h"

namespace pir::repair {
namespace {

// The old ops round the scaled size down and sample by the ratio of the two sizes. The new ones
// sample by the scale itself, which is the same only if it is whole or the corners are aligned.
bool Interpolate(Editor& r) {
  Op& op = r.op();
  const std::string_view method = op.type.substr(0, op.type.find('_'));
  const Name x = r.In("X");
  const int64_t axes = std::ssize(r.DimsOf(x, 3, 5)) - 2;
  const double scale = op.GetReal("scale", 0);
  const bool align_corners = op.GetBool("align_corners", true);
  const Name scale_input = r.MaybeIn("Scale");
  const bool has_sizes = r.MaybeIn("OutSize") || r.MaybeIn("SizeTensor");

  std::vector<double> scales;
  if (!has_sizes && !scale_input && scale > 0 && (align_corners || scale == std::floor(scale))) {
    scales.assign(axes, scale);
  } else if (!has_sizes && (scale_input || scale > 0)) {
    const int64_t first = op.GetString("data_layout", "NCHW").starts_with("NC") ? 2 : 1;
    const Name sizes = Cast(r, Shape(r, x, first, first + axes), DataType::kFloat32);
    const Name scaled = scale_input ? Mul(r, sizes, scale_input) : Scale(r, sizes, scale);
    op.SetInput("OutSize", {Cast(r, scaled, DataType::kInt32)});
  }
  op.SetInput("Scale", {});
  r.Set({{"scale", AttrValue::Floats(scales)},
         {"align_corners", align_corners},
         {"align_mode", op.GetInt("align_mode", 1)},
         {"data_layout", AttrValue::String(op.GetString("data_layout", "NCHW"))},
         {"interp_method", AttrValue::String(op.GetString("interp_method", method))},
         {"out_d", op.GetInt("out_d", -1)},
         {"out_h", op.GetInt("out_h", -1)},
         {"out_w", op.GetInt("out_w", -1)}});
  op.type = r.program().Keep(fmt::format("{}_interp_v2{}", method, r.IsGradient() ? "_grad" : ""));
  r.EmitSelf();
  return true;
}

// pad2d lists top, bottom, left, right; pad3d lists left, right, top, bottom, front, back.
bool Pad2d(Editor& r) {
  Op& op = r.op();
  const bool channels_last = op.GetString("data_format", "NCHW") == "NHWC";
  const int64_t depth_axis = channels_last ? 1 : 2;
  Dims paddings(6, 0);
  if (const Name list = r.MaybeIn("Paddings")) {
    op.SetInput(
        "Paddings",
        {Concat(r, {Slice(r, list, 0, 2, 4), Slice(r, list, 0, 0, 2), Int32s(r, {0, 0})}, 0)});
  } else if (const Dims sides = op.GetInts("paddings"); sides.size() == 4) {
    paddings = {sides[2], sides[3], sides[0], sides[1], 0, 0};
  } else {
    throw Error("the attribute 'paddings' must have four items");
  }
  const std::string_view mode = op.GetString("mode", "constant");
  r.Set({{"paddings", paddings},
         {"mode", AttrValue::String(mode == "edge" ? "replicate" : mode)},
         {"value", op.GetReal("pad_value", 0)},
         {"data_format", channels_last ? "NDHWC" : "NCDHW"}});

  const std::string_view result_slot = r.IsGradient() ? "X@GRAD" : "Out";
  const Name result = r.Out(result_slot);
  Dims dims = r.DimsOf(result, 4, 4);
  dims.insert(dims.begin() + depth_axis, 1);
  const Name deep = r.Temp(r.TypeOf(result), dims);
  op.SetInput("X", {Unsqueeze(r, r.In("X"), depth_axis)});
  if (r.IsGradient()) op.SetInput("Out@GRAD", {Unsqueeze(r, r.In("Out@GRAD"), depth_axis)});
  op.SetOutput(result_slot, {deep});
  op.type = r.IsGradient() ? "pad3d_grad" : "pad3d";
  r.EmitSelf();
  r.Store(Squeeze(r, deep, depth_axis), result);
  return true;
}

bool InplaceAbn(Editor& r) {
  const std::string_view activation = r.op().GetString("activation");
  const Name y = r.Out("Y");
  r.op().type = "batch_norm";
  if (activation.empty() || activation == "identity") return true;
  const Name normalised = r.TempLike(y);
  r.op().SetOutput("Y", {normalised});
  r.EmitSelf();
  r.Store(Unary(r, activation, normalised, {{"alpha", r.op().GetReal("alpha", 0.1)}}), y);
  return true;
}

constexpr Repair kImagesUpgrades[] = {
    {{"interpolate-v1", Level::kUpgrade,
      "bicubic_interp bicubic_interp_grad bilinear_interp bilinear_interp_grad linear_interp "
      "linear_interp_grad nearest_interp nearest_interp_grad trilinear_interp "
      "trilinear_interp_grad",
      "the first version of an interpolation becomes the second, with the same sampling"},
     Interpolate},
    {{"pad2d", Level::kUpgrade, "pad2d pad2d_grad", "pad2d becomes pad3d at a depth of one"},
     Pad2d},
    {{"inplace-abn", Level::kUpgrade, "inplace_abn",
      "inplace_abn becomes batch_norm and its activation"},
     InplaceAbn},
};

}  // namespace

std::span<const Repair> ImageUpgrades() { return kImagesUpgrades; }

}  // namespace pir::repair
