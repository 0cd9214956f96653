// Ops that read an image at places that an operand names: boxes, or a grid of points.
#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/boxes.h"
#include "semantics/kernels/offsets.h"
#include "semantics/kernels/scalars.h"

namespace pir::semantics::regions {
namespace {

void InferGridSample(Query& op) {
  const Sizes input = op.Shape(0, 4, 5);
  const Sizes grid = op.Shape(1, input.size(), input.size());
  op.Set(Concat({input[0].Or(grid[0]), input[1]}, Part(grid, 1, grid.size() - 1)));
}

void InferAffineGrid(Query& op) {
  const Sizes image = op.Ints("output_shape");
  RequireLength("output_shape", image, {4, 5});
  Sizes shape = Concat({op.Shape(0, 3, 3)[0]}, Part(image, 2));
  shape.push_back(std::ssize(image) - 2);
  op.Set(shape);
}

void InferRoi(Query& op) {
  const Size channels = op.Shape(0, 4, 4)[1];
  op.Set({op.Shape(1, 2, 2)[0], op.Has("output_channels") ? op.Int("output_channels") : channels,
          op.Int("pooled_height"), op.Int("pooled_width")});
}

// A pixel's part in a point of the result. Both count within their plane.
struct Tap {
  int64_t point;
  int64_t pixel;
  double weight;
};
using Taps = std::vector<Tap>;

// Fills the result item by item. All channels of an item share its taps, which must lie in range.
void Blend(Call& op, const Dims& images, absl::FunctionRef<void(int64_t item, Taps&)> find_taps) {
  WithNumbers<kFloats>(op.ResultDtype(), [&]<typename T>(T) {
    const auto x = op.As<T>(0);
    const Array<T> out = op.New<T>(op.ResultShape());
    if (out.size() == 0 || x.size() == 0) return op.Set(out);
    const int64_t channels = x.dim(1);
    const int64_t pixels = x.size() / x.dim(0) / channels;
    const int64_t points = out.size() / out.dim(0) / channels;
    Taps taps;
    for (int64_t item = 0; item < out.dim(0); ++item) {
      taps.clear();
      find_taps(item, taps);
      for (int64_t channel = 0; channel < channels; ++channel) {
        const T* const from = &x[(Checked(images[item], x.dim(0)) * channels + channel) * pixels];
        T* const to = &out[(item * channels + channel) * points];
        for (auto tap = taps.begin(); tap != taps.end();) {
          const int64_t point = tap->point;
          double sum = 0;
          for (; tap != taps.end() && tap->point == point; ++tap)
            sum += from[tap->pixel] * tap->weight;
          to[point] = static_cast<T>(sum);
        }
      }
    }
    op.Set(out);
  });
}

// Where a grid's coordinate, from -1 to 1, lies along an axis of the image.
struct GridAxis {
  bool aligns_corners;
  std::string_view padding;
  DataType dtype;

