// Resizing images. Each method works along one axis at a time.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>
#include <pirkit/ir/spec_table.h>

#include "semantics/family.h"
#include "semantics/kernels/images.h"
#include "semantics/kernels/parallel.h"

namespace pir::semantics::resizing {
namespace {

// Kernels multiply in float or in double, by release. The size is known where both agree.
Size Scaled(Size size, double scale) {
  if (!size.known()) return {};
  const double product = static_cast<double>(size.value()) * scale;
  if (!(std::abs(product) < 0x1p24)) return {};
  const Size exact = Size::OfReal(product);
  return exact == Size::OfReal(static_cast<float>(product)) ? exact : Size();
}

Sizes Resized(const Query& op, const Sizes& extent) {
  const size_t count = extent.size();
  for (const std::string_view name : {"size_tensor", "out_size"}) {
    if (op.Has(name)) return PerAxis(op, name, count);
  }
  const Elements scales = op.Reals(op.OneOf({"scale_tensor", "scale"}));
  Sizes sizes;
  if (scales.empty() || scales[0] <= 0) {
    sizes = {op.Int("out_d"), op.Int("out_h"), op.Int("out_w")};
    sizes = Part(sizes, sizes.size() - std::min(count, sizes.size()));
    RequireAtLeast("the output size", sizes, 1);
    return sizes;
  }
  for (size_t i = 0; i < count; ++i) {
    sizes.push_back(Scaled(extent[i], scales[std::min(i, scales.size() - 1)]));
  }
  return sizes;
}

void Interpolate(Query& op) {
  const Images in = ReadImages(op);
  SetImages(op, {in.batch, in.channels, Sizes(in.extent.size())});
  SetImages(op, {in.batch, in.channels, Resized(op, in.extent)});
}

size_t SpatialAxes(const Call& op) {
  const size_t rank = op.Input().shape().size();
  if (rank < 3 || rank > 5) throw Error(fmt::format("it cannot resize a tensor of rank {}", rank));
  return rank - 2;
}

// One spatial axis.
struct Resize {
  int64_t from;
  int64_t to;
  /// 0 if the op has none.
  double scale;
};

// Whether the op means what it does in a release that stores `scale` as float64. Those have other
// kernels, which multiply sizes in double too.
bool HasDoubleScale(const Call& op) {
  const OpSpec* const meant = SpecTable::Builtin().Find(op.spec().name, op.release());
  const AttributeSpec* const scale = meant != nullptr ? meant->FindAttribute("scale") : nullptr;
  return scale == nullptr || scale->type == AttrType::kF64s;
}

std::vector<Resize> ReadResizes(const Call& op, const Dims& shape) {
  const size_t count = SpatialAxes(op);
  std::vector<double> scales =
      op.Has("size_tensor") ? std::vector<double>() : op.Reals(op.OneOf({"scale_tensor", "scale"}));
  if (scales.empty() || !(scales[0] > 0)) scales = {0};
  scales.resize(count, scales.back());
  std::vector<Resize> resizes;
  for (size_t i = 0; i < count; ++i) {
    Resize resize{shape[i + 2], 0, scales[i]};
    if (op.Has("size_tensor") || op.Has("out_size")) {
      resize.to = op.As<int64_t>(
          op.Setting(op.OneOf({"size_tensor", "out_size"})))[static_cast<int64_t>(i)];
    } else if (resize.scale > 0) {
      const double size = static_cast<double>(resize.from) * resize.scale;
      if (!(size < 0x1p40)) throw Error(fmt::format("a scale of {} is too large", resize.scale));
      resize.to = static_cast<int64_t>(HasDoubleScale(op) ? size : static_cast<float>(size));
    } else {
      resize.to = op.Int(std::array{"out_d", "out_h", "out_w"}[3 - count + i]);
    }
    if (resize.to < 1 || resize.from < 1)
      throw Error(fmt::format("a size of {} cannot become {}", resize.from, resize.to));
    resizes.push_back(resize);
  }
  return resizes;
}

// For each pixel of the result, the pixels that it is mixed from, and their weights.
struct Mixture {
  Array<int64_t> sources;
  Array<double> weights;

