// Ops that rearrange, repeat or pad one tensor.
#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "analysis/shapes/family.h"

namespace pir::shapes {
namespace {

// For an op that keeps the elements in their order.
void SetView(Site& site, const Sizes& shape) {
  site.Set(shape);
  site.result().elements = site.ElementsOf(0);
}

void Reshape(Site& site) {
  const Sizes input = site.Shape(0);
  const Sizes wanted = site.Ints("shape");
  RequireAtLeast("shape", wanted, -1);
  Sizes shape = wanted;
  // The sizes that are not copied, on each side. A copied one cancels even if it is unknown.
  Sizes from = input;
  Sizes to;
  Size* rest = nullptr;
  for (size_t i = 0; i < shape.size(); ++i) {
    if (shape[i] == -1) {
      if (rest != nullptr) Fail("V323", fmt::format("shape {} has more than one -1", Str(wanted)));
      rest = &shape[i];
    } else if (!(shape[i] == 0)) {
      to.push_back(shape[i]);
    } else if (HasZero(input)) {
      // Releases differ in whether 0 copies a size of an empty tensor.
      shape[i] = to.emplace_back();
    } else if (i < input.size()) {
      shape[i] = input[i];
      from[i] = 1;
    } else {
      Fail("V323",
           fmt::format("shape {} copies a size that {} lacks", Str(wanted), site.Describe(0)));
    }
  }
  const Size have = Product(from);
  const Size need = Product(to);
  if (rest != nullptr ? have % need != 0 : have != need) {
    Fail("V322", fmt::format("{} cannot be reshaped to {}", site.Describe(0), Str(wanted)));
  }
  if (rest != nullptr) *rest = have / need;
  SetView(site, shape);
}

void Flatten(Site& site) {
  Sizes input = site.Shape(0);
  if (input.empty()) input = {1};
  const size_t start = Axis(site.Int("start_axis"), input.size());
  const size_t stop = Axis(site.Int("stop_axis"), input.size());
  if (start > stop) Fail("V315", fmt::format("start_axis {} is after stop_axis {}", start, stop));
  Sizes shape = Part(input, 0, start);
  shape.push_back(Product(Part(input, start, stop + 1)));
  SetView(site, Concat(shape, Part(input, stop + 1)));
}

void Squeeze(Site& site) {
  const Sizes input = site.Shape(0);
  const Sizes axes = site.Ints("axis");
  std::vector<bool> chosen(std::max<size_t>(input.size(), 1), axes.empty());
  for (const Size axis : axes) chosen[Axis(axis, chosen.size())] = true;
  Sizes shape;
  for (size_t i = 0; i < input.size(); ++i) {
    // A chosen axis of another size than 1 stays.
    if (!chosen[i] || Known(input[i]) != 1) shape.push_back(input[i]);
  }
  SetView(site, shape);
}

void Unsqueeze(Site& site) {
  Sizes shape = site.Shape(0);
  for (const Size axis : site.Ints("axis")) {
    shape.insert(shape.begin() + Axis(axis, shape.size() + 1), 1);
  }
  SetView(site, shape);
}

// With an argument, the permutation is undone.
void Transpose(Site& site) {
  const Sizes input = site.Shape(0);
  const Sizes perm = site.Ints("perm");
  RequireLength("perm", perm, {input.size()});
  std::vector<bool> taken(input.size());
  Sizes shape(input.size());
  for (size_t i = 0; i < perm.size(); ++i) {
    const size_t axis = Axis(perm[i], input.size());
    if (taken[axis]) Fail("V315", fmt::format("perm {} names axis {} twice", Str(perm), axis));
    taken[axis] = true;
    if (site.arguments().empty()) {
      shape[i] = input[axis];
    } else {
      shape[axis] = input[i];
    }
  }
  site.Set(shape);
}

// `sizes` with 1s in front, up to `rank`.
Sizes Raised(Sizes sizes, size_t rank) {
  if (sizes.size() < rank) sizes.insert(sizes.begin(), rank - sizes.size(), 1);
  return sizes;
}

void ExpandTo(Site& site, const Sizes& wanted) {
  const Sizes input = Raised(site.Shape(0), wanted.size());
  Sizes shape = wanted;
  bool fits = input.size() == shape.size();
  for (size_t i = 0; fits && i < shape.size(); ++i) {
    if (shape[i] == -1) shape[i] = input[i];
    // Legacy programs write -2 for a size that a tensor gives.
    if (shape[i] < 0) shape[i] = {};
    if (input[i] != 1) {
      fits = !(shape[i] != input[i]);
      shape[i] = input[i];
    }
  }
  if (!fits) Fail("V313", fmt::format("{} does not expand to {}", site.Describe(0), Str(wanted)));
  site.Set(shape);
}

void Expand(Site& site) {
  if (site.Has("y")) return ExpandTo(site, site.Shape(site.Operand("y")));
  const Sizes wanted = site.Ints(site.OneOf({"shape", "target_shape"}));
  ExpandTo(site, wanted.empty() ? site.Shape(0) : wanted);
}

void Tile(Site& site) {
  Sizes times = site.Ints("repeat_times");
  Sizes shape = Raised(site.Shape(0), times.size());
  times = Raised(times, shape.size());
  RequireAtLeast("repeat_times", times, 0);
  for (size_t i = 0; i < shape.size(); ++i) shape[i] = shape[i] * times[i];
  site.Set(shape);
}

void Repeat(Site& site) {
  Sizes shape = site.Shape(0, 1);
  Size& size = shape[Axis(site.Int("axis"), shape.size())];
  size = size * site.Int("repeats");
  site.Set(shape);
}

void Pad(Site& site) {
  Sizes shape = site.Shape(0);
  const Sizes paddings = site.Ints("paddings");
  RequireLength("paddings", paddings, {2 * shape.size()});
  for (size_t i = 0; i < shape.size(); ++i) {
    shape[i] = shape[i] + paddings[2 * i] + paddings[2 * i + 1];
  }
  site.Set(shape);
}

void Pad3d(Site& site) {
  Sizes shape = site.Shape(0, 5, 5);
  const Sizes paddings = site.Ints("paddings");
  RequireLength("paddings", paddings, {6});
  // The paddings begin with the width's.
  const size_t width = site.ChannelAxis(5) == 1 ? 4 : 3;
  for (size_t i = 0; i < 3; ++i) {
    shape[width - i] = shape[width - i] + paddings[2 * i] + paddings[2 * i + 1];
  }
  site.Set(shape);
}

constexpr Family kReshapingFamilies[] = {
    {"reshape", Reshape, true},
    {"flatten", Flatten, true},
    {"squeeze", Squeeze, true},
    {"unsqueeze", Unsqueeze, true},
    {"transpose", Transpose, true},
    {"expand", Expand},
    {"tile", Tile},
    {"repeat", Repeat},
    {"pad", Pad},
    {"pad3d", Pad3d},
};

}  // namespace

std::span<const Family> ReshapingFamilies() { return kReshapingFamilies; }

}  // namespace pir::shapes
