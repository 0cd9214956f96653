// Lowerings of pools. A pool of any kind works along one axis at a time.
#include <optional>

#include "transform/runtimes/lowerings/layers/topics.h"

namespace pir::transform::layers {
namespace {

bool IsSet(const Rewriter& e, std::string_view flag) {
  return e.op().attribute(flag) && e.Get(flag).as_bool();
}

bool TakesLargest(const Rewriter& e) {
  return !e.op().attribute("pooling_type") || e.Get("pooling_type").as_string() == "max";
}

int64_t KernelSize(Rewriter& e, int64_t axis) {
  if (!IsGiven(e, "kernel_size")) return IntegerAt(e, "kernel_size", axis);
  const Lengths sizes = LengthsIn(e, "kernel_size");
  if (axis >= std::ssize(sizes)) throw Error("kernel_size is too short");
  return sizes[axis].known();
}

// Without indices, Paddle's adaptive max pooling has windows that suit no formula.
bool IsAdaptive(const Rewriter& e) {
  if (IsSet(e, "global_pooling")) return true;
  if (IsSet(e, "adaptive") && TakesLargest(e) && e.op().num_results() == 1)
    throw Error("adaptive max pooling without indices has no equivalent");
  return IsSet(e, "adaptive");
}

int64_t AdaptiveCount(Rewriter& e, int64_t axis) {
  return IsSet(e, "global_pooling") ? 1 : KernelSize(e, axis);
}

// The windows along one axis. Each vector has an element for each tap of each window.
struct Windows {
  Length count;
  Length taps;
  /// A tap outside its window repeats the nearest pixel within.
  Term pixel;
  /// The tap's part in an average, which is 0 for such a tap.
  Term weight;
};

// `first` and `end` bound a window within the image.
Windows Bounded(const Length& count, const Length& taps, const Term& tap, const Term& first,
                const Term& end, const Term& divisor) {
  const Term pixel = first + tap;
  return {count, taps, pixel.AtMost(end - 1), pixel.Below(end).As(divisor.dtype()) / divisor};
}

Windows AdaptiveWindows(Rewriter& e, int64_t axis, const Length& size, DataType dtype) {
  const int64_t count = AdaptiveCount(e, axis);
  const Length taps = ((size + (count - 1)) / count) + 1;
  const auto [window, tap] = CellsOf(e, count, taps);
  const auto parts = static_cast<double>(count);
  const Term first = (((window * tap.Like(size)) + 0.5) / parts).Floor();
  const Term end = ((((window + 1) * tap.Like(size)) + (parts - 0.5)) / parts).Floor();
  return Bounded(count, taps, tap, first, end, (end - first).As(dtype));
}

Windows SlidingWindows(Rewriter& e, int64_t axis, const Length& size, DataType dtype) {
  const int64_t taps = KernelSize(e, axis);
  const int64_t stride = IntegerAt(e, "strides", axis);
  const Margins margins = PaddingOf(e, axis, taps);
  const int64_t reach = margins.after - taps + (IsSet(e, "ceil_mode") ? stride - 1 : 0);
  const Length count = ((size + (margins.before + reach)) / stride) + 1;
  const bool leaves_image = size.is_known()
                                ? ((count.known() - 1) * stride) - margins.before >= size.known()
                                : reach >= 0;
  if (leaves_image || margins.before >= taps) throw Error("a window may hold no pixel");
  const auto [window, tap] = CellsOf(e, count, taps);
  const Term start = (window * static_cast<double>(stride)) - static_cast<double>(margins.before);
  const Term stop = start + static_cast<double>(taps);
  const Term first = start.AtLeast(0);
  const Term end = stop.AtMost(tap.Like(size));
  // Paddle takes the padding at the back to be as wide as that in front.
  const Term divisor =
      IsSet(e, "exclusive") ? end - first : stop.AtMost(tap.Like(size + margins.before)) - start;
  return Bounded(count, taps, tap, first, end, divisor.As(dtype));
}

// Adaptive windows that divide an axis evenly are those of a plain pool.
Results PlainPool(Rewriter& e) {
  const Term x = Images(e);
  const bool is_adaptive = IsAdaptive(e);
  if (!is_adaptive && e.op().num_results() == 1) return {};
  Dims window;
  for (int64_t axis = 0; axis < x.rank() - 2; ++axis) {
    if (!is_adaptive) {
      window.push_back(KernelSize(e, axis));
      continue;
    }
    const int64_t count = AdaptiveCount(e, axis);
    window.push_back((x.Size(axis + 2) / count).known());
    if (!x.Size(axis + 2).Is(window.back() * count)) return {};
  }
  const bool is_flat = x.rank() == 4;
  return {e.Emit(is_flat ? "pool2d" : "pool3d",
                 is_flat ? Results{x.value(), e.Integers(window)} : Results{x.value()},
                 {{"kernel_size", window},
                  {"strides", is_adaptive ? window : e.GetIntegers("strides")},
                  {"paddings", is_adaptive ? Dims(window.size(), 0) : e.GetIntegers("paddings")},
                  {"ceil_mode", !is_adaptive && IsSet(e, "ceil_mode")},
                  {"pooling_type", TakesLargest(e) ? "max" : "avg"}})};
}

// The last axis goes first, so that of equal pixels the first is found.
Results PoolByGathering(Rewriter& e) {
  Term x = Images(e);
  const bool is_adaptive = IsAdaptive(e);
  const bool wants_places = e.op().num_results() > 1 && !e.op().result(1).use_empty();
  const int64_t rank = x.rank();
  std::optional<Term> places;
  Length step = 1;
  for (int64_t axis = rank - 1; axis >= 2; --axis) {
    const Length size = x.Size(axis);
    if (is_adaptive && !wants_places && AdaptiveCount(e, axis - 2) == 1) {
      x = x.Reduced(TakesLargest(e) ? "max" : "mean", axis, true);
      continue;
    }
    const Windows windows =
        (is_adaptive ? AdaptiveWindows : SlidingWindows)(e, axis - 2, size, x.dtype());
    // As rows of taps, the tensor needs no more than three axes.
    Lengths sizes = x.Sizes();
    sizes[axis] = windows.count;
    Length inner = 1;
    for (int64_t later = axis + 1; later < rank; ++later) inner = inner * sizes[later];
    const auto by_window = [&](const Term& all) { return all.Reshape({-1, windows.taps, inner}); };
    const Term taken = x.Take(axis, windows.pixel);
    if (!TakesLargest(e)) {
      x = by_window(taken * windows.weight.Along(axis, rank)).Reduced("sum", 1).Reshape(sizes);
      continue;
    }
    const Term largest = by_window(taken).Reduced("max", 1, true);
    if (wants_places) {
      constexpr double kNoPlace = 0x1p30;
      const Term is_less = by_window(taken).Below(largest).As(DataType::kFloat32);
      Term place = (is_less * kNoPlace).Reshape(taken.Sizes()) +
                   (windows.pixel * is_less.Like(step)).Along(axis, rank);
      if (places) place = place + places->Take(axis, windows.pixel);
      places = by_window(place).Reduced("min", 1).Reshape(sizes);
      step = step * size;
    }
    x = largest.Reshape(sizes);
  }
  return {x.value(), places ? places->As(DataType::kInt32).value() : Value()};
}

Results Unpool(Rewriter& e) {
  const Term x = InputOf(e, "x");
  const Dims listed = x.rank() == 5 ? e.GetIntegers("output_size") : Dims();
  Lengths sizes =
      x.rank() == 5 ? Lengths(listed.begin(), listed.end()) : LengthsIn(e, "output_size");
  Length pixels = 1;
  for (const Length& size : sizes) pixels = pixels * size;
  if (pixels.is_known() && pixels.known() < 1) return {};
  const Lengths rows = {x.Size(0) * x.Size(1), -1};
  const Term values = x.Reshape(rows);
  const Term corner(e, FullLike(e, values.Slice(1, 0, 1).value(), 0, x.dtype()));
  const Term zeros = corner * Counting(e, pixels).As(x.dtype());
  const Term spread(
      e, e.Emit("put_along_axis",
                {zeros.value(), InputOf(e, "indices").Reshape(rows).value(), values.value()},
                {{"axis", int64_t{1}}}));
  sizes.insert(sizes.begin(), {x.Size(0), x.Size(1)});
  return {spread.Reshape(sizes).value()};
}

}  // namespace

Patterns PoolLowerings() {
  const Root pools = Refused("pool2d pool3d max_pool2d_with_index max_pool3d_with_index");
  return {
      {"plain-pool", pools, "rewritten as a plain pool", PlainPool},
      {"pool-by-gather", pools, "rewritten as gather and a reduction", PoolByGathering},
      {"unpool", Refused("unpool unpool3d"), "rewritten as put_along_axis", Unpool},
  };
}

}  // namespace pir::transform::layers
