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

constexpr TypeFunction kTypeRules[] = {
    {"pixel_shuffle", PixelShuffle},
};

}  // namespace

Family GetFamily() { return {kTypeRules, {}}; }

}  // namespace pir::semantics::vision