  double Locate(double coordinate, int64_t size) const {
    const auto last = static_cast<double>(size - 1);
    // Without aligned corners, the image reaches half a pixel past the outer centres.
    const double margin = aligns_corners ? 0 : 0.5;
    const double span = last + 2 * margin;
    double place = Narrowed(Narrowed(coordinate + 1, dtype) * span / 2, dtype);
    if (padding == "reflection") place = span > 0 ? std::abs(std::remainder(place, 2 * span)) : 0;
    return padding == "zeros" ? place - margin : std::clamp(place - margin, 0.0, last);
  }
};

void GridSample(Call& op) {
  const Dims& shape = op.Input().shape();
  const auto grid = op.As<double>("grid");
  const int64_t axes = grid.rank() - 2;
  if (grid.dim(-1) != axes || grid.dim(0) != shape[0])
    throw Error(fmt::format("the grid {} does not suit x {}", Str(grid.shape()), Str(shape)));
  const GridAxis axis = {op.Flag("align_corners"), op.Text("padding_mode"), op.ResultDtype()};
  const bool is_nearest = op.Text("mode") == "nearest";
  const bool halves_away = op.Has(Quirk::kNearestHalvesAway);
  const int64_t points = Count({grid.shape().begin() + 1, grid.shape().end() - 1});
  Dims images(grid.size() > 0 ? shape[0] : 0);
  for (size_t i = 0; i < images.size(); ++i) images[i] = i;
  Blend(op, images, [&](int64_t image, Taps& taps) {
    Taps corners;
    Taps finer;
    for (int64_t point = 0; point < points; ++point) {
      corners = {{point, 0, 1}};
      bool is_lost = false;
      for (int64_t i = 0; i < axes; ++i) {
        // The grid names the last axis first.
        const int64_t size = shape[2 + i];
        double place = axis.Locate(grid[(image * points + point + 1) * axes - 1 - i], size);
        if (is_nearest) place = halves_away ? std::round(place) : std::nearbyint(place);
        is_lost = is_lost || !std::isfinite(place);
        const int64_t low = Whole(std::floor(place));
        finer.clear();
        for (int64_t pixel = std::max<int64_t>(low, 0);
             pixel < std::min(low + (is_nearest ? 1 : 2), size); ++pixel) {
          for (const Tap& corner : corners)
            finer.push_back({point, corner.pixel * size + pixel,
                             corner.weight * (1 - std::abs(place - pixel))});
        }
        corners.swap(finer);
      }
      if (is_lost && !is_nearest) corners = {{point, 0, NAN}};
      taps.insert(taps.end(), corners.begin(), corners.end());
    }
  });
}

void AffineGrid(Call& op) {
  const auto theta = op.As<double>(0);
  const Array<double> out = op.New<double>(op.ResultShape());
  const int64_t axes = out.dim(-1);
  if (theta.dim(1) != axes || theta.dim(2) != axes + 1)
    throw Error(fmt::format("its input must hold matrices of {} by {}", axes, axes + 1));
  const bool aligns_corners = op.Flag("align_corners");
  ForEachPosition(out.shape(), [&](const Dims& at) {
    double sum = theta(at[0], at.back(), axes);
    for (int64_t i = 0; i < axes; ++i) {
      const auto size = static_cast<double>(out.dim(axes - i));
      const auto index = static_cast<double>(at[axes - i]);
      sum += theta(at[0], at.back(), i) *
             ((aligns_corners ? 2 * index / (size - 1) : (2 * index + 1) / size) - 1);
    }
    out.at(at) = sum;
  });
  op.Set(out);
}

// The image of each box.
Dims ImagesOfBoxes(const Call& op) {
  if (op.Input("boxes").shape()[1] != 4) throw Error("its boxes must have rows of 4 numbers");
  Dims images;
  int64_t image = 0;
  for (const Rows rows : RowsByImage(op, op.Input("boxes"), "boxes_num"))
    images.resize(rows.end, image++);
  return images;
}

// For each bin from `start` to `end`, the weight of each pixel in the mean of the bin's samples.
// Gives nothing if the bins have no samples.
std::optional<Taps> AlignedBins(const Call& op, double start, double end, int64_t bins,
                                int64_t size) {
  constexpr int64_t kMostSamples = 1 << 16;
  const DataType dtype = op.ResultDtype();
  const bool is_aligned = op.Flag("aligned");
  const auto place_of = [&](double edge) {
    return Narrowed(Narrowed(edge * op.Real("spatial_scale"), dtype) - (is_aligned ? 0.5 : 0),
                    dtype);
  };
  const double first = place_of(start);
  const double length = Narrowed(place_of(end) - first, dtype);
  const double bin_size = (is_aligned ? length : std::max(length, 1.0)) / bins;
  const int64_t samples = op.Int("sampling_ratio") > 0
                              ? op.Int("sampling_ratio")
                              : Whole(std::ceil(Narrowed(bin_size, dtype)));
  if (samples == 0) return std::nullopt;
  if (samples > kMostSamples)
    throw Error(fmt::format("a bin would need {} samples along one axis", samples));
  Taps taps;
  for (int64_t bin = 0; bin < bins; ++bin) {
    const auto add = [&, own = std::ssize(taps)](int64_t pixel, double weight) {
      auto tap = std::ranges::find(taps.begin() + own, taps.end(), pixel, &Tap::pixel);
      if (tap == taps.end()) tap = taps.insert(tap, {bin, pixel, 0});
      tap->weight += weight / samples;
    };
    for (int64_t i = 0; i < samples; ++i) {
      double place = first + (bin + (i + 0.5) / samples) * bin_size;
      // NOLINTNEXTLINE(readability-simplify-boolean-expr): it must catch NaN too.
      if (!(place >= -1 && place <= size)) continue;
      place = std::clamp<double>(place, 0, size - 1);
      const int64_t low = Whole(place);
      add(low, 1 - (place - low));
      if (low + 1 < size) add(low + 1, place - low);
    }
  }
  return taps;
}

void RoiAlign(Call& op) {
  const auto boxes = op.As<double>("boxes");
  const Dims& shape = op.Input().shape();
  const Dims out = op.ResultShape();
  Blend(op, ImagesOfBoxes(op), [&](int64_t item, Taps& taps) {
    const Box box = Box::At(boxes, item);
    const auto rows = AlignedBins(op, box.top, box.bottom, out[2], shape[2]);
    const auto columns = AlignedBins(op, box.left, box.right, out[3], shape[3]);
    if (!rows || !columns) {
      // The mean of no samples is NaN.
      for (int64_t point = 0; point < out[2] * out[3]; ++point) taps.push_back({point, 0, NAN});
      return;
    }
    for (const Tap& row : *rows) {
      for (const Tap& column : *columns)
        taps.push_back({row.point * out[3] + column.point, row.pixel * shape[3] + column.pixel,
                        row.weight * column.weight});
    }
    std::ranges::stable_sort(taps, {}, &Tap::point);
  });
}

// Divides an axis of a box into bins of whole pixels, which may overlap.
struct Bins {
  double start;
  double length;
  int64_t count;
  DataType dtype;

