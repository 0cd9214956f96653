// Ops that read or write a slice.
#include <algorithm>
#include <cstdlib>

#include <pirkit/ir/diagnostic.h>

#include "transform/runtimes/lowerings.h"
#include "transform/runtimes/lowerings/layout/groups.h"
#include "transform/runtimes/lowerings/layout/mover.h"

namespace pir::transform::layout {
namespace {

// The positions that a slice has on one axis.
struct Stretch {
  size_t axis;
  Integer first;
  Integer count;
  int64_t step;
  bool is_dropped;
};

// A bound as a position, from `least` to `least + size`.
Integer Clamped(Mover& m, Integer bound, Integer size, int64_t least) {
  const Integer most = least == 0 ? size : m.Add(size, {least});
  if (bound.known >= kFar) return most;
  if (bound.known.value_or(0) <= -kFar) return {least};
  if (bound.known == 0) return bound;
  const Integer from_end = m.Max(m.Add(m.Min(bound, {0}), size), {least});
  return m.IfLess(bound, {0}, from_end, m.Min(bound, most));
}

// transform/releases/remedies/slices.cc says how Paddle 2 reads the bounds.
std::vector<Stretch> StretchesOf(Rewriter& e, Mover& m, Value x) {
  const bool writes = static_cast<bool>(e.Optional("steps"));
  const bool is_old = HasQuirk(e, writes ? Quirk::kOldStoreBounds : Quirk::kOldSliceBounds);
  const Dims axes = e.GetIntegers("axes");
  Dims dropped;
  if (!e.Optional("strides")) dropped = e.GetIntegers(writes ? "decrease_axes" : "decrease_axis");
  const Sizes starts = m.Items("starts", axes.size());
  const Sizes ends = m.Items("ends", axes.size());
  const Sizes steps = writes || e.Optional("strides")
                          ? m.Items(writes ? "steps" : "strides", axes.size())
                          : Sizes(axes.size(), {1});
  std::vector<Stretch> stretches;
  for (size_t i = 0; i < axes.size(); ++i) {
    const int64_t step = steps[i].known.value_or(0);
    if (step == 0) throw Error("a step is no constant");
    const size_t axis = AxisOf(x, axes[i]);
    const Integer size = m.SizesOf(x)[axis];
    const bool is_dropped = std::ranges::count(dropped, axes[i]) != 0;
    // An index is within its axis. But a write at a computed -1 is lost in Paddle 3.
    if (is_dropped && (!writes || (starts[i].known && ends[i].known.value_or(0) != 0))) {
      stretches.push_back(
          {axis, m.IfLess(starts[i], {0}, m.Add(starts[i], size), starts[i]), {1}, 1, true});
      continue;
    }
    Integer first = Clamped(m, starts[i], size, step < 0 ? -1 : 0);
    Integer end = Clamped(m, ends[i], size, step < 0 ? -1 : 0);
    if (is_old && is_dropped) end = m.Min(m.Add(first, {1}), size);
    if (is_old && step < 0) {
      first = m.Max(first, {0});
      if (!writes) end = m.Max(end, {0});
      end = m.IfLess(ends[i], {-1}, end, m.IfLess(ends[i], {0}, {-1}, end));
    }
    const Integer length = m.Max(step < 0 ? m.Subtract(first, end) : m.Subtract(end, first), {0});
    const int64_t stride = std::abs(step);
    const Integer count = stride == 1 ? length : m.Divide(m.Add(length, {stride - 1}), {stride});
    stretches.push_back({axis, first, count, step, is_dropped});
  }
  return stretches;
}

Value Read(Mover& m, Value x, const Stretch& part) {
  if (part.step == 1 || part.count.known == 0)
    return m.Cut(x, part.axis, part.count.known == 0 ? Integer{0} : part.first, part.count);
  return m.Take(x, part.axis, m.Range(part.count, part.first, part.step));
}

bool IsDropped(const std::vector<Stretch>& stretches, size_t axis) {
  return std::ranges::any_of(
      stretches, [&](const Stretch& part) { return part.axis == axis && part.is_dropped; });
}

Results ReadAxisByAxis(Rewriter& e) {
  Mover m(e);
  Value x = e.op().operand(0);
  const std::vector<Stretch> stretches = StretchesOf(e, m, x);
  for (const Stretch& part : stretches) x = Read(m, x, part);
  const Sizes sizes = m.SizesOf(x);
  Sizes kept;
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (!IsDropped(stretches, i)) kept.push_back(sizes[i]);
  }
  return {m.Own(m.Reshape(x, kept))};
}

Value ValuesToWrite(Rewriter& e, Mover& m) {
  const DataType dtype = Dtype(e.Input("x"));
  if (e.Optional("values")) return e.Cast(e.Input("values"), dtype);
  const Attribute numbers = e.Get("values");
  if (numbers.as_array().size() == 1 && numbers.as_array()[0].is_real())
    return m.Filled({{1}}, numbers.as_array()[0].as_double(), dtype);
  return e.Emit("assign_value", {},
                {{"values", numbers}, {"shape", e.GetIntegers("shape")}, {"dtype", dtype}});
}

// The values broadcast to the slice as a read would give it: without the dropped axes, and with the
// new ones. They get the axes of `x` instead.
Value Aligned(Rewriter& e, Mover& m, Value values, const std::vector<Stretch>& stretches) {
  const Dims new_axes = e.GetIntegers("none_axes");
  Sizes given = m.SizesOf(values);
  const auto next = [&] {
    const Integer size = given.empty() ? Integer{1} : given.back();
    if (!given.empty()) given.pop_back();
    return size;
  };
  Sizes sizes(static_cast<size_t>(Rank(e.Input("x"))), {1});
  for (size_t i = sizes.size(); i > 0; --i) {
    for (auto n = std::ranges::count(new_axes, static_cast<int64_t>(i)); n > 0; --n) next();
    if (!IsDropped(stretches, i - 1)) sizes[i - 1] = next();
  }
  return m.Reshape(values, sizes);
}

Value Write(Mover& m, Value x, const Stretch& part, Value values) {
  const Integer size = m.SizesOf(x)[part.axis];
  if (part.step != 1 || !size.known || !part.first.known || !part.count.known)
    return m.Overwrite(x, part.axis, m.Range(part.count, part.first, part.step), values);
  const int64_t end = *part.first.known + *part.count.known;
  Results pieces;
  if (part.first.known > 0) pieces.push_back(m.Cut(x, part.axis, {0}, part.first));
  pieces.push_back(values);
  if (end < size.known) pieces.push_back(m.Cut(x, part.axis, {end}, {*size.known - end}));
  return m.Join(pieces, part.axis);
}

// It narrows `x` one axis at a time, and then puts each part back into the one before.
Results WriteAxisByAxis(Rewriter& e) {
  Mover m(e);
  Results parts = {e.Input("x")};
  const std::vector<Stretch> stretches = StretchesOf(e, m, parts[0]);
  for (const Stretch& part : stretches) {
    if (part.count.known == 0) return {m.Own(parts[0])};
    parts.push_back(Read(m, parts.back(), part));
  }
  const Value values = Aligned(e, m, ValuesToWrite(e, m), stretches);
  Value written = m.Expand(values, m.SizesOf(parts.back()));
  for (size_t i = stretches.size(); i > 0; --i)
    written = Write(m, parts[i - 1], stretches[i - 1], written);
  return {m.Own(written)};
}

// A size of -1 reaches to the end.
Results CropBySlices(Rewriter& e) {
  Mover m(e);
  Value x = e.Input("x");
  const Sizes sizes = m.SizesOf(x);
  const Sizes counts = m.Items("shape");
  const Sizes offsets = m.Items("offsets");
  if (counts.size() != sizes.size() || offsets.size() != sizes.size()) return {};
  for (size_t i = 0; i < sizes.size(); ++i)
    x = m.Cut(x, i, offsets[i],
              m.IfLess(counts[i], {0}, m.Subtract(sizes[i], offsets[i]), counts[i]));
  return {m.Own(x)};
}

}  // namespace

Patterns Slices() {
  return {
      {"slice-by-axis", Refused("slice strided_slice"),
       "rewritten as a plain slice or a gather for each axis", ReadAxisByAxis},
      {"store-by-axis", Refused("set_value set_value_with_tensor"),
       "rewritten as slices, concat and gather", WriteAxisByAxis},
      {"crop", Refused("crop"), "rewritten as slices", CropBySlices},
  };
}

}  // namespace pir::transform::layout
