// Pooling and unpooling.
#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/images.h"
#include "semantics/kernels/parallel.h"
#include "semantics/kernels/sums.h"
#include "semantics/kernels/windows.h"

namespace pir::semantics::pooling {
namespace {

void Pool(Query& op) {
  Images images = ReadImages(op);
  const size_t count = images.extent.size();
  if (op.Flag("global_pooling")) {
    images.extent = Sizes(count, 1);
  } else if (op.Has("output_size")) {
    images.extent = PerAxis(op, "output_size", count);
  } else {
    const Sizes kernel = PerAxis(op, "kernel_size", count);
    images.extent = op.Flag("adaptive") ? kernel : Slide(op, images.extent, kernel);
  }
  SetImages(op, images);
  if (op.num_results() > 1) op.result(1).shape = op.result().shape;
}

void Unpool(Query& op) {
  const Sizes input = op.Shape(0, 4, 5);
  if (Conflict(op.Indices(1), input))
    Fail("V324", fmt::format("{} does not suit {}", op.Describe(1), op.Describe(0)));
  op.Set(Concat({input[0], input[1]}, Sizes(input.size() - 2)));
  const Sizes extent = op.Ints("output_size");
  if (extent.size() + 2 == input.size() &&
      std::ranges::none_of(extent, [](Size size) { return size < 1; }))
    op.Set(Concat({input[0], input[1]}, extent));
}

// What a window covers along one axis.
struct Span {
  int64_t first = 0;
  int64_t last = 1;
  /// Its part in the divisor of an average.
  int64_t size = 1;
};

// The spans of all places along depth, height and width.
struct Regions {
  std::array<Array<Span>, 3> spans;
  Dims extent;
};

// `span_of(axis, place)` counts the axes from the depth, and may give a span that leaves the image.
Regions MakeRegions(const Call& op, Dims extent, Dims places,
                    absl::FunctionRef<Span(size_t, int64_t)> span_of) {
  const size_t missing = 3 - extent.size();
  extent.insert(extent.begin(), missing, 1);
  places.insert(places.begin(), missing, 1);
  Regions regions{{}, extent};
  for (size_t axis = 0; axis < 3; ++axis) {
    regions.spans[axis] = op.New<Span>({places[axis]});
    for (int64_t place = 0; place < places[axis] && axis >= missing; ++place) {
      const Span span = span_of(axis, place);
      regions.spans[axis][place] = {std::clamp<int64_t>(span.first, 0, extent[axis]),
                                    std::clamp<int64_t>(span.last, 0, extent[axis]), span.size};
    }
  }
  return regions;
}

Regions AdaptiveRegions(const Call& op, const Dims& extent, const Dims& places) {
  return MakeRegions(op, extent, places, [&](size_t axis, int64_t place) {
    const int64_t size = extent[axis + extent.size() - 3];
    const int64_t count = places[axis + extent.size() - 3];
    const int64_t first = place * size / count;
    const int64_t last = (((place + 1) * size) + count - 1) / count;
    return Span{first, last, last - first};
  });
}

// The type rule has no use for the strides and paddings of an adaptive op, and so lets any pass.
void RequireUnpadded(const Call& op, size_t axes) {
  const Dims strides = op.Ints("strides");
  const bool has_strides = strides.size() == axes && std::ranges::min(strides) > 0;
  if (!has_strides || op.Ints("paddings") != Dims(axes, 0) ||
      op.Text("padding_algorithm") == "SAME")
    throw Error("adaptive max pooling needs a stride for each axis, and no padding");
}

Regions SlidingRegions(const Call& op, const Dims& extent, const Dims& places) {
  if (op.Flag("adaptive")) RequireUnpadded(op, extent.size());
  const Sweeps sweeps = ReadSweeps(op, extent, places, op.Ints("kernel_size"));
  const bool counts_padding = !op.Flag("exclusive");
  return MakeRegions(op, extent, places, [&](size_t axis, int64_t place) {
    const Sweep& sweep = sweeps[axis];
    const int64_t first = sweep.Position(place, 0);
    // Paddle takes the padding at the back to be as wide as that in front.
    const int64_t last = std::min(first + sweep.taps, sweep.extent + sweep.before);
    return Span{
        first, last,
        counts_padding ? last - first : std::min(last, sweep.extent) - std::max<int64_t>(first, 0)};
  });
}

// Windows at steps that are no whole numbers, from a start that `random_u` shifts.
Regions FractionalRegions(const Call& op, const Dims& extent, const Dims& places) {
  auto u = static_cast<float>(op.Real("random_u"));
  // NOLINTNEXTLINE(readability-simplify-boolean-expr): it must catch NaN too.
  if (!(u >= 0 && u < 1)) throw Error("random_u must lie between 0 and 1");
  if (u == 0) u = std::uniform_real_distribution<float>()(op.machine().random);
  const Dims kernel = op.Ints("kernel_size");
  if (kernel.size() != extent.size())
    throw Error(fmt::format("kernel_size must have {} entries", extent.size()));
  return MakeRegions(op, extent, places, [&](size_t axis, int64_t place) {
    const size_t i = axis + extent.size() - 3;
    const int64_t steps = places[i] - (kernel[i] > 0 ? 1 : 0);
    if (kernel[i] < 0 || steps + kernel[i] > extent[i])
      throw Error(fmt::format("{} windows do not fit in a size of {}", places[i], extent[i]));
    if (steps == 0) return Span{0, kernel[i]};
    const float step = static_cast<float>(extent[i] - kernel[i]) / static_cast<float>(steps);
    float shift = u;
    if (kernel[i] == 0) {
      // No window may be more than one wider than the narrowest.
      const int64_t narrowest = extent[i] / places[i];
      shift *= std::min((static_cast<float>(narrowest + 2) / step) - 1,
                        (static_cast<float>(extent[i] + 1 - narrowest) / step) -
                            static_cast<float>(places[i] - 1));
    }
    const auto start = [&](int64_t index) {
      return static_cast<int64_t>((static_cast<float>(index) + shift) * step) -
             static_cast<int64_t>(shift * step);
    };
    return Span{start(place), kernel[i] > 0 ? start(place) + kernel[i] : start(place + 1)};
  });
}

Regions ReadRegions(const Call& op, const Dims& from, const Dims& to) {
  // Of `adaptive`, Paddle's max pooling without indices heeds only the result's size.
  const bool is_adaptive =
      (op.Flag("adaptive") && op.Text("pooling_type") != "max") || op.Flag("global_pooling");
  return (op.Has("random_u") ? FractionalRegions
          : is_adaptive      ? AdaptiveRegions
                             : SlidingRegions)(op, ExtentOf(from), ExtentOf(to));
}

// One window on one channel.
template <typename T>
struct Region {
  const T* channel;
  Span z, y, x;
  int64_t height, width;

