// Lowerings of ops that read an image between its pixels: resizes and grids.
#include <algorithm>
#include <optional>

#include "transform/runtimes/lowerings.h"
#include "transform/runtimes/lowerings/layers/topics.h"
#include "transform/runtimes/profile.h"

namespace pir::transform::layers {
namespace {

// Paddle finds the places in float32 whatever the image holds.
constexpr DataType kPlaces = DataType::kFloat32;

// One spatial axis of a resize.
struct Stretch {
  Length from;
  Length to;
  std::optional<Term> scale;
};

std::optional<Term> ScaleOf(Rewriter& e, int64_t axis) {
  if (IsGiven(e, "size_tensor")) return std::nullopt;
  if (IsGiven(e, "scale_tensor")) throw Error("releases differ in the size that a scale gives");
  const std::vector<double> scales = RealsOf(e, "scale");
  if (scales.empty() || !(scales[0] > 0)) return std::nullopt;
  return Vector(e, {scales[std::min<int64_t>(axis, std::ssize(scales) - 1)]}, kPlaces);
}

Stretch StretchOf(Rewriter& e, const Term& x, int64_t axis) {
  const Length from = x.Size(axis + 2);
  const std::optional<Term> scale = ScaleOf(e, axis);
  for (const std::string_view name : {"size_tensor", "out_size"}) {
    if (!IsGiven(e, name)) continue;
    const Lengths sizes = LengthsIn(e, name);
    if (std::ssize(sizes) != x.rank() - 2) throw Error("it needs a size for each axis");
    return {from, sizes[axis], scale};
  }
  if (scale) return {from, Length((scale->Like(from) * *scale).Floor()), scale};
  const int64_t behind = x.rank() - 3 - axis;
  return {from, e.Get(behind == 0 ? "out_w" : behind == 1 ? "out_h" : "out_d").as_int(), scale};
}

// Where each pixel of the result lies in the source. A single pixel lies in the corner.
Term Sources(Rewriter& e, const Stretch& stretch, bool by_centres) {
  const Term pixel = Counting(e, stretch.to);
  const Term from = pixel.Like(stretch.from);
  const Term to = pixel.Like(stretch.to);
  if (e.Get("align_corners").as_bool()) return pixel * ((from - 1) / (to - 1).AtLeast(1));
  const Term ratio = stretch.scale ? pixel.Like(1.0) / *stretch.scale : from / to;
  if (!by_centres) return pixel * ratio;
  return ((pixel + 0.5) * (ratio * (to - 1).AtMost(1))) - 0.5;
}

// Keys's cubic, for a distance up to 1 and for one from 1 to 2.
constexpr double kSlope = -0.75;
Term NearWeight(const Term& x) { return (((x * (kSlope + 2)) - (kSlope + 3)) * x * x) + 1; }
Term FarWeight(const Term& x) { return (x - 1) * (x - 2) * (x - 2) * kSlope; }

Term ResizedAlong(Rewriter& e, const Term& x, int64_t axis, const Stretch& stretch) {
  const std::string_view method = e.Get("interp_method").as_string();
  const auto read = [&](const Term& pixel) {
    return x.Take(axis, pixel.AtLeast(0).AtMost(pixel.Like(stretch.from - 1)));
  };
  if (method == "nearest")
    return read(
        (Sources(e, stretch, false) + (e.Get("align_corners").as_bool() ? 0.5 : 0)).Floor());
  const bool is_cubic = method == "bicubic";
  Term source = Sources(e, stretch, is_cubic || e.Get("align_mode").as_int() == 0);
  if (!is_cubic) source = source.AtLeast(0);
  const Term below = source.Floor();
  const Term past = (source - below).As(x.dtype());
  const auto tap = [&](double shift, const Term& weight) {
    return read(below + shift) * weight.Along(axis, x.rank());
  };
  if (!is_cubic) return tap(0, 1 - past) + tap(1, past);
  return tap(-1, FarWeight(past + 1)) + tap(0, NearWeight(past)) + tap(1, NearWeight(1 - past)) +
         tap(2, FarWeight(2 - past));
}

// The kernels that do so came with a scale of float64.
bool MaySampleOnePixelAtCentre(const Rewriter& e, const Stretch& stretch) {
  const OpSpec* const spec = e.goal().specs.Find(e.op().name(), e.goal().profile->release);
  const AttributeSpec* const scale = spec != nullptr ? spec->FindAttribute("scale") : nullptr;
  return scale != nullptr && scale->type == AttrType::kF64s && stretch.to.Is(1);
}

Results ResizeByGathering(Rewriter& e) {
  const Term x = Images(e);
  Term y = x;
  bool keeps_sizes = true;
  for (int64_t axis = x.rank() - 1; axis >= 2; --axis) {
    const Stretch stretch = StretchOf(e, x, axis - 2);
    const bool keeps_size = stretch.to.is_known() && stretch.from.Is(stretch.to.known());
    if (!keeps_size && MaySampleOnePixelAtCentre(e, stretch)) return {};
    keeps_sizes = keeps_sizes && keeps_size;
    if (!keeps_size || stretch.scale) y = ResizedAlong(e, y, axis, stretch);
  }
  return {(keeps_sizes ? x.Apply("assign") : y).value()};
}

// Paddle declares a grid of computed size with rank 5, and so also what is sampled by it.
Results WithOwnType(Rewriter& e, const Term& result) {
  if (result.rank() != Rank(e.op().result(0))) e.op().result(0).set_type(result.value().type());
  return {result.value()};
}

Results AffineGrid(Rewriter& e) {
  const Term theta = InputOf(e, "input");
  const Lengths image = LengthsIn(e, "output_shape");
  const int64_t axes = std::ssize(image) - 2;
  if (axes < 2) return {};
  const auto column = [&](int64_t index) {
    Lengths sizes(axes + 2, 1);
    sizes.front() = 0;
    sizes.back() = axes;
    return theta.Slice(2, index, index + 1).Reshape(sizes);
  };
  Term grid = column(axes);
  for (int64_t i = 0; i < axes; ++i) {
    const Term twice = Counting(e, image[axes + 1 - i], theta.dtype()) * 2;
    const Term size = twice.Like(image[axes + 1 - i]);
    const Term place = e.Get("align_corners").as_bool() ? twice / (size - 1) : (twice + 1) / size;
    grid = grid + (column(i) * (place - 1).Along(axes - i, axes + 2));
  }
  return WithOwnType(e, grid);
}

// Where a grid's coordinates, from -1 to 1, lie along an axis of that size.
Term Located(Rewriter& e, const Term& coordinate, const Length& size) {
  const std::string_view padding = e.Get("padding_mode").as_string();
  const double margin = e.Get("align_corners").as_bool() ? 0 : 0.5;
  const Term last = coordinate.Like(size - 1);
  const Term span = last + (2 * margin);
  Term place = (coordinate + 1) * (span / 2);
  if (padding == "reflection") {
    const Term period = span.AtLeast(1) * 2;
    const Term rest = place - ((place / period).Floor() * period);
    place = rest.AtMost(period - rest);
  }
  return padding == "zeros" ? place - margin : (place - margin).AtLeast(0).AtMost(last);
}

// A pixel that each point reads, as a row of all images, and its weight.
struct Corner {
  Term row;
  Term weight;
};

Results SampleByGathering(Rewriter& e) {
  const Term x = Images(e);
  const Term grid = InputOf(e, "grid");
  const int64_t axes = x.rank() - 2;
  if (grid.rank() != x.rank()) return {};
  const bool is_nearest = e.Get("mode").as_string() == "nearest";
  const auto round = HasQuirk(e, Quirk::kNearestHalvesAway) ? RoundHalfAway : RoundHalfToEven;
  const Term points = grid.Reshape({0, -1, axes});
  std::vector<Corner> corners = {
      {Counting(e, x.Size(0)).As(DataType::kInt32).Along(0, 3), x.Like(1.0)}};
  for (int64_t axis = 0; axis < axes; ++axis) {
    const Length size = x.Size(axis + 2);
    // The grid names the last axis first.
    const Term place = Located(e, points.Slice(2, axes - 1 - axis, axes - axis), size);
    const Term below = is_nearest ? Term(e, round(e, place.value())) : place.Floor();
    std::vector<Corner> finer;
    for (int tap = 0; tap < (is_nearest ? 1 : 2); ++tap) {
      const Term pixel = below + tap;
      Term weight = pixel.Below(pixel.Like(size)) - pixel.Below(pixel.Like(0.0));
      if (!is_nearest) weight = weight * (tap == 0 ? 1 - (place - below) : place - below);
      const Term index = pixel.AtLeast(0).AtMost(pixel.Like(size - 1)).As(DataType::kInt32);
      for (const Corner& corner : corners)
        finer.push_back({(corner.row * index.Like(size)) + index, weight * corner.weight});
    }
    corners = finer;
  }
  const Term rows = x.Reshape({0, 0, -1}).Transpose({0, 2, 1}).Reshape({-1, x.Size(1)});
  std::optional<Term> sum;
  for (const Corner& corner : corners) {
    const Term part = rows.Take(0, corner.row.Reshape({-1})) * corner.weight.Reshape({-1, 1});
    sum = sum ? *sum + part : part;
  }
  Lengths sizes = grid.Sizes();
  sizes.pop_back();
  sizes.insert(sizes.begin() + 1, x.Size(1));
  return WithOwnType(e,
                     sum->Reshape({x.Size(0), -1, x.Size(1)}).Transpose({0, 2, 1}).Reshape(sizes));
}

}  // namespace

Patterns SamplingLowerings() {
  return {
      {"resize-by-gather",
       Refused("linear_interp bilinear_interp trilinear_interp bicubic_interp nearest_interp"),
       "rewritten as gather, one axis at a time", ResizeByGathering},
      {"affine-grid", Refused("affine_grid"), "rewritten as multiply and add", AffineGrid},
      {"sample-by-gather", Refused("grid_sample"), "rewritten as gather and a weighted sum",
       SampleByGathering},
  };
}

}  // namespace pir::transform::layers