  // Its pixels among `size`, once it is moved by `shift`.
  Rows Pixels(int64_t bin, int64_t shift, int64_t size) const {
    const auto edge = [&](int64_t i) {
      return Narrowed(Narrowed(i * Narrowed(length / count, dtype), dtype) + start, dtype);
    };
    return {std::clamp<int64_t>(Whole(std::floor(edge(bin))) + shift, 0, size),
            std::clamp<int64_t>(Whole(std::ceil(edge(bin + 1))) + shift, 0, size)};
  }
};

// An empty bin gives 0, and the index -1.
void RoiPool(Call& op) {
  const auto x = op.As<double>(0);
  const auto boxes = op.As<double>("boxes");
  const Dims images = ImagesOfBoxes(op);
  const Array<double> out = op.New<double>(op.ResultShape());
  const Array<int64_t> indices = op.New<int64_t>(out.shape(), -1);
  const double scale = op.Real("spatial_scale");
  const DataType dtype = op.ResultDtype();
  ForEachPosition(out.shape(), [&](const Dims& at) {
    const auto pixels = [&](double start, double end, int axis) {
      const double first = std::round(Narrowed(start * scale, dtype));
      const double length = std::max(std::round(Narrowed(end * scale, dtype)) - first + 1, 1.0);
      return Bins{0, length, out.dim(axis), dtype}.Pixels(at[axis], Whole(first), x.dim(axis));
    };
    const Box box = Box::At(boxes, at[0]);
    const Rows rows = pixels(box.top, box.bottom, 2);
    const Rows columns = pixels(box.left, box.right, 3);
    double& most = out.at(at);
    if (rows.size() > 0 && columns.size() > 0) most = std::numeric_limits<float>::lowest();
    for (int64_t row = rows.first; row < rows.end; ++row) {
      for (int64_t column = columns.first; column < columns.end; ++column) {
        const double value = x(images[at[0]], at[1], row, column);
        if (value > most) indices.at(at) = row * x.dim(3) + column;
        most = std::max(most, value);
      }
    }
  });
  op.Set(0, out);
  op.Set(1, op.Cast(indices.tensor(), DataType::kInt64));
}

// Each bin takes the mean of a channel of its own.
void PsroiPool(Call& op) {
  const auto x = op.As<double>(0);
  const auto boxes = op.As<double>("boxes");
  const Dims images = ImagesOfBoxes(op);
  const Array<double> out = op.New<double>(op.ResultShape());
  if (x.dim(1) != AsRows(out).dim(1))
    throw Error("x must have a channel for each bin of each output channel");
  const double scale = op.Real("spatial_scale");
  const DataType dtype = op.ResultDtype();
  ForEachPosition(out.shape(), [&](const Dims& at) {
    const auto pixels = [&](double start, double end, int axis) {
      const double first = Narrowed(std::round(start) * scale, dtype);
      const double length =
          Narrowed(std::max(Narrowed((std::round(end) + 1) * scale, dtype) - first, 0.1), dtype);
      return Bins{first, length, out.dim(axis), dtype}.Pixels(at[axis], 0, x.dim(axis));
    };
    const Box box = Box::At(boxes, at[0]);
    const Rows rows = pixels(box.top, box.bottom, 2);
    const Rows columns = pixels(box.left, box.right, 3);
    const int64_t channel = (at[1] * out.dim(2) + at[2]) * out.dim(3) + at[3];
    for (int64_t row = rows.first; row < rows.end; ++row) {
      for (int64_t column = columns.first; column < columns.end; ++column)
        out.at(at) += x(images[at[0]], channel, row, column) / (rows.size() * columns.size());
    }
  });
  op.Set(out);
}

constexpr TypeFunction kTypeRules[] = {
    {"affine_grid", InferAffineGrid}, {"grid_sample", InferGridSample}, {"roi", InferRoi}};

constexpr Kernel kKernels[] = {
    {"affine_grid", AffineGrid}, {"grid_sample", GridSample}, {"psroi_pool", PsroiPool},
    {"roi_align", RoiAlign},     {"roi_pool", RoiPool},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::regions
