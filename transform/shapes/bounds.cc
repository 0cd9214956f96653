// Ops that read or write a range of positions, whose bounds may be old sizes.
#include <algorithm>

#include <fmt/format.h>

#include "transform/shapes/tracer.h"

namespace pir::transform::shapes {
namespace {

constexpr int64_t kToTheEnd = INT32_MAX;

std::optional<size_t> AxisAmong(const Extent& axis, size_t rank) {
  const Size index = axis.old() + (axis.old() < 0 ? static_cast<int64_t>(rank) : 0);
  if (index >= 0 && index < static_cast<int64_t>(rank)) return index.value();
  return std::nullopt;
}

// What a constant bound on a freed axis must become. Nothing if it could mean two things: half of
// 8 looks just like 4.
std::optional<int64_t> BoundFor(int64_t bound, int64_t size, bool is_end) {
  if (is_end && bound == size) return kToTheEnd;
  if (bound == 0 || bound > size || bound < -size) return bound;
  if (IsSurelyConstant(std::abs(bound), size)) return bound;
  if (bound == -1 || (bound == size - 1 && size > 2)) return -1;
  return std::nullopt;
}

}  // namespace

void Tracer::TraceSlice() {
  const OpSpec& spec = *specs().Of(op());
  const Shape from = ShapeOf(op().operand(0));
  const std::vector<Extent> axes = trials_.Setting(op(), "axes");
  const std::vector<Extent> bounds[] = {trials_.Setting(op(), "starts"),
                                        trials_.Setting(op(), "ends")};
  const std::vector<Extent> steps =
      trials_.Setting(op(), spec.FindOperand("steps") ? "steps" : "strides");
  const bool is_listed = bounds[0].size() == axes.size() && bounds[1].size() == axes.size();
  const bool reads = rule() == "slice";
  std::vector<Override> overrides;
  Mend mends[2];
  for (const size_t side : {0, 1}) {
    const size_t operand = *spec.FindOperand(side == 0 ? "starts" : "ends");
    overrides.push_back({operand, std::vector<std::optional<Extent>>(axes.size())});
    mends[side] = {Mend::Form::kSetting, std::vector<Item>(axes.size()), operand};
  }
  const auto change = [&](size_t side, size_t i, const Item& item, const Extent& bound) {
    mends[side].items[i] = item;
    overrides[side].items[i] = bound;
  };

  std::vector<size_t> cut_axes;
  for (size_t i = 0; i < axes.size(); ++i) {
    const std::optional<size_t> axis = AxisAmong(axes[i], from.size());
    if (!axis) continue;
    const Extent& size = from[*axis].size;
    if (!size.is_freed()) {
      cut_axes.push_back(*axis);
      // The first rows of a table, such as that of positions.
      if (reads && is_listed && bounds[0][i] == trials_.Constant(0) &&
          bounds[1][i].old() < size.old()) {
        if (const Holder* end = AskIfFreed(i, bounds[1][i], /*repeats=*/false)) {
          change(1, i, end->item, end->axis.size);
        }
      }
      continue;
    }
    if (!is_listed || !bounds[0][i].known() || !bounds[1][i].known()) {
      throw Obstacle{"its bounds on a freed axis are not known before it runs"};
    }
    const int64_t old = size.old().value();
    const int64_t start = bounds[0][i].old().value();
    const int64_t end = bounds[1][i].old().value();
    const bool is_whole = start == 0 && end >= old && (i >= steps.size() || steps[i].old() == 1);
    if (!is_whole) cut_axes.push_back(*axis);
    if (HoldsSamples(size) && !is_whole) throw Obstacle{"it takes only some samples of a batch"};
    for (const size_t side : {0, 1}) {
      if (!bounds[side][i].is_constant()) continue;
      const int64_t bound = side == 0 ? start : end;
      const bool is_short = HoldsSamples(size) && side == 1 && bound < kToTheEnd;
      const std::optional<int64_t> meant = is_short ? kToTheEnd : BoundFor(bound, old, side == 1);
      // One element in the middle, as an unrolled loop takes it, is counted from neither end.
      if (!meant || (side == 1 && *meant == -1 && start > 0 && end == start + 1)) {
        throw Obstacle{
            fmt::format("its bound {} may or may not follow the old size {}", bound, old)};
      }
      if (*meant != bound) change(side, i, Item::Number(*meant), trials_.Constant(*meant));
    }
  }
  bool is_mended = false;
  for (Mend& mend : mends) {
    if (std::ranges::count(mend.items, Item::Kind::kKept, &Item::kind) == std::ssize(axes))
      continue;
    is_mended = true;
    Plan(std::move(mend));
  }
  Infer(is_mended ? overrides : std::vector<Override>());
  if (!reads && is_affected_) RequireStoredValuesFit(cut_axes);
  Follow();
}

// The type rule of an op that stores into a slice does not look at what is stored.
void Tracer::RequireStoredValuesFit(const std::vector<size_t>& cut_axes) {
  const Shape whole = ShapeOf(op().operand(0));
  const std::optional<size_t> operand = specs().Of(op())->FindOperand("values");
  Shape values = operand ? ShapeOf(op().operand(*operand)) : Shape();
  for (const Extent& size : trials_.Setting(op(), "shape")) values.push_back({size});
  if (!HasFreedAxis(whole) && !HasFreedAxis(values)) return;
  const std::vector<Extent> dropped = trials_.Setting(op(), "decrease_axes");
  bool fits = trials_.Setting(op(), "none_axes").empty();
  for (size_t axis = whole.size(); fits && !values.empty() && axis-- > 0;) {
    const auto is_axis = [&](const Extent& each) { return AxisAmong(each, whole.size()) == axis; };
    if (std::ranges::any_of(dropped, is_axis)) continue;
    const Extent size = values.back().size;
    values.pop_back();
    if (size == trials_.Constant(1) || (!size.is_freed() && !whole[axis].size.is_freed())) continue;
    fits = size == whole[axis].size && std::ranges::count(cut_axes, axis) == 0;
  }
  if (!fits || HasFreedAxis(values))
    throw Obstacle{"with other sizes, its values may not fit its slice"};
}

}  // namespace pir::transform::shapes