  Mixture(const Memory& memory, const Resize& resize, int64_t taps)
      : sources(memory.New<int64_t>({resize.to, taps})),
        weights(memory.New<double>({resize.to, taps})),
        last_(resize.from - 1) {}

  // Beyond the edge lies the edge's own pixel.
  void Set(int64_t pixel, int64_t tap, double source, double weight) const {
    sources(pixel, tap) =
        source > 0 ? static_cast<int64_t>(std::min(source, static_cast<double>(last_))) : 0;
    weights(pixel, tap) = weight;
  }

 private:
  int64_t last_;
};

// How far the source moves for each pixel of the result. Most kernels take 0 for a single pixel,
// and so sample it in the corner.
float Ratio(const Call& op, const Resize& resize, bool centres_single_pixel = false) {
  const bool aligns = op.Flag("align_corners");
  if (resize.to == 1 && (aligns || !centres_single_pixel)) return 0;
  if (aligns) return static_cast<float>(resize.from - 1) / static_cast<float>(resize.to - 1);
  return resize.scale > 0 ? static_cast<float>(1 / resize.scale)
                          : static_cast<float>(resize.from) / static_cast<float>(resize.to);
}

// Rounding decides whether a weight is exactly 0, and so whether an infinity turns into NaN.
double SourceOf(const Call& op, int64_t pixel, float ratio, bool by_centres) {
  if (!by_centres) return ratio * static_cast<float>(pixel);
  const double source = (ratio * (static_cast<double>(pixel) + 0.5)) - 0.5;
  return op.Input().dtype() == DataType::kFloat64 ? source : static_cast<float>(source);
}

Mixture Nearest(const Call& op, const Resize& resize) {
  const Mixture mixture(op, resize, 1);
  const float ratio = Ratio(op, resize);
  const double rounding = op.Flag("align_corners") ? 0.5 : 0;
  for (int64_t i = 0; i < resize.to; ++i)
    mixture.Set(i, 0, SourceOf(op, i, ratio, false) + rounding, 1);
  return mixture;
}

Mixture Linear(const Call& op, const Resize& resize) {
  const Mixture mixture(op, resize, 2);
  const float ratio =
      Ratio(op, resize, op.Text("interp_method") != "bilinear" && HasDoubleScale(op));
  const bool by_centres = !op.Flag("align_corners") && op.Int("align_mode") == 0;
  for (int64_t i = 0; i < resize.to; ++i) {
    const double source = std::max(SourceOf(op, i, ratio, by_centres), 0.0);
    const double below = std::floor(source);
    mixture.Set(i, 0, below, 1 - (source - below));
    mixture.Set(i, 1, below + 1, source - below);
  }
  return mixture;
}

// Keys's cubic, which has the slope `a` at a distance of 1.
double CubicWeight(double distance, double a) {
  const double x = std::abs(distance);
  if (x < 1) return ((((a + 2) * x) - (a + 3)) * x * x) + 1;
  return x < 2 ? a * (x - 1) * (x - 2) * (x - 2) : 0;
}

Mixture Cubic(const Call& op, const Resize& resize) {
  const Mixture mixture(op, resize, 4);
  const float ratio = Ratio(op, resize);
  const bool by_centres = !op.Flag("align_corners");
  for (int64_t i = 0; i < resize.to; ++i) {
    const double source = SourceOf(op, i, ratio, by_centres);
    for (int tap = 0; tap < 4; ++tap) {
      const double pixel = std::floor(source) - 1 + tap;
      mixture.Set(i, tap, pixel, CubicWeight(pixel - source, -0.75));
    }
  }
  return mixture;
}

// The filter widens as the image shrinks, and its weights within the image are made to sum to 1.
Mixture Antialiased(const Call& op, const Resize& resize) {
  const bool is_cubic = op.Text("interp_method") == "bicubic";
  const auto extent = static_cast<double>(resize.from);
  const double ratio = Ratio(op, resize, true);
  const double width = std::max(ratio, 1.0);
  const double reach = (is_cubic ? 2 : 1) * width;
  const auto taps = static_cast<int64_t>(std::min((2 * reach) + 1, extent));
  const Mixture mixture(op, resize, taps);
  for (int64_t i = 0; i < resize.to; ++i) {
    const double centre = ratio * (static_cast<double>(i) + 0.5);
    const double first = std::max(std::floor(centre - reach + 0.5), 0.0);
    double total = 0;
    for (int64_t tap = 0; tap < taps; ++tap) {
      const double pixel = first + static_cast<double>(tap);
      const double distance = (pixel + 0.5 - centre) / width;
      const double weight =
          is_cubic ? CubicWeight(distance, -0.5) : std::max(1 - std::abs(distance), 0.0);
      mixture.Set(i, tap, pixel, pixel < extent ? weight : 0);
      total += mixture.weights(i, tap);
    }
    for (int64_t tap = 0; tap < taps && total != 0; ++tap) mixture.weights(i, tap) /= total;
  }
  return mixture;
}

using Method = Mixture (*)(const Call&, const Resize&);

Method MethodOf(const Call& op) {
  const size_t axes = SpatialAxes(op);
  const std::string_view name = op.Text("interp_method");
  if (name == "nearest") return Nearest;
  if (name == "bicubic" && axes == 2) return Cubic;
  if (name == std::array{"linear", "bilinear", "trilinear"}[axes - 1]) return Linear;
  throw Error(fmt::format("the method '{}' does not resize {} axes", name, axes));
}

template <typename T>
Array<T> MixAlong(const Call& op, const Array<const T>& x, int64_t axis, const Mixture& mixture) {
  const Dims around = AroundAxis(x.shape(), axis);
  const int64_t inner = around[2];
  const int64_t pixels = mixture.sources.dim(0);
  const int64_t taps = mixture.sources.dim(1);
  const Array<const T> all_weights = op.As<T>(mixture.weights.tensor());
  Dims shape = x.shape();
  shape[axis] = pixels;
  const Array<T> y = op.Unfilled<T>(shape);
  InParallel(op.machine(), around[0], pixels * inner * taps, [&](int64_t from, int64_t to) {
    const int64_t* const sources = mixture.sources.begin();
    const T* const weights = all_weights.begin();
    for (int64_t outer = from; outer < to; ++outer) {
      const T* const in = x.begin() + (outer * around[1] * inner);
      T* out = y.begin() + (outer * pixels * inner);
      for (int64_t first = 0; first < pixels * taps; first += taps, out += inner) {
        if (inner == 1) {
          T sum = weights[first] * in[sources[first]];
          for (int64_t t = first + 1; t < first + taps; ++t) sum += weights[t] * in[sources[t]];
          *out = sum;
          continue;
        }
        for (int64_t t = first; t < first + taps; ++t) {
          const T* const line = in + (sources[t] * inner);
          const T weight = weights[t];
          for (int64_t i = 0; i < inner; ++i)
            out[i] = t == first ? weight * line[i] : out[i] + (weight * line[i]);
        }
      }
    }
  });
  return y;
}

template <typename T>
Tensor Mixed(const Call& op, const Tensor& images, const std::vector<Resize>& resizes,
             Method method) {
  Array<const T> x = op.As<T>(images);
  // The width goes first, while the image is small, because no vector instruction helps with it.
  for (int64_t i = std::ssize(resizes) - 1; i >= 0; --i)
    x = MixAlong(op, x, i + 2, method(op, resizes[i]));
  return x.tensor();
}

void ResizeWith(Call& op, Method method) {
  const Tensor x = ChannelsFirst(op, op.Input());
  const std::vector<Resize> resizes = ReadResizes(op, x.shape());
  if (std::ranges::all_of(resizes, [](const Resize& resize) { return resize.from == resize.to; }))
    return op.Set(op.Input());
  if (method == Nearest && IsInteger(x.dtype()))
    return SetImages(op, Mixed<int64_t>(op, x, resizes, method));
  SetImages(
      op, (x.dtype() == DataType::kFloat64 ? Mixed<double> : Mixed<float>)(op, x, resizes, method));
}

constexpr TypeFunction kTypeRules[] = {{"interpolate", Interpolate}};

constexpr Kernel kKernels[] = {
    {"bicubic_interp bilinear_interp linear_interp nearest_interp trilinear_interp",
     [](Call& op) { ResizeWith(op, MethodOf(op)); }},
    {"interp_antialias", [](Call& op) { ResizeWith(op, Antialiased); }},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::resizing
