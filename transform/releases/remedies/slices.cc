// Paddle 3 reads the bounds of a slice as Python does. Paddle 2 differs in these ways:
// - A slice whose start lies past its end is an error, or reads beyond the tensor.
// - Going backward, a start before the first element stands for that element.
// - Going backward, the end -1 means "through the first element", not "the last".
// - Going backward, an end before the first element stops short of it, unless the op writes.
#include <algorithm>
#include <array>

#include <pirkit/ir/diagnostic.h>

#include "transform/engine/integer.h"
#include "transform/releases/patterns.h"

namespace pir::transform {
namespace {

using Known = std::optional<int64_t>;

// What is known of one axis before any op is made.
struct Outline {
  Known start;
  Known end;
  Known step;
  int64_t size;
  bool is_dropped;  // The op takes one element, and the result lacks the axis.
};

struct Bounds {
  Integer start;
  Integer end;
  Integer step;
  Integer size;
};

bool Stores(const Rewriter& e) { return e.spec().FindOperand("steps").has_value(); }

// Passes each axis for which `is_due` holds through `mend`.
template <typename IsDue, typename Mend>
Results MendBounds(Rewriter& e, const IsDue& is_due, const Mend& mend) {
  const Value x = e.Optional("x") ? e.Optional("x") : e.Optional("input");
  if (!x.type().is(TypeKind::kTensor)) return {};
  const std::vector<int64_t> axes = e.GetIntegers("axes");
  if (std::ssize(axes) > Rank(x)) throw Error("it names more axes than its tensor has");
  const size_t count = axes.size();
  std::vector<int64_t> dropped;
  for (const std::string_view name : {"decrease_axis", "decrease_axes"}) {
    if (e.spec().FindAttribute(name) != nullptr) dropped = e.GetIntegers(name);
  }
  Integers math(e);
  const Value starts = e.Optional("starts");
  const Value ends = e.Optional("ends");
  const Value steps = e.Optional(Stores(e) ? "steps" : "strides");
  const auto known_starts = math.KnownItems(starts, count);
  const auto known_ends = math.KnownItems(ends, count);
  const auto known_steps = steps ? math.KnownItems(steps, count) : std::vector<Known>(count, 1);
  std::vector<bool> due;
  for (size_t i = 0; i < count; ++i) {
    due.push_back(is_due(Outline{known_starts[i], known_ends[i], known_steps[i],
                                 e.ranges().SureSize(x, axes[i]),
                                 std::ranges::count(dropped, axes[i]) != 0}));
  }
  if (std::ranges::count(due, true) == 0) return {};

  std::vector<Integer> new_starts;
  std::vector<Integer> new_ends;
  for (size_t i = 0; i < count; ++i) {
    Bounds bounds{.start = math.Item(starts, count, i), .end = math.Item(ends, count, i)};
    if (due[i]) {
      bounds.step = steps ? math.Item(steps, count, i) : Integer{1};
      bounds.size =
          math.SizeOf(x, static_cast<int64_t>(AxisOf(x, axes[i])), e.ranges().SureSize(x, axes[i]));
      mend(math, bounds, std::ranges::count(dropped, axes[i]) != 0);
    }
    new_starts.push_back(bounds.start);
    new_ends.push_back(bounds.end);
  }
  // Other ops may read the old lists, so this one gets its own.
  e.SetOperand("starts", math.List(new_starts));
  e.SetOperand("ends", math.List(new_ends));
  if (e.spec().FindAttribute("infer_flags") != nullptr &&
      !(new_starts.back().known && new_ends.back().known))
    e.Set("infer_flags", std::vector<int64_t>(count, -1));
  return {};
}

// Whether a known bound is never before the first element. An axis is taken to have one.
bool IsWithin(Known bound, int64_t size) { return bound && *bound >= -std::max<int64_t>(size, 1); }

Results ReadAsPaddle2(Rewriter& e) {
  const bool writes = Stores(e);
  if (!writes && !e.Optional("strides")) return {};
  const auto is_due = [](const Outline& axis) {
    return axis.step.value_or(-1) < 0 &&
           (!IsWithin(axis.start, axis.size) || !IsWithin(axis.end, axis.size) || axis.end == -1);
  };
  return MendBounds(e, is_due, [&](Integers& math, Bounds& axis, bool /*is_dropped*/) {
    const auto from_first = [&](Integer bound) {
      return IsWithin(bound.known, 1) ? bound : math.Max(bound, math.Negate(axis.size));
    };
    const Integer start = from_first(axis.start);
    const Integer before_first{-INT32_MAX};
    const Integer other_end = writes ? axis.end : from_first(axis.end);
    const Integer end =
        math.IfLess(axis.end, {-1}, other_end, math.IfLess(axis.end, {0}, before_first, axis.end));
    axis.start = math.IfLess(axis.step, {0}, start, axis.start);
    axis.end = math.IfLess(axis.step, {0}, end, axis.end);
  });
}

// A bound as a position, from `least` to `most`.
Integer Position(Integers& math, Integer bound, Integer size, int64_t least, Integer most) {
  if (bound.known && *bound.known >= kFar) return most;
  if (bound.known && *bound.known <= -kFar) return {least};
  if (bound.known == 0 && least == 0) return bound;
  if (bound.known && *bound.known >= 0) return math.Min(bound, most);
  const Integer from_end = math.Max(math.Add(math.Min(bound, {0}), size), {least});
  return bound.known ? from_end : math.IfLess(bound, {0}, from_end, math.Min(bound, most));
}

// Whether a forward slice never starts past its end, on an axis that has an element.
bool IsOrdered(const Outline& axis) {
  if (axis.start == 0) return true;
  if (!axis.start || !axis.end) return false;
  const int64_t start = *axis.start;
  const int64_t end = *axis.end;
  if (axis.size >= 0) {
    const auto position = [&](int64_t bound) {
      return bound < 0 ? std::max<int64_t>(bound + axis.size, 0) : bound;
    };
    return position(start) <= std::min(position(end), axis.size);
  }
  return start < 0 ? end >= kFar || (end < 0 && start <= end) : start == 1 && end >= 1;
}

Results ReadAsPython(Rewriter& e) {
  const bool writes = Stores(e);
  const auto is_due = [&](const Outline& axis) {
    // A computed index of -1 gives the bounds -1 and 0. Paddle 3 then writes nothing.
    if (axis.is_dropped)
      return writes && axis.start.value_or(-1) == -1 && axis.end.value_or(0) == 0;
    return axis.step.value_or(-1) < 0 || !IsOrdered(axis);
  };
  return MendBounds(e, is_due, [&](Integers& math, Bounds& axis, bool is_dropped) {
    if (is_dropped) {
      const Integer if_negative =
          math.IfLess(axis.end, {0}, axis.start, math.IfLess({0}, axis.end, axis.start, axis.size));
      axis.start = math.IfLess(axis.start, {0}, if_negative, axis.start);
      axis.end = math.IfLess(axis.start, axis.size, axis.end, math.Add(axis.start, {1}));
      return;
    }
    std::array<Integer, 2> forward = {axis.start, axis.end};
    if (axis.step.known.value_or(1) > 0) {
      forward[1] = Position(math, axis.end, axis.size, 0, axis.size);
      const Integer start = Position(math, axis.start, axis.size, 0, axis.size);
      forward[0] = forward[1] == axis.size ? start : math.Min(start, forward[1]);
    }
    std::array<Integer, 2> backward = {axis.start, Integer{-1}};
    const bool is_whole =
        (axis.start.known == -1 || axis.start.known >= kFar) && axis.end.known.value_or(0) <= -kFar;
    if (axis.step.known.value_or(-1) < 0 && !is_whole) {
      const Integer last = math.Add(axis.size, {-1});
      const Integer start = Position(math, axis.start, axis.size, -1, last);
      const Integer end = Position(math, axis.end, axis.size, -1, last);
      backward = {math.IfLess(end, start, start, {0}), math.IfLess(end, start, end, {0})};
    }
    axis.start = math.IfLess(axis.step, {0}, backward[0], forward[0]);
    axis.end = math.IfLess(axis.step, {0}, backward[1], forward[1]);
  });
}

constexpr std::string_view kAsPaddle2 =
    "its bounds are moved, to take the elements that Paddle 2 does";
constexpr std::string_view kAsPython =
    "its bounds are moved, to take the elements that Paddle 3 does";

}  // namespace

Patterns SliceRemedies() {
  return {
      {"backward-slice", InSource(Quirk::kOldSliceBounds), kAsPaddle2, ReadAsPaddle2},
      {"backward-store", InSource(Quirk::kOldStoreBounds), kAsPaddle2, ReadAsPaddle2},
      {"slice-bounds", InTarget(Quirk::kOldSliceBounds), kAsPython, ReadAsPython},
      {"store-bounds", InTarget(Quirk::kOldStoreBounds), kAsPython, ReadAsPython},
  };
}

}  // namespace pir::transform
