#include "semantics/kernels/windows.h"

#include <algorithm>

#include <fmt/format.h>

#include "semantics/kernels/images.h"

namespace pir::semantics {
namespace {

// The first place at which `tap` reads `position` or a later one.
int64_t FirstPlaceFrom(const Sweep& sweep, int64_t tap, int64_t position) {
  const int64_t distance = position - sweep.Position(0, tap);
  return distance <= 0 ? 0 : std::min(((distance - 1) / sweep.stride) + 1, sweep.places);
}

// Calls `compute` with `stride`, as a constant if it is a common one, so that its loop vectorises.
template <typename Compute>
void WithStride(int64_t stride, const Compute& compute) {
  if (stride == 1) return compute(std::integral_constant<int64_t, 1>());
  if (stride == 2) return compute(std::integral_constant<int64_t, 2>());
  compute(stride);
}

}  // namespace

Windows ReadWindows(const Query& op, const Sizes& extent, const Sizes& kernel) {
  const size_t count = extent.size();
  const std::string_view algorithm = op.Text("padding_algorithm");
  const Sizes strides = PerAxis(op, "strides", count);
  const Sizes dilations = op.Has("dilations") ? PerAxis(op, "dilations", count) : Sizes(count, 1);
  const Sizes paddings = op.Ints("paddings");
  RequireLength("paddings", paddings, {count, 2 * count});
  Windows windows;
  for (size_t i = 0; i < count; ++i) {
    Window window = {(kernel[i] - 1) * dilations[i] + 1, strides[i], 0};
    if (algorithm == "SAME") {
      // Paddle ignores dilation here.
      window.span = kernel[i];
      window.padding =
          Max((CeilDiv(extent[i], strides[i]) - 1) * strides[i] + kernel[i] - extent[i], 0);
    } else if (algorithm != "VALID") {
      window.padding =
          paddings.size() == count ? paddings[i] * 2 : paddings[2 * i] + paddings[2 * i + 1];
    }
    windows.push_back(window);
  }
  return windows;
}

Sizes Slide(const Query& op, const Sizes& extent, const Sizes& kernel) {
  const Windows windows = ReadWindows(op, extent, kernel);
  // Pooling may give an empty result, and convolution may not.
  const int64_t fewest = op.spec().FindOperand("filter") ? 1 : 0;
  Sizes places;
  for (size_t i = 0; i < extent.size(); ++i) {
    const auto [span, stride, padding] = windows[i];
    const Size room = extent[i] + padding - span + (op.Flag("ceil_mode") ? stride - 1 : 0);
    places.push_back(room / stride + 1);
    if (places.back() < fewest && extent[i] > 0) {
      Fail("V321", fmt::format("a window of {} does not fit in {}", Str(kernel), op.Describe(0)));
    }
  }
  return places;
}

Dims ExtentOf(const Dims& shape) {
  if (shape.size() < 2) ThrowWrongRank(shape, 2);
  return {shape.begin() + 2, shape.end()};
}

Sweeps ReadSweeps(const Call& op, const Dims& extent, const Dims& places, const Dims& kernel) {
  const size_t count = extent.size();
  const std::string_view algorithm = op.Text("padding_algorithm");
  const Dims strides = op.Ints("strides");
  const Dims dilations =
      op.Has("dilations") && algorithm != "SAME" ? op.Ints("dilations") : Dims(count, 1);
  const Dims paddings = op.Ints("paddings");
  Sweeps sweeps;
  for (size_t i = 0; i < count; ++i) {
    Sweep& sweep =
        sweeps[3 - count + i] = {extent[i], places[i], kernel[i], strides[i], dilations[i]};
    if (algorithm == "SAME") {
      sweep.before = std::max<int64_t>(
                         ((extent[i] - 1) / strides[i] * strides[i]) + kernel[i] - extent[i], 0) /
                     2;
    } else if (algorithm != "VALID") {
      sweep.before = paddings[paddings.size() == count ? i : 2 * i];
    }
  }
  return sweeps;
}

Unfolding::Unfolding(const Sweeps& sweeps, int64_t first_line, int64_t last_line)
    : stride_(sweeps[2].stride) {
  const Sweep& depth = sweeps[0];
  const Sweep& height = sweeps[1];
  const Sweep& width = sweeps[2];
  int64_t in_columns = 0;
  ForEachPosition({depth.taps, height.taps, width.taps}, [&](const Dims& tap) {
    const int64_t first = FirstPlaceFrom(width, tap[2], 0);
    const int64_t last = FirstPlaceFrom(width, tap[2], width.extent);
    for (int64_t line = first_line; line < last_line; ++line, in_columns += width.places) {
      const int64_t z = depth.Position(line / height.places, tap[0]);
      const int64_t y = height.Position(line % height.places, tap[1]);
      if (first >= last || !depth.IsInside(z) || !height.IsInside(y)) continue;
      stretches_.push_back(
          {in_columns + first,
           (((z * height.extent) + y) * width.extent) + width.Position(first, tap[2]),
           last - first});
    }
  });
}

template <typename T>
void Unfolding::Unfold(const T* channel, T* columns) const {
  WithStride(stride_, [&](auto stride) {
    for (const auto [in_columns, in_channel, count] : stretches_) {
      for (int64_t i = 0; i < count; ++i)
        columns[in_columns + i] = channel[in_channel + (i * stride)];
    }
  });
}

template <typename T>
void Unfolding::Fold(const T* columns, T* channel) const {
  for (const auto [in_columns, in_channel, count] : stretches_) {
    for (int64_t i = 0; i < count; ++i)
      channel[in_channel + (i * stride_)] += columns[in_columns + i];
  }
}

template void Unfolding::Unfold(const float*, float*) const;
template void Unfolding::Unfold(const double*, double*) const;
template void Unfolding::Fold(const float*, float*) const;
template void Unfolding::Fold(const double*, double*) const;
template void Unfolding::Fold(const Complex*, Complex*) const;

}  // namespace pir::semantics
