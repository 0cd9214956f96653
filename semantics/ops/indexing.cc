// Ops that pick elements out of a tensor.
#include <vector>

#include <fmt/format.h>

#include "semantics/family.h"

namespace pir::semantics::indexing {
namespace {

struct Range {
  Size first;
  Size count;
};

// The positions that `start:end:step` picks among `size`, as in Python.
Range Pick(Size size, Size start, Size end, Size step) {
  if (step == 0) Fail("V327", "a stride is 0");
  // Releases differ in whether a backward slice that ends at -1 runs to the front.
  if (!step.known() || (step < 0 && end == -1)) return {};
  const Size low = step > 0 ? 0 : -1;
  const auto clamp = [&](Size at) { return Min(Max(at < 0 ? at + size : at, low), size + low); };
  const Size first = clamp(start);
  const Size last = clamp(end);
  return {first, Max(step > 0 ? CeilDiv(last - first, step) : CeilDiv(first - last, 0 - step), 0)};
}

void Slice(Query& op) {
  const Sizes input = op.Shape(0);
  const Sizes axes = op.Ints("axes");
  const Sizes starts = op.Ints("starts");
  const Sizes ends = op.Ints("ends");
  const Sizes steps = op.Has("strides") ? op.Ints("strides") : Sizes(axes.size(), 1);
  RequireLength("starts", starts, {axes.size()});
  RequireLength("ends", ends, {axes.size()});
  RequireLength("strides", steps, {axes.size()});
  std::vector<bool> dropped(input.size());
  if (op.Has("decrease_axis")) {
    for (const Size axis : op.Ints("decrease_axis")) dropped[Axis(axis, input.size())] = true;
  }
  Sizes sizes = input;
  Range range;
  for (size_t i = 0; i < axes.size(); ++i) {
    const size_t axis = Axis(axes[i], input.size());
    // x[-1] is written as -1:0.
    const bool is_last = dropped[axis] && starts[i] == -1 && ends[i] == 0;
    range = Pick(input[axis], starts[i], is_last ? input[axis] : ends[i], steps[i]);
    sizes[axis] = range.count;
  }
  Sizes shape;
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (!dropped[i]) {
      shape.push_back(sizes[i]);
    } else if (sizes[i] != 1) {
      Fail("V326", fmt::format("decrease_axis drops axis {} of {}, where the slice has {} elements",
                               i, op.Describe(0), Str(sizes[i])));
    }
  }
  op.Set(shape);

  if (input.size() != 1 || axes.size() != 1 || !range.count.known()) return;
  const std::optional<Elements> all = op.ElementsOf(0);
  if (!all || !(input[0] == std::ssize(*all))) return;
  Elements& picked = op.result().elements.emplace();
  for (int64_t i = 0; i < range.count.value(); ++i) {
    picked.push_back((*all)[Known(range.first + steps[0] * i)]);
  }
}

void Gather(Query& op) {
  const Sizes input = op.Shape(0, 1);
  Sizes index = op.Indices(1, 0, 2);
  if (index.size() == 2) {
    if (index[1] != 1) Fail("V310", op.Describe(1) + " must be a list or a column");
    index.pop_back();
  }
  const size_t axis = Axis(op.Int("axis"), input.size());
  op.Set(Concat(Concat(Part(input, 0, axis), index), Part(input, axis + 1)));

  if (input.size() != 1) return;
  const std::optional<Elements> all = op.ElementsOf(0);
  const std::optional<Elements> positions = op.ElementsOf(1);
  if (!all || !positions) return;
  Elements& picked = op.result().elements.emplace();
  for (const double position : *positions) {
    const Size at = Size::OfReal(position);
    picked.push_back(at >= 0 && at < std::ssize(*all) ? (*all)[at.value()] : kUnknownElement);
  }
}

void GatherNd(Query& op) {
  const Sizes input = op.Shape(0);
  Sizes shape = op.Indices(1, 1);
  const int64_t depth = Known(shape.back());
  if (depth > std::ssize(input)) {
    Fail("V326",
         fmt::format("{} indexes more axes than {} has", op.Describe(1), op.Describe(0)));
  }
  shape.pop_back();
  op.Set(Concat(shape, Part(input, depth)));
}

void Embedding(Query& op) {
  op.result().dtype = op.Dtype(1);
  Sizes shape = op.Indices(0);
  shape.push_back(op.Shape(1, 2, 2)[1]);
  op.Set(shape);
}

void NonZero(Query& op) { op.Set({Size(), std::ssize(op.Shape(0))}); }

constexpr TypeFunction kTypeRules[] = {
    {"slice", Slice},   {"gather", Gather},   {"gather_nd", GatherNd},
    {"embedding", Embedding}, {"nonzero", NonZero},
};

}  // namespace

Family GetFamily() { return {kTypeRules, {}}; }

}  // namespace pir::semantics::indexing
