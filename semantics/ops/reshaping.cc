// Ops that rearrange or repeat one tensor.
#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/moves.h"

namespace pir::semantics::reshaping {
namespace {

// For an op that keeps the elements in their order.
void SetView(Query& op, const Sizes& shape) {
  op.Set(shape);
  op.result().elements = op.ElementsOf(0);
}

void Reshape(Query& op) {
  const Sizes input = op.Shape(0);
  const Sizes wanted = op.Ints(op.OneOf({"shape", "dims"}));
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
    } else if (i < input.size() && input[i] == 0) {
      from[i] = 1;
    } else if (i >= input.size() && HasZero(input)) {
      to.push_back(0);
    } else if (HasZero(input)) {
      // Releases differ in whether 0 copies a size of an empty tensor.
      shape[i] = to.emplace_back();
    } else if (i < input.size()) {
      shape[i] = input[i];
      from[i] = 1;
    } else {
      Fail("V323",
           fmt::format("shape {} copies a size that {} lacks", Str(wanted), op.Describe(0)));
    }
  }
  const Size have = Product(from);
  const Size need = Product(to);
  if (rest == nullptr && HasZero(input) && HasZero(shape)) return SetView(op, shape);
  if (rest != nullptr ? have % need != 0 : have != need) {
    Fail("V322", fmt::format("{} cannot be reshaped to {}", op.Describe(0), Str(wanted)));
  }
  if (rest != nullptr) *rest = have / need;
  SetView(op, shape);
}

void Flatten(Query& op) {
  Sizes input = op.Shape(0);
  if (input.empty()) input = {1};
  const size_t start = Axis(op.Int("start_axis"), input.size());
  const size_t stop = Axis(op.Int("stop_axis"), input.size());
  if (start > stop) Fail("V315", fmt::format("start_axis {} is after stop_axis {}", start, stop));
  Sizes shape = Part(input, 0, start);
  shape.push_back(Product(Part(input, start, stop + 1)));
  SetView(op, Concat(shape, Part(input, stop + 1)));
}

void Squeeze(Query& op) {
  const Sizes input = op.Shape(0);
  const Sizes axes = op.Ints("axis");
  std::vector<bool> chosen(std::max<size_t>(input.size(), 1), axes.empty());
  for (const Size axis : axes) chosen[Axis(axis, chosen.size())] = true;
  Sizes shape;
  for (size_t i = 0; i < input.size(); ++i) {
    // A chosen axis of another size than 1 stays.
    if (!chosen[i] || Known(input[i]) != 1) shape.push_back(input[i]);
  }
  SetView(op, shape);
}

void Unsqueeze(Query& op) {
  Sizes shape = op.Shape(0);
  for (const Size axis : op.Ints("axis")) {
    shape.insert(shape.begin() + Axis(axis, shape.size() + 1), 1);
  }
  SetView(op, shape);
}

// With an argument, the permutation is undone.
void Transpose(Query& op) {
  const Sizes input = op.Shape(0);
  const Sizes perm = op.Ints("perm");
  RequireLength("perm", perm, {input.size()});
  std::vector<bool> taken(input.size());
  Sizes shape(input.size());
  for (size_t i = 0; i < perm.size(); ++i) {
    const size_t axis = Axis(perm[i], input.size());
    if (taken[axis]) Fail("V315", fmt::format("perm {} names axis {} twice", Str(perm), axis));
    taken[axis] = true;
    if (op.arguments().empty()) {
      shape[i] = input[axis];
    } else {
      shape[axis] = input[i];
    }
  }
  op.Set(shape);
}

// `sizes` with 1s in front, up to `rank`.
Sizes Raised(Sizes sizes, size_t rank) {
  if (sizes.size() < rank) sizes.insert(sizes.begin(), rank - sizes.size(), 1);
  return sizes;
}

void ExpandTo(Query& op, const Sizes& wanted) {
  const Sizes input = Raised(op.Shape(0), wanted.size());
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
  if (!fits) Fail("V313", fmt::format("{} does not expand to {}", op.Describe(0), Str(wanted)));
  op.Set(shape);
}

void Expand(Query& op) {
  if (op.Has("y")) return ExpandTo(op, op.Shape(op.Operand("y")));
  const Sizes wanted = op.Ints(op.OneOf({"shape", "target_shape"}));
  ExpandTo(op, wanted.empty() ? op.Shape(0) : wanted);
}

void Tile(Query& op) {
  Sizes times = op.Ints("repeat_times");
  Sizes shape = Raised(op.Shape(0), times.size());
  times = Raised(times, shape.size());
  RequireAtLeast("repeat_times", times, 0);
  for (size_t i = 0; i < shape.size(); ++i) shape[i] = shape[i] * times[i];
  op.Set(shape);
}