  // Calls `visit(first, last)` with the offsets of each of its lines.
  template <typename Visit>
  void ForEachLine(const Visit& visit) const {
    for (int64_t k = z.first; k < z.last; ++k) {
      for (int64_t i = y.first; i < y.last; ++i) {
        const int64_t line = ((k * height) + i) * width;
        visit(line + x.first, line + x.last);
      }
    }
  }
};

// Calls `pool(region, index)` for each element of a result of `shape`.
template <typename T, typename Pool>
void ForEachRegion(const Call& op, const Array<const T>& images, const Dims& shape,
                   const Pool& pool) {
  if (Count(shape) == 0) return;
  const Regions regions = ReadRegions(op, images.shape(), shape);
  const int64_t pixels = Count(regions.extent);
  const int64_t places = Count(ExtentOf(shape));
  InParallel(op.machine(), shape[0] * shape[1], pixels, [&](int64_t from, int64_t to) {
    int64_t index = from * places;
    for (int64_t c = from; c < to; ++c) {
      for (const Span& z : regions.spans[0]) {
        for (const Span& y : regions.spans[1]) {
          for (const Span& x : regions.spans[2])
            pool(Region<T>{images.begin() + (c * pixels), z, y, x, regions.extent[1],
                           regions.extent[2]},
                 index++);
        }
      }
    }
  });
}

// Paddle starts from this even in double, so it is the maximum of a window without pixels.
constexpr float kLowest = std::numeric_limits<float>::lowest();

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

template <typename T>
T Largest(const Region<T>& region) {
  T largest = kLowest;
  region.ForEachLine([&](int64_t first, int64_t last) {
    for (int64_t i = first; i < last; ++i)
      largest = largest > region.channel[i] ? largest : region.channel[i];
  });
  return largest;
}

template <typename T>
T Average(const Region<T>& region) {
  double sum = 0;
  region.ForEachLine([&](int64_t first, int64_t last) {
    sum += SumOf(last - first, [&](int64_t i) { return region.channel[first + i]; });
  });
  return static_cast<T>(sum / static_cast<double>(region.z.size * region.y.size * region.x.size));
}

void RunPool(Call& op) {
  const std::string_view kind = op.Text("pooling_type");
  if (kind != "max" && kind != "avg")
    throw Error(fmt::format("there is no pooling_type '{}'", kind));
  if (op.Input().size() == 0) {
    const double largest = op.Has(Quirk::kRefusesEmpty) ? kLowest : 0;
    return op.Set(op.New<double>(op.ResultShape(), kind == "max" ? largest : kNan));
  }
  WithNumbers<kFloats>(op.Input().dtype(), [&]<typename T>(T) {
    const Array<const T> x = op.As<T>(ChannelsFirst(op, op.Input()));
    const Array<T> y = op.Unfilled<T>(ChannelsFirst(op, op.ResultShape()));
    T* const out = y.begin();
    if (kind == "max") {
      ForEachRegion(op, x, y.shape(),
                    [&](const Region<T>& region, int64_t i) { out[i] = Largest(region); });
    } else {
      ForEachRegion(op, x, y.shape(),
                    [&](const Region<T>& region, int64_t i) { out[i] = Average(region); });
    }
    SetImages(op, y.tensor());
  });
}

void RunLpPool(Call& op) {
  // Paddle takes the plain pooling if the op names one.
  if (op.Text("pooling_type") == "max" || op.Text("pooling_type") == "avg")
    throw Error("pirkit runs it only with the pooling_type lp");
  const double p = op.Real("norm_type");
  const Array<double> y = op.Unfilled<double>(ChannelsFirst(op, op.ResultShape()));
  ForEachRegion(op, op.As<double>(ChannelsFirst(op, op.Input())), y.shape(),
                [&](const Region<double>& region, int64_t index) {
                  double sum = 0;
                  region.ForEachLine([&](int64_t first, int64_t last) {
                    for (int64_t i = first; i < last; ++i) sum += std::pow(region.channel[i], p);
                  });
                  y[index] = std::pow(sum, 1 / p);
                });
  SetImages(op, y.tensor());
}

// The index is that of the first largest pixel within its channel.
void RunPoolWithIndex(Call& op) {
  const bool is_empty = op.Input().size() == 0;
  const Array<double> y = op.New<double>(op.ResultShape(), is_empty ? kNan : kLowest);
  const Array<int64_t> indices = op.New<int64_t>(y.shape(), is_empty ? 0 : -1);
  ForEachRegion(op, op.As<double>(0), y.shape(), [&](const Region<double>& region, int64_t index) {
    region.ForEachLine([&](int64_t first, int64_t last) {
      for (int64_t i = first; i < last; ++i) {
        if (!(region.channel[i] > y[index])) continue;
        y[index] = region.channel[i];
        indices[index] = i;
      }
    });
  });
  op.Set(0, y);
  op.Set(1, indices);
}

template <typename T>
void UnpoolAs(Call& op) {
  const Array<const T> x = op.As<T>(0);
  const Array<const int64_t> indices = op.As<int64_t>(1);
  const Array<T> y = op.New<T>(op.ResultShape());
  const int64_t places = Count(ExtentOf(x.shape()));
  const int64_t pixels = Count(ExtentOf(y.shape()));
  for (int64_t i = 0; i < x.size(); ++i)
    y[(i / places * pixels) + Checked(indices[i], pixels)] = x[i];
  op.Set(y);
}

constexpr TypeFunction kTypeRules[] = {{"pool", Pool}, {"unpool", Unpool}};

constexpr Kernel kKernels[] = {
    {"pool2d pool3d", RunPool},
    {"lp_pool2d", RunLpPool},
    {"fractional_max_pool2d fractional_max_pool3d max_pool2d_with_index max_pool3d_with_index",
     RunPoolWithIndex},
    {"unpool unpool3d",
     [](Call& op) {
       IsInteger(op.Input().dtype()) ? UnpoolAs<int64_t>(op) : UnpoolAs<double>(op);
     }},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::pooling
