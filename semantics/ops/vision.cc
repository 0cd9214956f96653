// Ops on images: sliding windows, resizing and detection.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "semantics/family.h"
#include "ir/base/strings.h"

namespace pir::semantics::vision {
namespace {

// A batch of images in either layout.
struct Images {
  Size batch;
  Size channels;
  Sizes extent;
};

// The first operand. The rule's argument, if any, says how many spatial axes it has.
Images ReadImages(const Query& op) {
  const std::optional<uint8_t> axes =
      op.arguments().empty() ? std::nullopt : ParseNumber<uint8_t>(op.arguments()[0]);
  const Sizes shape = axes ? op.Shape(0, *axes + 2, *axes + 2) : op.Shape(0, 4, 5);
  const size_t rank = shape.size();
  const size_t channels = op.ChannelAxis(rank);
  return {shape[0], shape[channels], channels == 1 ? Part(shape, 2) : Part(shape, 1, rank - 1)};
}

void SetImages(Query& op, const Images& images) {
  Sizes shape = Concat({images.batch}, images.extent);
  shape.insert(shape.begin() + op.ChannelAxis(shape.size() + 1), images.channels);
  op.Set(shape);
}

// A setting with a positive entry for each of `count` axes.
Sizes PerAxis(const Query& op, std::string_view name, size_t count) {
  Sizes values = op.Ints(name);
  RequireLength(name, values, {count});
  RequireAtLeast(name, values, 1);
  return values;
}

// A sliding window along one axis.
struct Window {
  Size span;  // With dilation.
  Size stride;
  Size padding;  // Of both ends together.
};
using Windows = absl::InlinedVector<Window, 3>;

Windows ReadWindows(const Query& op, const Sizes& extent, const Sizes& kernel) {
  const size_t count = extent.size();
  const std::string_view algorithm = op.Text("padding_algorithm");
  const Sizes strides = PerAxis(op, "strides", count);
  const Sizes dilations =
      op.Has("dilations") ? PerAxis(op, "dilations", count) : Sizes(count, 1);
  const Sizes paddings = op.Ints("paddings");
  RequireLength("paddings", paddings, {count, 2 * count});
  Windows windows;
  for (size_t i = 0; i < count; ++i) {
    Window window = {(kernel[i] - 1) * dilations[i] + 1, strides[i], 0};
    if (algorithm == "SAME") {
      // Paddle ignores dilation here.
      window.span = kernel[i];
      window.padding =
          Max((CeilDiv(extent[i], strides[i]) - 1) * strides[i] + kernel[i] - extent[i], 0);
    } else if (algorithm != "VALID") {
      window.padding =
          paddings.size() == count ? paddings[i] * 2 : paddings[2 * i] + paddings[2 * i + 1];
    }
    windows.push_back(window);
  }
  return windows;
}

// How many places the window has along each axis.
Sizes Slide(const Query& op, const Sizes& extent, const Sizes& kernel) {
  const Windows windows = ReadWindows(op, extent, kernel);
  Sizes places;
  for (size_t i = 0; i < extent.size(); ++i) {
    const auto [span, stride, padding] = windows[i];
    const Size room = extent[i] + padding - span + (op.Flag("ceil_mode") ? stride - 1 : 0);
    places.push_back(room / stride + 1);
    if (places.back() < 1 && extent[i] > 0) {
      Fail("V321", fmt::format("a window of {} does not fit in {}", Str(kernel), op.Describe(0)));
    }
  }
  return places;
}

void RequireChannels(const Query& op, size_t filter, Size have, Size need) {
  if (have != need) {
    Fail("V320", fmt::format("{} has {} channels, but {} takes {}", op.Describe(0), Str(have),
                             op.Describe(filter), Str(need)));
  }
}

void Conv(Query& op) {
  const Images in = ReadImages(op);
  const size_t operand = op.Operand("filter");
  const Sizes filter = op.Shape(operand, in.extent.size() + 2, in.extent.size() + 2);
  const Size groups = PerAxis(op, "groups", 1)[0];
  RequireChannels(op, operand, in.channels, filter[1] * groups);
  if (filter[0] % groups != 0) {
    Fail("V320",
         fmt::format("{} does not divide into {} groups", op.Describe(operand), Str(groups)));
  }
  SetImages(op, {in.batch, filter[0], Slide(op, in.extent, Part(filter, 2))});
}

void ConvTranspose(Query& op) {
  const Images in = ReadImages(op);
  const size_t count = in.extent.size();
  const Sizes filter = op.Shape(1, count + 2, count + 2);
  RequireChannels(op, 1, in.channels, filter[0]);
  const Windows windows = ReadWindows(op, in.extent, Part(filter, 2));
  Sizes extra = op.Ints("output_padding");
  Sizes extent = op.Ints("output_size");
  RequireLength("output_padding", extra, {0, count});
  RequireLength("output_size", extent, {0, count});
  extra.resize(count, 0);
  for (size_t i = extent.size(); i < count; ++i) {
    const auto [span, stride, padding] = windows[i];
    extent.push_back((in.extent[i] - 1) * stride - padding + span + extra[i]);
  }
  SetImages(op, {in.batch, filter[1] * PerAxis(op, "groups", 1)[0], extent});
}

void Pool(Query& op) {
  Images images = ReadImages(op);
  const size_t count = images.extent.size();
  if (op.Flag("global_pooling")) {
    images.extent = Sizes(count, 1);
  } else {
    const Sizes kernel = PerAxis(op, "kernel_size", count);
    images.extent = op.Flag("adaptive") ? kernel : Slide(op, images.extent, kernel);
  }
  SetImages(op, images);
  if (op.num_results() > 1) op.result(1).shape = op.result().shape;
}

void Unfold(Query& op) {
  const Sizes input = op.Shape(0, 4, 4);
  const Sizes kernel = PerAxis(op, "kernel_sizes", 2);
  const Sizes strides = PerAxis(op, "strides", 2);
  const Sizes dilations = PerAxis(op, "dilations", 2);
  const Sizes paddings = op.Ints("paddings");
  RequireLength("paddings", paddings, {4});
  Size places = 1;
  for (const size_t i : {0, 1}) {
    // Unlike a convolution's, the paddings are top, left, bottom and right.
    const Size padded = input[i + 2] + paddings[i] + paddings[i + 2];
    places = places * ((padded - (kernel[i] - 1) * dilations[i] - 1) / strides[i] + 1);
  }
  op.Set({input[0], input[1] * Product(kernel), places});
}

// Kernels multiply in float or in double, by release. The size is known where both agree.
Size Scaled(Size size, double scale) {
  if (!size.known()) return {};
  const double product = static_cast<double>(size.value()) * scale;
  if (!(std::abs(product) < 0x1p24)) return {};
  const Size exact = Size::OfReal(product);
  return exact == Size::OfReal(static_cast<float>(product)) ? exact : Size();
}

Sizes Resized(const Query& op, const Sizes& extent) {
  const size_t count = extent.size();
  for (const std::string_view name : {"size_tensor", "out_size"}) {
    if (op.Has(name)) return PerAxis(op, name, count);
  }
  const Elements scales = op.Reals(op.OneOf({"scale_tensor", "scale"}));
  Sizes sizes;
  if (scales.empty() || scales[0] <= 0) {
    sizes = {op.Int("out_d"), op.Int("out_h"), op.Int("out_w")};
    sizes = Part(sizes, sizes.size() - std::min(count, sizes.size()));
    RequireAtLeast("the output size", sizes, 1);
    return sizes;
  }
  for (size_t i = 0; i < count; ++i) {
    sizes.push_back(Scaled(extent[i], scales[std::min(i, scales.size() - 1)]));
  }
  return sizes;
}

void Interpolate(Query& op) {
  const Images in = ReadImages(op);
  SetImages(op, {in.batch, in.channels, Sizes(in.extent.size())});
  SetImages(op, {in.batch, in.channels, Resized(op, in.extent)});
}

void PixelShuffle(Query& op) {
  Images images = ReadImages(op);
  const bool up = op.Has("upscale_factor");
  const Size factor = PerAxis(op, up ? "upscale_factor" : "downscale_factor", 1)[0];
  const auto divide = [&](Size size, Size divisor) {
    if (size % divisor != 0) {
      Fail("V325", fmt::format("a size of {} does not divide by {}", Str(size), Str(divisor)));
    }
    return size / divisor;
  };
  images.channels =
      up ? divide(images.channels, factor * factor) : images.channels * factor * factor;
  for (Size& size : images.extent) size = up ? size * factor : divide(size, factor);
  SetImages(op, images);
}

void GridSample(Query& op) {
  const Sizes input = op.Shape(0, 4, 5);
  const Sizes grid = op.Shape(1, input.size(), input.size());
  op.Set(Concat({input[0].Or(grid[0]), input[1]}, Part(grid, 1, grid.size() - 1)));
}

void AffineGrid(Query& op) {
  const Sizes image = op.Ints("output_shape");
  RequireLength("output_shape", image, {4, 5});
  Sizes shape = Concat({op.Shape(0, 3, 3)[0]}, Part(image, 2));
  shape.push_back(std::ssize(image) - 2);
  op.Set(shape);
}

void Roi(Query& op) {
  const Size channels = op.Shape(0, 4, 4)[1];
  op.Set({op.Shape(1, 2, 2)[0],
            op.Has("output_channels") ? op.Int("output_channels") : channels,
            op.Int("pooled_height"), op.Int("pooled_width")});
}

void PriorBox(Query& op) {
  const Sizes input = op.Shape(0, 4, 4);
  Elements ratios = {1};
  for (const double ratio : op.Reals("aspect_ratios")) {
    if (std::ranges::any_of(ratios, [&](double seen) { return std::abs(seen - ratio) < 1e-6; }))
      continue;
    ratios.push_back(ratio);
    if (op.Flag("flip") && ratio != 0) ratios.push_back(1 / ratio);
  }
  const int64_t priors = std::ssize(ratios) * std::ssize(op.Reals("min_sizes")) +
                         std::ssize(op.Reals("max_sizes"));
  for (const size_t i : {0, 1}) op.Set(i, {input[2], input[3], priors, 4});
}

void Anchors(Query& op) {
  const Sizes input = op.Shape(0, 4, 4);
  const int64_t anchors =
      std::ssize(op.Reals("anchor_sizes")) * std::ssize(op.Reals("aspect_ratios"));
  for (const size_t i : {0, 1}) op.Set(i, {input[2], input[3], anchors, 4});
}

void YoloBox(Query& op) {
  const Sizes input = op.Shape(0, 4, 4);
  const Size boxes = input[2] * input[3] * (std::ssize(op.Ints("anchors")) / 2);
  op.Set(0, {input[0], boxes, 4});
  op.Set(1, {input[0], boxes, op.Int("class_num")});
}

void BoxCoder(Query& op) {
  op.result().dtype = op.Dtype(2);
  if (op.Text("code_type") == "decode_center_size") return op.Set(op.Shape(2, 3, 3));
  op.Set({op.Shape(2, 2, 2)[0], op.Shape(0, 2, 2)[0], 4});
}

// Each row of the result is a class, a score and a box.
void Nms(Query& op) { op.Set({Size(), op.Shape(0, 3, 3)[2] + 2}); }

constexpr TypeFunction kTypeRules[] = {
    {"conv", Conv},
    {"conv_transpose", ConvTranspose},
    {"pool", Pool},
    {"interpolate", Interpolate},
    {"pixel_shuffle", PixelShuffle},
    {"grid_sample", GridSample},
    {"unfold", Unfold},
    {"affine_grid", AffineGrid},
    {"anchors", Anchors},
    {"roi", Roi},
    {"prior_box", PriorBox},
    {"yolo_box", YoloBox},
    {"box_coder", BoxCoder},
    {"nms", Nms},
};

}  // namespace

Family GetFamily() { return {kTypeRules, {}}; }

}  // namespace pir::semantics::vision
