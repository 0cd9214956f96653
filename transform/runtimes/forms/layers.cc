// Uses of convolutions, pools, resizes, norms and recurrent layers that some runtime gets wrong.
#include <algorithm>
#include <cmath>

#include "transform/runtimes/use.h"

namespace pir::transform {
namespace layers {
namespace {

std::vector<double> Setting(const OpUse& use, std::string_view name) {
  return use.Numbers(name).value_or(std::vector<double>());
}

bool HasOtherThan(const OpUse& use, std::string_view name, double usual) {
  return std::ranges::any_of(Setting(use, name), [&](double number) { return number != usual; });
}

bool IsGiven(const OpUse& use, std::string_view name) { return !!use.Operand(name).type(); }

// One spatial axis of an op on images. A size may be open, and the scale is 0 if there is none.
struct ImageAxis {
  size_t index;
  int64_t from;
  int64_t to;
  double scale;
};

template <typename Test>
bool AnyAxis(const OpUse& use, const Test& test) {
  const Operation& op = use.op();
  if (op.num_operands() == 0 || op.num_results() == 0) return false;
  const Type source = op.operand(0).type();
  const Type result = op.result(0).type();
  if (!source || !result || source.dims().size() != result.dims().size()) return false;
  const std::vector<double> scales =
      IsGiven(use, "size_tensor") ? std::vector<double>() : Setting(use, "scale");
  const size_t first = use.Text("data_format").ends_with('C') ? 1 : 2;
  for (size_t i = 0; i + 2 < source.dims().size(); ++i) {
    const double scale = scales.empty() ? 0 : std::max(scales[std::min(i, scales.size() - 1)], 0.0);
    if (test(ImageAxis{i, source.dims()[first + i], result.dims()[first + i], scale})) return true;
  }
  return false;
}

bool IsWhole(double number) { return number == std::floor(number); }

// Paddle copies an image whose sizes all stay, whatever the scale is.
bool ChangesSize(const OpUse& use) {
  return AnyAxis(use, [](const ImageAxis& axis) { return axis.from < 0 || axis.from != axis.to; });
}

bool ScalesUnevenly(const OpUse& use) {
  return !use.Flag("align_corners") && ChangesSize(use) && AnyAxis(use, [](const ImageAxis& axis) {
    return !IsWhole(axis.from < 0 ? axis.scale : static_cast<double>(axis.from) * axis.scale);
  });
}

bool ScalesIdly(const OpUse& use) {
  return ChangesSize(use) && AnyAxis(use, [](const ImageAxis& axis) {
           return axis.scale > 1 && axis.from > 0 && axis.from == axis.to;
         });
}

bool LeavesOnePixel(const OpUse& use) {
  return !use.Flag("align_corners") &&
         AnyAxis(use, [](const ImageAxis& axis) { return axis.to == 1 && axis.from != 1; });
}

bool ShrinksUnevenly(const OpUse& use) {
  return AnyAxis(use, [](const ImageAxis& axis) {
    return axis.to > 1 && axis.to < axis.from &&
           (axis.scale > 0 ? !IsWhole(1 / axis.scale) : axis.from % axis.to != 0);
  });
}

// Paddle multiplies a pixel's index by a ratio, where others divide it by the inverse.
bool DependsOnRounding(const OpUse& use) {
  constexpr int64_t kLongestChecked = 1 << 16;
  if (use.Flag("align_corners")) return false;
  return AnyAxis(use, [](const ImageAxis& axis) {
    if (axis.scale > 0 && (IsWhole(axis.scale) || IsWhole(std::log2(axis.scale)))) return false;
    if (axis.from < 1 || axis.to > kLongestChecked) return true;
    const auto from = static_cast<float>(axis.from);
    const auto to = static_cast<float>(axis.to);
    const float scale = axis.scale > 0 ? static_cast<float>(axis.scale) : to / from;
    const float ratio = axis.scale > 0 ? 1 / scale : from / to;
    for (int64_t i = 0; i < axis.to; ++i) {
      const auto pixel = static_cast<float>(i);
      if (std::floor(pixel * ratio) != std::floor(pixel / scale)) return true;
    }
    return false;
  });
}

bool AdaptsToSeveral(const OpUse& use) {
  return use.Flag("adaptive") && HasOtherThan(use, "kernel_size", 1);
}

// Whether the windows may differ in size, or in their distance.
bool AdaptsUnevenly(const OpUse& use) {
  return AdaptsToSeveral(use) && AnyAxis(use, [](const ImageAxis& axis) {
           if (axis.from < 0 || axis.to < 1) return true;
           const int64_t rest = axis.from % axis.to;
           return axis.to > 1 && (rest > 1 || (rest == 1 && axis.from < axis.to));
         });
}

bool AdaptsToLine(const OpUse& use) {
  return AdaptsToSeveral(use) && std::ranges::count(Setting(use, "kernel_size"), 1) != 0;
}

bool CountsPadding(const OpUse& use) {
  return use.Text("pooling_type") == "avg" && !use.Flag("exclusive") && !use.Flag("adaptive");
}

bool CountsUnevenPadding(const OpUse& use) {
  const std::vector<double> paddings = Setting(use, "paddings");
  const size_t axes = Setting(use, "strides").size();
  return CountsPadding(use) && AnyAxis(use, [&](const ImageAxis& axis) {
           return use.Text("padding_algorithm") == "SAME" ||
                  (paddings.size() == 2 * axes && axis.index < axes &&
                   paddings[2 * axis.index] != paddings[(2 * axis.index) + 1]);
         });
}

bool MayLeaveImage(const OpUse& use) {
  const std::vector<double> window = Setting(use, "kernel_size");
  const std::vector<double> strides = Setting(use, "strides");
  const std::vector<double> paddings = Setting(use, "paddings");
  if (!use.Flag("ceil_mode") || use.Flag("adaptive") || window.size() != strides.size() ||
      paddings.size() != strides.size())
    return false;
  return AnyAxis(use, [&](const ImageAxis& axis) {
    const size_t i = axis.index;
    if (i >= strides.size()) return false;
    if (axis.from < 0) return paddings[i] + strides[i] > window[i];
    return (static_cast<double>(axis.to - 1) * strides[i]) - paddings[i] >=
           static_cast<double>(axis.from);
  });
}

bool AddsRowToConv(const OpUse& use) {
  const Value x = use.Operand("x");
  const Value y = use.Operand("y");
  return x.type() && y.type() && x.type().dims().size() == 4 && y.type().dims().size() == 1 &&
         x.defining_op() != nullptr && x.defining_op()->name().find("conv2d") != std::string::npos;
}

bool HasSeveralImages(const OpUse& use) {
  const Type images = use.Operand("x").type();
  return images && !images.dims().empty() && images.dims()[0] != 1;
}

bool MayBeOblong(const OpUse& use) {
  const Type grid = use.Operand("x").type();
  return grid && grid.dims().size() == 4 &&
         (grid.dims()[2] == kDynamic || grid.dims()[2] != grid.dims()[3]);
}

bool GivesStatesOfLayers(const OpUse& use) {
  return HasOtherThan(use, "num_layers", 1) && use.op().num_results() > 2 &&
         !use.op().result(2).use_empty();
}

Forms AllLayerForms() {
  constexpr std::string_view kBlends =
      "linear_interp bilinear_interp trilinear_interp bicubic_interp";
  constexpr std::string_view kResizes =
      "linear_interp bilinear_interp trilinear_interp bicubic_interp nearest_interp";
  constexpr std::string_view kPools = "pool2d pool3d max_pool2d_with_index max_pool3d_with_index";
  constexpr std::string_view kTransposed =
      "conv2d_transpose conv3d_transpose depthwise_conv2d_transpose";
  return {
      {"uneven-scale", kResizes, "where the scale times the size may not be the new size",
       ScalesUnevenly},
      {"idle-scale", kResizes, "where a scale above 1 leaves a size as it is", ScalesIdly},
      {"one-pixel", kBlends, "where it resizes an axis to one pixel", LeavesOnePixel},
      {"shrinks", "nearest_interp", "where it shrinks by no whole factor", ShrinksUnevenly},
      {"rounded-pixel", "nearest_interp", "where rounding may decide on a pixel",
       DependsOnRounding},
      {"uneven-windows", kPools, "where adaptive windows may differ in size", AdaptsUnevenly},
      {"one-line", kPools, "where it pools to one row or column", AdaptsToLine},
      {"uneven-padding", kPools, "where an average counts padding that differs at the two ends",
       CountsUnevenPadding},
      {"overhang", kPools, "where an average counts padding, and ceil_mode is set",
       [](const OpUse& use) { return CountsPadding(use) && use.Flag("ceil_mode"); }},
      {"window-outside", kPools, "where the last window may lie outside the image", MayLeaveImage},
      {"sliding-indices", kPools, "where the indices of sliding windows are read",
       [](const OpUse& use) {
         return !use.Flag("adaptive") && use.op().num_results() > 1 &&
                !use.op().result(1).use_empty();
       }},
      {"dilated-same", "conv2d conv3d depthwise_conv2d", "where it has SAME padding and dilations",
       [](const OpUse& use) {
         return use.Text("padding_algorithm") == "SAME" && HasOtherThan(use, "dilations", 1);
       }},
      {"output-padding", kTransposed, "where it has an output_padding",
       [](const OpUse& use) { return HasOtherThan(use, "output_padding", 0); }},
      {"output-size", kTransposed, "where it has an output_size",
       [](const OpUse& use) { return use.Numbers("output_size") != std::vector<double>(); }},
      {"row-after-conv", "add", "where it adds a vector to the rows of a convolution",
       AddsRowToConv},
      {"batch-statistics", "batch_norm", "where it takes the statistics of the batch",
       [](const OpUse& use) {
         return !use.Flag("use_global_stats") &&
                (!use.Flag("is_test") || use.Flag("trainable_statistics"));
       }},
      {"single-line", "grid_sample", "where the image has one row or column",
       [](const OpUse& use) {
         return AnyAxis(use, [](const ImageAxis& axis) { return axis.from == 1; });
       }},
      {"several-images", "roi_align", "where the batch may have several images", HasSeveralImages},
      {"oblong-grid", "yolo_box", "where the grid may not be square", MayBeOblong},
      {"lengths", "rnn", "where its sequences have lengths of their own",
       [](const OpUse& use) { return IsGiven(use, "sequence_length"); }},
      {"states-of-layers", "rnn", "where the last states of several layers are read",
       GivesStatesOfLayers},
  };
}

}  // namespace
}  // namespace layers

Forms LayerForms() { return layers::AllLayerForms(); }

}  // namespace pir::transform
