// Ops that keep the elements in their order. A freed size keeps its place in that order, which says
// what axis of the result it belongs to.
#include <algorithm>

#include <fmt/format.h>

#include "transform/shapes/tracer.h"

namespace pir::transform::shapes {
namespace {

Sizes OldSizes(const Shape& shape) {
  Sizes sizes;
  for (const Axis& axis : shape) sizes.push_back(axis.size.old());
  return sizes;
}

// Whether the sizes are known before any is freed, and have a product that is.
bool IsCountable(const Shape& shape) {
  const auto is_known = [](const Axis& axis) { return axis.size.trials[kOtherDynamic].known(); };
  return semantics::Product(OldSizes(shape)) > 0 && std::ranges::all_of(shape, is_known);
}

// Axis `i` spans the places from `starts[i]` to `starts[i + 1]`, which are products of old sizes.
std::vector<int64_t> StartsOf(const Shape& shape) {
  std::vector<int64_t> starts = {1};
  for (const Axis& axis : shape) starts.push_back(starts.back() * axis.size.old().value());
  return starts;
}

bool Grows(const Extent& size, const Factor& factor) {
  for (size_t trial = kFirstSingle; trial < size.trials.size(); ++trial) {
    if (factor.size.Follows(trial) && size.Follows(trial)) return true;
  }
  return false;
}

// Makes `part` of the axis' old size grow as `size` does. False if that leaves a fraction.
bool Place(Axis& axis, int64_t outer, int64_t part, const Extent& size) {
  Factor factor{outer, size};
  for (size_t trial = 0; trial < size.trials.size(); ++trial) {
    const Size scaled = size.trials[trial] * part;
    if (trial != kOtherDynamic && !(scaled % size.old() == 0)) return false;
    factor.size.trials[trial] = scaled / size.old();
    Size& whole = axis.size.trials[trial];
    if (trial >= kAllFreed) whole = whole / part * factor.size.trials[trial];
  }
  axis.factors.push_back(factor);
  return true;
}

bool HaveSameSizes(const Shape& a, const Shape& b) {
  return std::ranges::equal(a, b, {}, &Axis::size, &Axis::size);
}

}  // namespace

// A size of 1 fits at either end of an axis, and in any axis of size 1 between.
size_t Tracer::AxisTaking(const Factor& factor, std::vector<size_t> fitting, const Shape& natural,
                          bool& has_asked) {
  const auto grows = [&](size_t i) { return Grows(natural[i].size, factor); };
  if (rule() != "reshape" && std::ranges::any_of(fitting, grows)) {
    return *std::ranges::find_if(fitting, grows);
  }
  // The likeliest is an axis of its own; then one that grows already; then the front of the next.
  std::ranges::stable_sort(fitting, {}, [&](size_t i) {
    const bool is_own = natural[i].size.old() == 1;
    return std::tuple(!is_own, !grows(i), is_own ? i : natural.size() - i);
  });
  if (fitting.size() == 1 || std::exchange(has_asked, true)) return fitting[0];
  const Answer* const answer = Ask({0, std::ssize(fitting), false});
  return fitting[answer != nullptr ? std::min(answer->axis, fitting.size() - 1) : 0];
}

// `natural` is what the op gives as it stands, and `wanted` the list that it reshapes to.
std::optional<Shape> Tracer::Regroup(const Shape& from, const Shape& natural,
                                     const std::vector<Extent>& wanted) {
  Shape to;
  for (const Axis& axis : natural) {
    to.push_back({trials_.Constant(axis.size.old())});
    to.back().size.trials[kOtherDynamic] = axis.size.trials[kOtherDynamic];
  }
  const std::vector<int64_t> old_starts = StartsOf(from);
  const std::vector<int64_t> starts = StartsOf(to);
  bool has_asked = false;
  for (size_t source = 0; source < from.size(); ++source) {
    for (const Factor& factor : from[source].factors) {
      const int64_t size = factor.size.old().value();
      const int64_t first = old_starts[source] * factor.outer;
      const int64_t last = first * size;
      std::vector<size_t> fitting;
      std::vector<size_t> open;
      for (size_t i = 0; i < to.size(); ++i) {
        if (first % starts[i] == 0 && starts[i + 1] % last == 0) fitting.push_back(i);
        const bool is_open =
            i < wanted.size() && (wanted[i].old() == -1 || Grows(wanted[i], factor));
        if (is_open && starts[i] < last && first < starts[i + 1]) open.push_back(i);
      }
      // If the size is split, only the op itself can say which part is to grow.
      if (fitting.empty() && open.size() != 1) return std::nullopt;
      const size_t i = fitting.empty() ? open[0] : AxisTaking(factor, fitting, natural, has_asked);
      const int64_t low = std::max(first, starts[i]);
      const int64_t high = std::min(last, starts[i + 1]);
      const bool is_aligned = low % first == 0 && low % starts[i] == 0 && high % low == 0 &&
                              last % high == 0 && starts[i + 1] % high == 0;
      if (!is_aligned || !Place(to[i], low / starts[i], high / low, factor.size))
        return std::nullopt;
    }
  }
  return to;
}

// Constants as far as they go: -1 for the rest, and 0 to copy a size.
std::vector<Item> Tracer::ItemsToReshape(const Shape& from, const Shape& to,
                                         const std::vector<Extent>& wanted) {
  const auto varying =
      std::ranges::count(to, false, [](const Axis& axis) { return axis.size.is_constant(); });
  std::vector<Item> items;
  std::vector<size_t> computed;
  for (size_t i = 0; i < to.size(); ++i) {
    const Extent& size = to[i].size;
    if (size.is_constant() || varying == 1) {
      items.push_back(Item::Number(size.is_constant() ? size.old().value() : -1));
    } else if (i < from.size() && from[i].size == size) {
      items.push_back(Item::Number(0));
    } else if (i < wanted.size() && wanted[i] == size) {
      items.emplace_back();
    } else {
      items.push_back(Measure(size).value_or(Item::Number(-1)));
      computed.push_back(i);
    }
  }
  const auto rests = std::ranges::count(items, -1, &Item::number);
  if (rests > 1) throw Obstacle{"two of its sizes could not be computed at run time"};
  if (rests == 0 && !computed.empty()) items[computed.back()] = Item::Number(-1);
  return items;
}

void Tracer::TraceView() {
  const Value result = op().result(0);
  const Shape from = ShapeOf(op().operand(0));
  const bool is_reshape = rule() == "reshape";
  if (!HasFreedAxis(from) || (!is_reshape && !IsCountable(from))) {
    Infer();
    return Follow();
  }
  const bool fails = trials_.Infer(op(), false).has_value();
  const std::vector<Shape> found = trials_.ShapesOf(result);
  if (found.size() != 1 || !IsCountable(from) || !IsCountable(found[0])) {
    throw Obstacle{"some of its sizes are not known before it runs"};
  }
  const Shape& natural = found[0];
  const std::vector<Extent> wanted = trials_.Setting(op(), "shape");
  const std::optional<Shape> to = Regroup(from, natural, wanted);
  if (!to) {
    // A program that computes the sizes itself knows what it is doing.
    const auto holds_samples = [&](const Axis& axis) { return HoldsSamples(axis.size); };
    if (!fails && std::ranges::any_of(wanted, &Extent::is_freed) &&
        std::ranges::none_of(from, holds_samples)) {
      return Follow();
    }
    throw Obstacle{fmt::format("from {} to {}, it does not say which axis takes the freed size",
                               semantics::Str(OldSizes(from)), semantics::Str(OldSizes(natural)))};
  }
  // A squeeze would drop a freed size whenever that is 1.
  bool may_drop = rule() == "squeeze" && trials_.Setting(op(), "axis").empty();
  for (const Extent& axis :
       rule() == "squeeze" ? trials_.Setting(op(), "axis") : std::vector<Extent>()) {
    const Size index = axis.old() < 0 ? axis.old() + std::ssize(from) : axis.old();
    may_drop |= index >= 0 && index < std::ssize(from) && from[index.value()].size.is_freed();
  }
  if (may_drop || !HaveSameSizes(*to, natural)) {
    const std::optional<size_t> setting = specs().Of(op())->FindOperand("shape");
    Plan({setting ? Mend::Form::kSetting : Mend::Form::kAsReshape,
          ItemsToReshape(from, *to, setting ? wanted : std::vector<Extent>()),
          setting.value_or(0)});
  }
  trials_.SetShapes(result, {*to});
  SetTrack(result, {.shapes = {*to}, .count = TrackOf(op().operand(0))->count});
  // An XShape is the operand's shape after a 0.
  for (size_t i = 1; i < op().num_results(); ++i) {
    Shape shape = from;
    shape.insert(shape.begin(), {trials_.Constant(0)});
    tracks_[op().result(i).id()] = Track{{shape}};
  }
}

}  // namespace pir::transform::shapes
