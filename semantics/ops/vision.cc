// Ops on images: sliding windows, resizing and detection.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "semantics/family.h"
#include "semantics/kernels/images.h"

namespace pir::semantics::vision {
namespace {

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
  op.Set({op.Shape(1, 2, 2)[0], op.Has("output_channels") ? op.Int("output_channels") : channels,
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
  const int64_t priors =
      std::ssize(ratios) * std::ssize(op.Reals("min_sizes")) + std::ssize(op.Reals("max_sizes"));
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
    {"pixel_shuffle", PixelShuffle},
    {"grid_sample", GridSample},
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
