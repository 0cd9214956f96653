// Sliding windows.
#include <fmt/format.h>

#include "semantics/family.h"
#include "semantics/kernels/images.h"

namespace pir::semantics::convolutions {
namespace {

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
  const Sizes dilations = op.Has("dilations") ? PerAxis(op, "dilations", count) : Sizes(count, 1);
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

constexpr TypeFunction kTypeRules[] = {
    {"conv", Conv},
    {"conv_transpose", ConvTranspose},
    {"pool", Pool},
    {"unfold", Unfold},
};

}  // namespace

Family GetFamily() { return {kTypeRules, {}}; }

}  // namespace pir::semantics::convolutions
