// Resizing images.
#include <cmath>

#include <fmt/format.h>

#include "semantics/family.h"
#include "semantics/kernels/images.h"

namespace pir::semantics::resizing {
namespace {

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

constexpr TypeFunction kTypeRules[] = {
    {"interpolate", Interpolate},
};

}  // namespace

Family GetFamily() { return {kTypeRules, {}}; }

}  // namespace pir::semantics::resizing
