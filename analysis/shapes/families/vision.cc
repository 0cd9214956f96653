// Ops on images: sliding windows, resizing and detection.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "analysis/shapes/family.h"
#include "ir/base/strings.h"

namespace pir::shapes {
namespace {

// A batch of images in either layout.
struct Images {
  Size batch;
  Size channels;
  Sizes extent;
};

// The first operand. The family's argument, if any, says how many spatial axes it has.
Images ReadImages(const Site& site) {
  const std::optional<uint8_t> axes =
      site.arguments().empty() ? std::nullopt : ParseNumber<uint8_t>(site.arguments()[0]);
  const Sizes shape = axes ? site.Shape(0, *axes + 2, *axes + 2) : site.Shape(0, 4, 5);
  const size_t rank = shape.size();
  const size_t channels = site.ChannelAxis(rank);
  return {shape[0], shape[channels], channels == 1 ? Part(shape, 2) : Part(shape, 1, rank - 1)};
}

void SetImages(Site& site, const Images& images) {
  Sizes shape = Concat({images.batch}, images.extent);
  shape.insert(shape.begin() + site.ChannelAxis(shape.size() + 1), images.channels);
  site.Set(shape);
}

// A setting with a positive entry for each of `count` axes.
Sizes PerAxis(const Site& site, std::string_view name, size_t count) {
  Sizes values = site.Ints(name);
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

Windows ReadWindows(const Site& site, const Sizes& extent, const Sizes& kernel) {
  const size_t count = extent.size();
  const std::string_view algorithm = site.Text("padding_algorithm");
  const Sizes strides = PerAxis(site, "strides", count);
  const Sizes dilations =
      site.Has("dilations") ? PerAxis(site, "dilations", count) : Sizes(count, 1);
  const Sizes paddings = site.Ints("paddings");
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
Sizes Slide(const Site& site, const Sizes& extent, const Sizes& kernel) {
  const Windows windows = ReadWindows(site, extent, kernel);
  Sizes places;
  for (size_t i = 0; i < extent.size(); ++i) {
    const auto [span, stride, padding] = windows[i];
    const Size room = extent[i] + padding - span + (site.Flag("ceil_mode") ? stride - 1 : 0);
    places.push_back(room / stride + 1);
    if (places.back() < 1 && extent[i] > 0) {
      Fail("V321", fmt::format("a window of {} does not fit in {}", Str(kernel), site.Describe(0)));
    }
  }
  return places;
}

void RequireChannels(const Site& site, size_t filter, Size have, Size need) {
  if (have != need) {
    Fail("V320", fmt::format("{} has {} channels, but {} takes {}", site.Describe(0), Str(have),
                             site.Describe(filter), Str(need)));
  }
}

void Conv(Site& site) {
  const Images in = ReadImages(site);
  const size_t operand = site.Operand("filter");
  const Sizes filter = site.Shape(operand, in.extent.size() + 2, in.extent.size() + 2);
  const Size groups = PerAxis(site, "groups", 1)[0];
  RequireChannels(site, operand, in.channels, filter[1] * groups);
  if (filter[0] % groups != 0) {
    Fail("V320",
         fmt::format("{} does not divide into {} groups", site.Describe(operand), Str(groups)));
  }
  SetImages(site, {in.batch, filter[0], Slide(site, in.extent, Part(filter, 2))});
}

void ConvTranspose(Site& site) {
  const Images in = ReadImages(site);
  const size_t count = in.extent.size();
  const Sizes filter = site.Shape(1, count + 2, count + 2);
  RequireChannels(site, 1, in.channels, filter[0]);
  const Windows windows = ReadWindows(site, in.extent, Part(filter, 2));
  Sizes extra = site.Ints("output_padding");
  Sizes extent = site.Ints("output_size");
  RequireLength("output_padding", extra, {0, count});
  RequireLength("output_size", extent, {0, count});
  extra.resize(count, 0);
  for (size_t i = extent.size(); i < count; ++i) {
    const auto [span, stride, padding] = windows[i];
    extent.push_back((in.extent[i] - 1) * stride - padding + span + extra[i]);
  }
  SetImages(site, {in.batch, filter[1] * PerAxis(site, "groups", 1)[0], extent});
}

void Pool(Site& site) {
  Images images = ReadImages(site);
  const size_t count = images.extent.size();
  if (site.Flag("global_pooling")) {
    images.extent = Sizes(count, 1);
  } else {
    const Sizes kernel = PerAxis(site, "kernel_size", count);
    images.extent = site.Flag("adaptive") ? kernel : Slide(site, images.extent, kernel);
  }
  SetImages(site, images);
  if (site.op().num_results() > 1) site.result(1).shape = site.result().shape;
}

void Unfold(Site& site) {
  const Sizes input = site.Shape(0, 4, 4);
  const Sizes kernel = PerAxis(site, "kernel_sizes", 2);
  const Sizes strides = PerAxis(site, "strides", 2);
  const Sizes dilations = PerAxis(site, "dilations", 2);
  const Sizes paddings = site.Ints("paddings");
  RequireLength("paddings", paddings, {4});
  Size places = 1;
  for (const size_t i : {0, 1}) {
    // Unlike a convolution's, the paddings are top, left, bottom and right.
    const Size padded = input[i + 2] + paddings[i] + paddings[i + 2];
    places = places * ((padded - (kernel[i] - 1) * dilations[i] - 1) / strides[i] + 1);
  }
  site.Set({input[0], input[1] * Product(kernel), places});
}

// Kernels multiply in float or in double, by release. The size is known where both agree.
Size Scaled(Size size, double scale) {
  if (!size.known()) return {};
  const double product = static_cast<double>(size.value()) * scale;
  if (!(std::abs(product) < 0x1p24)) return {};
  const Size exact = Size::OfReal(product);
  return exact == Size::OfReal(static_cast<float>(product)) ? exact : Size();
}

Sizes Resized(const Site& site, const Sizes& extent) {
  const size_t count = extent.size();
  for (const std::string_view name : {"size_tensor", "out_size"}) {
    if (site.Has(name)) return PerAxis(site, name, count);
  }
  const Elements scales = site.Reals(site.OneOf({"scale_tensor", "scale"}));
  Sizes sizes;
  if (scales.empty() || scales[0] <= 0) {
    sizes = {site.Int("out_d"), site.Int("out_h"), site.Int("out_w")};
    sizes = Part(sizes, sizes.size() - std::min(count, sizes.size()));
    RequireAtLeast("the output size", sizes, 1);
    return sizes;
  }
  for (size_t i = 0; i < count; ++i) {
    sizes.push_back(Scaled(extent[i], scales[std::min(i, scales.size() - 1)]));
  }
  return sizes;
}

void Interpolate(Site& site) {
  const Images in = ReadImages(site);
  SetImages(site, {in.batch, in.channels, Sizes(in.extent.size())});
  SetImages(site, {in.batch, in.channels, Resized(site, in.extent)});
}

void PixelShuffle(Site& site) {
  Images images = ReadImages(site);
  const bool up = site.Has("upscale_factor");
  const Size factor = PerAxis(site, up ? "upscale_factor" : "downscale_factor", 1)[0];
  const auto divide = [&](Size size, Size divisor) {
    if (size % divisor != 0) {
      Fail("V325", fmt::format("a size of {} does not divide by {}", Str(size), Str(divisor)));
    }
    return size / divisor;
  };
  images.channels =
      up ? divide(images.channels, factor * factor) : images.channels * factor * factor;
  for (Size& size : images.extent) size = up ? size * factor : divide(size, factor);
  SetImages(site, images);
}

void GridSample(Site& site) {
  const Sizes input = site.Shape(0, 4, 5);
  const Sizes grid = site.Shape(1, input.size(), input.size());
  site.Set(Concat({input[0].Or(grid[0]), input[1]}, Part(grid, 1, grid.size() - 1)));
}

void AffineGrid(Site& site) {
  const Sizes image = site.Ints("output_shape");
  RequireLength("output_shape", image, {4, 5});
  Sizes shape = Concat({site.Shape(0, 3, 3)[0]}, Part(image, 2));
  shape.push_back(std::ssize(image) - 2);
  site.Set(shape);
}

void Roi(Site& site) {
  const Size channels = site.Shape(0, 4, 4)[1];
  site.Set({site.Shape(1, 2, 2)[0],
            site.Has("output_channels") ? site.Int("output_channels") : channels,
            site.Int("pooled_height"), site.Int("pooled_width")});
}

void PriorBox(Site& site) {
  const Sizes input = site.Shape(0, 4, 4);
  Elements ratios = {1};
  for (const double ratio : site.Reals("aspect_ratios")) {
    if (std::ranges::any_of(ratios, [&](double seen) { return std::abs(seen - ratio) < 1e-6; }))
      continue;
    ratios.push_back(ratio);
    if (site.Flag("flip") && ratio != 0) ratios.push_back(1 / ratio);
  }
  const int64_t priors = std::ssize(ratios) * std::ssize(site.Reals("min_sizes")) +
                         std::ssize(site.Reals("max_sizes"));
  for (const size_t i : {0, 1}) site.Set(i, {input[2], input[3], priors, 4});
}

void Anchors(Site& site) {
  const Sizes input = site.Shape(0, 4, 4);
  const int64_t anchors =
      std::ssize(site.Reals("anchor_sizes")) * std::ssize(site.Reals("aspect_ratios"));
  for (const size_t i : {0, 1}) site.Set(i, {input[2], input[3], anchors, 4});
}

void YoloBox(Site& site) {
  const Sizes input = site.Shape(0, 4, 4);
  const Size boxes = input[2] * input[3] * (std::ssize(site.Ints("anchors")) / 2);
  site.Set(0, {input[0], boxes, 4});
  site.Set(1, {input[0], boxes, site.Int("class_num")});
}

void BoxCoder(Site& site) {
  site.result().dtype = site.Dtype(2);
  if (site.Text("code_type") == "decode_center_size") return site.Set(site.Shape(2, 3, 3));
  site.Set({site.Shape(2, 2, 2)[0], site.Shape(0, 2, 2)[0], 4});
}

// Each row of the result is a class, a score and a box.
void Nms(Site& site) { site.Set({Size(), site.Shape(0, 3, 3)[2] + 2}); }

constexpr Family kVisionFamilies[] = {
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

std::span<const Family> VisionFamilies() { return kVisionFamilies; }

}  // namespace pir::shapes