void Repeat(Query& op) {
  Sizes shape = op.Shape(0, 1);
  Size& size = shape[Axis(op.Int("axis"), shape.size())];
  const Size before = std::exchange(size, {});
  op.Set(shape);
  const Sizes repeats = op.Ints("repeats");
  RequireAtLeast("repeats", repeats, 0);
  size = repeats.size() == 1 ? before * repeats[0]
                             : std::reduce(repeats.begin(), repeats.end(), Size(0));
  op.Set(shape);
}

constexpr TypeFunction kTypeRules[] = {
    {"reshape", Reshape},     {"flatten", Flatten}, {"squeeze", Squeeze}, {"unsqueeze", Unsqueeze},
    {"transpose", Transpose}, {"expand", Expand},   {"tile", Tile},       {"repeat", Repeat},
};

void KeepElements(Call& op) { op.Set(op.Input().Reshaped(op.ResultShape())); }

void Rearrange(Call& op) {
  const Dims& own = op.Input().shape();
  const Dims wanted = op.Input().size() == 0 ? op.Ints("shape") : Dims();
  for (size_t i = 0; i < std::min(own.size(), wanted.size()); ++i) {
    if (wanted[i] == 0 && own[i] != 0)
      throw Error(fmt::format(
          "releases differ in whether the shape {} copies a size of an empty tensor", Str(wanted)));
  }
  KeepElements(op);
}

void Permute(Call& op) { op.Set(op.Transposed(op.Input(), op.Ints("perm"))); }

void Stretch(Call& op) { op.Set(op.Broadcasted(op.Input(), op.ResultShape())); }

// Each axis becomes two: the copies, which take no step, and the axis itself.
void RepeatWhole(Call& op) {
  const Dims shape = op.ResultShape();
  Dims own = op.Input().shape();
  own.insert(own.begin(), shape.size() - own.size(), 1);
  const Dims strides = StridesOf(own);
  View copies;
  for (size_t i = 0; i < shape.size(); ++i) {
    copies.shape.insert(copies.shape.end(), {own[i] == 0 ? 0 : shape[i] / own[i], own[i]});
    copies.strides.insert(copies.strides.end(), {0, strides[i]});
  }
  op.Set(shape == own ? op.Input().Reshaped(shape)
                      : Extract(op, op.Input(), copies).Reshaped(shape));
}

void RepeatEach(Call& op) {
  const int64_t size = AroundAxis(op.Input().shape(), op.Int("axis"))[1];
  const Tensor given = op.Setting("repeats");
  const auto repeats = op.As<int64_t>(op.Broadcasted(given, {size}));
  int64_t total = 0;
  for (const int64_t times : repeats) total = Count({total + Count({times})});
  const Array<int64_t> sources = op.Unfilled<int64_t>({total});
  int64_t* next = sources.begin();
  for (int64_t i = 0; i < size; ++i) next = std::fill_n(next, repeats[i], i);
  op.Set(TakeSlices(op, op.Input(), op.Int("axis"), sources));
}

void Flip(Call& op) {
  const Dims& shape = op.Input().shape();
  std::vector<bool> is_flipped(shape.size() + 1);
  for (const int64_t axis : op.Ints("axis")) is_flipped[AxisAmong(axis, shape.size())] = true;
  View view = View::Whole(shape);
  for (size_t i = 0; i < shape.size(); ++i) {
    if (is_flipped[i]) view.Narrow(i, shape[i] - 1, shape[i], -1);
  }
  op.Set(Extract(op, op.Input(), view));
}

// Without an axis, all elements roll as one list.
void Roll(Call& op) {
  Tensor x = op.Input();
  Dims axes = op.Ints("axis");
  if (axes.empty()) {
    x = x.Reshaped({x.size()});
    axes = {0};
  }
  const Dims shifts = op.Ints("shifts");
  if (shifts.size() != axes.size())
    throw Error(fmt::format("it has {} shifts for {} axes", shifts.size(), axes.size()));
  for (size_t i = 0; i < axes.size() && x.size() > 0; ++i) {
    const int64_t size = AroundAxis(x.shape(), axes[i])[1];
    const Array<int64_t> sources = op.Unfilled<int64_t>({size});
    for (int64_t j = 0; j < size; ++j) sources[j] = (j - (shifts[i] % size)) % size;
    x = TakeSlices(op, x, axes[i], sources);
  }
  op.Set(x.Reshaped(op.Input().shape()));
}

constexpr Kernel kKernels[] = {
    {"flatten squeeze unsqueeze", KeepElements},
    {"reshape legacy_reshape", Rearrange},
    {"transpose trans_layout", Permute},
    {"expand expand_as", Stretch},
    {"tile", RepeatWhole},
    {"repeat_interleave repeat_interleave_with_tensor_index", RepeatEach},
    {"flip reverse", Flip},
    {"roll", Roll},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::reshaping
