// Ops that make a tensor from settings, or from another's shape.
#include <cmath>

#include "analysis/shapes/family.h"
#include "ir/base/strings.h"

namespace pir::shapes {
namespace {

// Legacy programs write -1 for a size that another input gives.
Sizes ShapeSetting(const Site& site) {
  Sizes shape = site.Ints("shape");
  RequireAtLeast("shape", shape, kDynamic);
  for (Size& size : shape) {
    if (size == kDynamic) size = {};
  }
  return shape;
}

void Create(Site& site) {
  const Sizes shape = ShapeSetting(site);
  site.Set(shape);
  const Size count = Product(shape);
  if (site.arguments().empty() || !(count <= int64_t{kMaxLength})) return;
  const Elements values = site.Reals(site.arguments()[0]);
  site.result().elements = values.size() == 1 ? Elements(count.value(), values[0]) : values;
}

void IntArray(Site& site) {
  const Elements values = site.Reals("value");
  site.Set({std::ssize(values)});
  site.result().elements = values;
}

void BatchSizeLike(Site& site) {
  const Sizes input = site.Shape(0);
  Sizes shape = ShapeSetting(site);
  const Size batch = input[Axis(site.Int("input_dim_idx"), input.size())];
  // With LoD, the batch size is the number of sequences.
  const bool has_lod = !site.TypeOf(0).desc().lod.empty();
  shape[Axis(site.Int("output_dim_idx"), shape.size())] = has_lod ? Size() : batch;
  site.Set(shape);
}

// Each argument is one size: a number, a setting, or `?`.
void Fixed(Site& site) {
  Sizes shape;
  for (const std::string_view word : site.arguments()) {
    const std::optional<int64_t> number = ParseNumber<int64_t>(word);
    shape.push_back(number ? *number : site.Int(word));
  }
  site.Set(shape);
}

void Arange(Site& site) {
  const double step = site.Real("step");
  if (step == 0) Fail("V327", "step is 0");
  const double count = (site.Real("end") - site.Real("start")) / step;
  // The count for a fractional step depends on the precision in which the kernel divides.
  site.Set({step == std::trunc(step) && count >= 0 ? Size::OfReal(std::ceil(count)) : Size()});
}

double ElementOf(Size size) {
  return size.known() ? static_cast<double>(size.value()) : kUnknownElement;
}

void ShapeOf(Site& site) {
  const Sizes shape = site.Shape(0);
  site.Set({std::ssize(shape)});
  Elements& elements = site.result().elements.emplace();
  for (const Size size : shape) elements.push_back(ElementOf(size));
}

void Numel(Site& site) {
  site.Set({});
  site.result().elements = Elements{ElementOf(Product(site.Shape(0)))};
}

// The operand's shape with one more size, which the argument names.
void Append(Site& site) {
  if (site.arguments().empty()) return;
  Sizes shape = site.Indices(0);
  const Size size = site.Int(site.arguments()[0]);
  shape.push_back(size < 0 ? Size() : size);
  site.Set(shape);
}

constexpr Family kCreationFamilies[] = {
    {"create", Create}, {"int_array", IntArray}, {"batch_size_like", BatchSizeLike},
    {"fixed", Fixed},   {"arange", Arange},      {"shape", ShapeOf},
    {"numel", Numel},   {"append", Append},
};

}  // namespace

std::span<const Family> CreationFamilies() { return kCreationFamilies; }

}  // namespace pir::shapes
