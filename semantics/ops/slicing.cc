// Ops that read or write a range of positions along each axis.
#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/moves.h"

namespace pir::semantics::slicing {
namespace {

struct Range {
  Size first;
  Size count;
  Size step = 1;
};

// The positions that `start:end:step` picks among `size`, as in Python. Going backward, Paddle 2
// differs in the ways that transform/releases/remedies/slices.cc lists.
Range Pick(const OpView& op, Size size, Size start, Size end, Size step) {
  if (step == 0) Fail("V327", "a stride is 0");
  if (!step.known()) return {};
  const Size low = step > 0 ? 0 : -1;
  const auto clamp = [&](Size at) { return Min(Max(at < 0 ? at + size : at, low), size + low); };
  Size first = clamp(start);
  Size last = clamp(end);
  if (step < 0 && size != 0 && (op.Has(Quirk::kOldSliceBounds) || op.Has(Quirk::kOldStoreBounds))) {
    first = Max(first, 0);
    last = end == -1 ? -1 : op.Has(Quirk::kOldSliceBounds) ? Max(last, 0) : last;
  }
  return {first, Max(step > 0 ? CeilDiv(last - first, step) : CeilDiv(first - last, 0 - step), 0),
          step};
}

struct Bounds {
  Sizes axes;
  Sizes starts;
  Sizes ends;
  Sizes steps;
  /// The axes from which one element is taken, and which the result lacks.
  Sizes dropped;
};

// `op` is a Query or a Call.
template <typename Op>
Bounds BoundsOf(const Op& op) {
  const auto list = [&](std::initializer_list<std::string_view> names, Sizes sizes = {}) {
    for (const std::string_view name : names) {
      if (!op.Has(name)) continue;
      sizes.clear();
      for (const double real : op.Reals(name)) sizes.push_back(Size::OfReal(real));
    }
    return sizes;
  };
  const Sizes axes = list({"axes"});
  return {axes, list({"starts"}), list({"ends"}), list({"strides", "steps"}, Sizes(axes.size(), 1)),
          list({"decrease_axis", "decrease_axes"})};
}

struct Cut {
  Range range;
  bool is_dropped = false;
};

// What the op takes of each axis.
std::vector<Cut> CutsOf(const OpView& op, const Sizes& input, const Bounds& bounds) {
  RequireLength("starts", bounds.starts, {bounds.axes.size()});
  RequireLength("ends", bounds.ends, {bounds.axes.size()});
  RequireLength("strides", bounds.steps, {bounds.axes.size()});
  std::vector<Cut> cuts;
  for (const Size size : input) cuts.push_back({{0, size}});
  for (const Size axis : bounds.dropped) cuts[Axis(axis, input.size())].is_dropped = true;
  const bool reads = !op.spec().FindOperand("steps");
  for (size_t i = 0; i < bounds.axes.size(); ++i) {
    const size_t axis = Axis(bounds.axes[i], input.size());
    // Reading x[-1] is written as -1:0.
    const bool is_last =
        reads && cuts[axis].is_dropped && bounds.starts[i] == -1 && bounds.ends[i] == 0;
    cuts[axis].range = Pick(op, input[axis], bounds.starts[i],
                            is_last ? input[axis] : bounds.ends[i], bounds.steps[i]);
  }
  return cuts;
}

void Slice(Query& op) {
  const Sizes input = op.Shape(0);
  const std::vector<Cut> cuts = CutsOf(op, input, BoundsOf(op));
  Sizes shape;
  for (size_t i = 0; i < cuts.size(); ++i) {
    const Size count = cuts[i].range.count;
    if (!cuts[i].is_dropped) {
      shape.push_back(count);
    } else if (count != 1) {
      Fail("V326", fmt::format("decrease_axis drops axis {} of {}, where the slice has {} elements",
                               i, op.Describe(0), Str(count)));
    }
  }
  op.Set(shape);

  if (input.size() != 1 || !cuts[0].range.count.known()) return;
  const std::optional<Elements> all = op.ElementsOf(0);
  if (!all || !(input[0] == std::ssize(*all))) return;
  const Range& range = cuts[0].range;
  Elements& picked = op.result().elements.emplace();
  for (int64_t i = 0; i < range.count.value(); ++i)
    picked.push_back((*all)[Known(range.first + range.step * i)]);
}

// A size of -1 takes all from the offset on.
void Crop(Query& op) {
  const Sizes input = op.Shape(0);
  op.Set(Sizes(input.size()));
  Sizes shape = op.Ints("shape");
  Sizes offsets = op.Ints("offsets");
  if (offsets.empty()) offsets.resize(input.size(), 0);
  RequireLength("shape", shape, {input.size()});
  RequireLength("offsets", offsets, {input.size()});
  RequireAtLeast("shape", shape, -1);
  for (size_t i = 0; i < shape.size(); ++i) {
    if (shape[i] == -1) shape[i] = input[i] - offsets[i];
    if (offsets[i] + shape[i] > input[i])
      Fail("V326",
           fmt::format("the part that it takes reaches past axis {} of {}", i, op.Describe(0)));
  }
  op.Set(shape);
}

constexpr TypeFunction kTypeRules[] = {{"crop", Crop}, {"slice", Slice}};

View ViewOf(const Dims& shape, const std::vector<Cut>& cuts) {
  View view = View::Whole(shape);
  for (size_t i = 0; i < cuts.size(); ++i) {
    const Range& range = cuts[i].range;
    view.Narrow(i, Known(range.first), Known(range.count), Known(range.step));
  }
  return view;
}

// If both bounds lie past the end, Paddle 2 gives the gap between them and the end, uninitialised.
void RefusePastEnd(const Dims& shape, const Bounds& bounds) {
  for (size_t i = 0; i < bounds.axes.size(); ++i) {
    const int64_t size = shape[Axis(bounds.axes[i], shape.size())];
    if (Min(bounds.starts[i], bounds.ends[i]) > (bounds.steps[i] < 0 ? size - 1 : size))
      throw Error("in its release, the result is undefined if both bounds lie past the end");
  }
}

void ReadSlice(Call& op) {
  const Tensor& x = op.Input();
  const Bounds bounds = BoundsOf(op);
  const View view = ViewOf(x.shape(), CutsOf(op, SizesOf(x.shape()), bounds));
  if (op.Has("strides") && op.Has(Quirk::kOldSliceBounds)) RefusePastEnd(x.shape(), bounds);
  op.Set(Extract(op, x, view).Reshaped(op.ResultShape()));
}

// The values broadcast to the slice as a read would give it: without the dropped axes, and with the
// new ones of `none_axes`.
void WriteSlice(Call& op) {
  const Tensor& x = op.Input();
  const std::vector<Cut> cuts = CutsOf(op, SizesOf(x.shape()), BoundsOf(op));
  const View whole = ViewOf(x.shape(), cuts);
  if (Count(whole.shape) == 0) return op.Set(x);
  View view{.offset = whole.offset};
  const Dims new_axes = op.Ints("none_axes");
  for (int64_t i = 0; i <= std::ssize(cuts); ++i) {
    view.shape.insert(view.shape.end(), std::ranges::count(new_axes, i), 1);
    view.strides.resize(view.shape.size());
    if (i == std::ssize(cuts) || (cuts[i].is_dropped && whole.shape[i] == 1)) continue;
    view.shape.push_back(whole.shape[i]);
    view.strides.push_back(whole.strides[i]);
  }
  Tensor values = op.Has("shape") ? op.Setting("values") : op.Input("values");
  if (op.Has("shape") && values.size() != 1) values = values.Reshaped(op.Ints("shape"));
  Canvas out(op, x, x.shape());
  out.Fill(view, WithoutLeadingOnes(op.Cast(values, x.dtype())));
  op.Set(out.tensor());
}

void ReadBox(Call& op) {
  const Dims shape = op.ResultShape();
  const Dims offsets = op.Ints("offsets");
  View view = View::Whole(op.Input().shape());
  for (size_t i = 0; i < shape.size(); ++i)
    view.Narrow(i, offsets.empty() ? 0 : Checked(offsets[i], op.Input().shape()[i] + 1), shape[i]);
  op.Set(Extract(op, op.Input(), view));
}

constexpr Kernel kKernels[] = {
    {"slice strided_slice", ReadSlice},
    {"set_value set_value_with_tensor", WriteSlice},
    {"crop", ReadBox},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::slicing
