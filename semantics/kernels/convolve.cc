#include "semantics/kernels/convolve.h"

#include <algorithm>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/kernels/matrix.h"
#include "semantics/kernels/parallel.h"
#include "semantics/tuned/tuned.h"

namespace pir::semantics {
namespace {

// Into how many tiles the lines are cut, so that the columns of one stay in the cache.
int64_t CountTiles(const Sweeps& sweeps, int64_t rows, int threads) {
  constexpr int64_t kCachedElements = 1 << 16;
  // Eigen packs the filter anew for each tile, which must be worth that.
  constexpr int64_t kFewestPlaces = 512;
  const int64_t tiles =
      sweeps.Total(&Sweep::places) / std::max(kCachedElements / rows, kFewestPlaces);
  return tiles <= 1 ? 1 : std::min((tiles + threads - 1) / threads * threads, sweeps.lines());
}

// Whether an image is its own columns.
bool IsPointwise(const Sweeps& sweeps) {
  return std::ranges::all_of(sweeps, [](const Sweep& sweep) {
    return sweep.taps == 1 && sweep.stride == 1 && sweep.before == 0 &&
           sweep.places == sweep.extent;
  });
}

// Whether the phases below take little more room than the image.
bool HasSmallPhases(const Sweeps& sweeps) {
  return std::ranges::all_of(sweeps, [](const Sweep& sweep) {
    return sweep.stride <= 4 && (sweep.taps - 1) * sweep.dilation <= (2 * sweep.extent) + 8;
  });
}

// For groups of one channel, whose matrices would be too thin. The padded channel is dealt into
// phases, one for each remainder of a position by the stride. In these each tap reads one unbroken
// run, so the result is a weighted sum of runs, with a few spare elements after each line.
void ConvolveDepthwise(const Call& op, const Array<const float>& x,
                       const Array<const float>& filter, const Sweeps& sweeps,
                       const Array<float>& y) {
  Sweeps dealing = sweeps;
  for (Sweep& sweep : dealing) {
    sweep.places += (sweep.taps - 1) * sweep.dilation / sweep.stride;
    sweep.taps = sweep.stride;
    sweep.dilation = 1;
  }
  const int64_t phase_size = dealing.Total(&Sweep::places);
  Dims offsets;
  ForEachPosition({sweeps[0].taps, sweeps[1].taps, sweeps[2].taps}, [&](const Dims& tap) {
    int64_t phase = 0;
    int64_t start = 0;
    for (size_t i = 0; i < tap.size(); ++i) {
      const int64_t position = tap[i] * sweeps[i].dilation;
      phase = (phase * sweeps[i].stride) + (position % sweeps[i].stride);
      start = (start * dealing[i].places) + (position / sweeps[i].stride);
    }
    offsets.push_back((phase * phase_size) + start);
  });

  constexpr int64_t kLanes = 8;
  const int64_t width = sweeps[2].places;
  const int64_t pitch = dealing[2].places;
  const int64_t run = ((sweeps[1].places * pitch) + kLanes - 1) / kLanes * kLanes;
  const int64_t taps = std::ssize(offsets);
  const int64_t pixels = sweeps.Total(&Sweep::extent);
  const int64_t places = sweeps.Total(&Sweep::places);
  const int64_t filters = y.dim(1);
  const int64_t multiplier = filters / x.dim(1);
  InParallel(op.machine(), y.dim(0) * filters, 2 * places, [&](int64_t from, int64_t to) {
    const Array<float> phases =
        op.New<float>({Count({dealing.Total(&Sweep::taps), phase_size}) + pitch + kLanes});
    const Array<float> sums = op.Unfilled<float>({run});
    const Unfolding deal(dealing, 0, dealing.lines());
    const auto weighted_sum = tuned::Fastest().weighted_sum;
    float* out = y.begin() + (from * places);
    for (int64_t c = from; c < to; ++c) {
      deal.Unfold(x.begin() + (c / multiplier * pixels), phases.begin());
      for (int64_t z = 0; z < sweeps[0].places; ++z) {
        weighted_sum(phases.begin() + (z * dealing[1].places * pitch),
                     {offsets.data(), filter.begin() + (c % filters * taps), taps}, sums.begin(),
                     run);
        for (int64_t line = 0; line < sweeps[1].places; ++line)
          out = std::copy_n(sums.begin() + (line * pitch), width, out);
      }
    }
  });
}

// The transposed filter times the pixels.
template <typename T>
Array<const T> Spread(const Call& op, Matrix<const T> filter, Matrix<const T> pixels) {
  // Eigen is slow to pack a large transposed left factor, so for few pixels the two change sides.
  const bool is_swapped = pixels.columns < filter.rows;
  const Matrix<const T> left = (is_swapped ? pixels : filter).Transposed();
  const Matrix<const T> right = is_swapped ? filter : pixels;
  const Array<T> product = op.Unfilled<T>({left.rows, right.columns});
  Multiply<T>(op.machine(), left, right,
              {product.begin(), left.rows, right.columns, right.columns});
  return op.As<T>(is_swapped ? op.Transposed(product.tensor(), {1, 0}) : product.tensor());
}

}  // namespace

template <typename T>
Array<T> Convolve(const Call& op, const Array<const T>& x, const Array<const T>& filter,
                  const Sweeps& sweeps, int64_t groups, const Dims& shape) {
  if (x.size() == 0 || filter.size() == 0 || Count(shape) == 0) return op.New<T>(shape);
  const Array<T> y = op.Unfilled<T>(shape);
  const int64_t channels = filter.dim(1);
  if constexpr (std::is_same_v<T, float>) {
    if (channels == 1 && y.dim(1) <= 2 * groups && HasSmallPhases(sweeps)) {
      ConvolveDepthwise(op, x, filter, sweeps, y);
      return y;
    }
  }
  const int64_t filters = filter.dim(0) / groups;
  const int64_t taps = sweeps.Total(&Sweep::taps);
  const int64_t rows = channels * taps;
  const int64_t pixels = sweeps.Total(&Sweep::extent);
  const int64_t places = sweeps.Total(&Sweep::places);
  const int64_t tiles = CountTiles(sweeps, rows, op.machine().threads);
  const int64_t stacks = x.dim(0) * groups;
  const bool is_pointwise = IsPointwise(sweeps);
  // A stack is the channels of one group in one image.
  const auto convolve_tile = [&](int64_t tile, int64_t first_stack, int64_t last_stack) {
    const int64_t first_line = sweeps.lines() * tile / tiles;
    const int64_t last_line = sweeps.lines() * (tile + 1) / tiles;
    const int64_t start = first_line * sweeps[2].places;
    const int64_t count = (last_line - first_line) * sweeps[2].places;
    const Array<T> columns = op.New<T>({is_pointwise ? 0 : rows, count});
    const Unfolding unfolding(sweeps, first_line, is_pointwise ? first_line : last_line);
    for (int64_t stack = first_stack; stack < last_stack; ++stack) {
      const T* const in = x.begin() + (stack * channels * pixels);
      for (int64_t c = 0; c < channels && !is_pointwise; ++c)
        unfolding.Unfold(in + (c * pixels), columns.begin() + (c * taps * count));
      Multiply<T>(
          op.machine(), {filter.begin() + (stack % groups * filters * rows), filters, rows, rows},
          {is_pointwise ? in + start : columns.begin(), rows, count, is_pointwise ? pixels : count},
          {y.begin() + (stack * filters * places) + start, filters, count, places});
    }
  };
  InParallel(op.machine(), tiles * stacks, (rows + filters) * places / tiles,
             [&](int64_t from, int64_t to) {
               for (int64_t tile = from / stacks; tile * stacks < to; ++tile)
                 convolve_tile(tile, std::max<int64_t>(from - (tile * stacks), 0),
                               std::min(to - (tile * stacks), stacks));
             });
  return y;
}

template <typename T>
Array<T> ConvolveTransposed(const Call& op, const Array<const T>& x, const Array<const T>& filter,
                            const Sweeps& sweeps, int64_t groups, const Dims& shape) {
  if (x.dim(1) % groups != 0)
    throw Error(fmt::format("{} channels do not divide into {} groups", x.dim(1), groups));
  const Array<T> y = op.New<T>(shape);
  if (x.size() == 0 || filter.size() == 0 || y.size() == 0) return y;
  const int64_t channels = x.dim(1) / groups;
  const int64_t filters = filter.dim(1);
  const int64_t taps = sweeps.Total(&Sweep::taps);
  const int64_t rows = filters * taps;
  const int64_t pixels = sweeps.Total(&Sweep::extent);
  const int64_t places = sweeps.Total(&Sweep::places);
  // Neighbouring tiles add to the same pixels, so they take turns.
  const int64_t tiles = CountTiles(sweeps, rows, 1);
  for (int64_t tile = 0; tile < tiles; ++tile) {
    const int64_t first_line = sweeps.lines() * tile / tiles;
    const int64_t last_line = sweeps.lines() * (tile + 1) / tiles;
    const int64_t count = (last_line - first_line) * sweeps[2].places;
    const Unfolding unfolding(sweeps, first_line, last_line);
    for (int64_t stack = 0; stack < x.dim(0) * groups; ++stack) {
      const Array<const T> columns =
          Spread<T>(op, {filter.begin() + (stack % groups * channels * rows), channels, rows, rows},
                    {x.begin() + (stack * channels * places) + (first_line * sweeps[2].places),
                     channels, count, places});
      for (int64_t f = 0; f < filters; ++f)
        unfolding.Fold(columns.begin() + (f * taps * count),
                       y.begin() + (((stack * filters) + f) * pixels));
    }
  }
  return y;
}

template Array<float> Convolve(const Call&, const Array<const float>&, const Array<const float>&,
                               const Sweeps&, int64_t, const Dims&);
template Array<double> Convolve(const Call&, const Array<const double>&, const Array<const double>&,
                                const Sweeps&, int64_t, const Dims&);
template Array<float> ConvolveTransposed(const Call&, const Array<const float>&,
                                         const Array<const float>&, const Sweeps&, int64_t,
                                         const Dims&);
template Array<double> ConvolveTransposed(const Call&, const Array<const double>&,
                                          const Array<const double>&, const Sweeps&, int64_t,
                                          const Dims&);

}  // namespace pir::semantics
