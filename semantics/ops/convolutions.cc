// Convolutions: plain, transposed and deformable, and their halves `unfold` and `fold`.
#include <cmath>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/convolve.h"
#include "semantics/kernels/images.h"
#include "semantics/kernels/matrix.h"
#include "semantics/kernels/parallel.h"

namespace pir::semantics::convolutions {
namespace {

void RequireChannels(const Query& op, size_t filter, Size have, Size need) {
  if (have != need) {
    Fail("V320", fmt::format("{} has {} channels, but {} takes {}", op.Describe(0), Str(have),
                             op.Describe(filter), Str(need)));
  }
}

void Conv(Query& op) {
  const Images in = ReadImages(op);
  const size_t operand = op.Operand("filter");
  const Sizes filter = op.Shape(operand, in.extent.size() + 2, in.extent.size() + 2);
  const Size groups = PerAxis(op, "groups", 1)[0];
  RequireChannels(op, operand, in.channels, filter[1] * groups);
  if (filter[0] % groups != 0) {
    Fail("V320",
         fmt::format("{} does not divide into {} groups", op.Describe(operand), Str(groups)));
  }
  SetImages(op, {in.batch, filter[0], Slide(op, in.extent, Part(filter, 2))});
}

void ConvTranspose(Query& op) {
  const Images in = ReadImages(op);
  const size_t count = in.extent.size();
  const Sizes filter = op.Shape(1, count + 2, count + 2);
  RequireChannels(op, 1, in.channels, filter[0]);
  const Windows windows = ReadWindows(op, in.extent, Part(filter, 2));
  Sizes extra = op.Ints("output_padding");
  Sizes extent = op.Ints("output_size");
  RequireLength("output_padding", extra, {0, count});
  RequireLength("output_size", extent, {0, count});
  extra.resize(count, 0);
  for (size_t i = extent.size(); i < count; ++i) {
    const auto [span, stride, padding] = windows[i];
    extent.push_back((in.extent[i] - 1) * stride - padding + span + extra[i]);
  }
  SetImages(op, {in.batch, filter[1] * PerAxis(op, "groups", 1)[0], extent});
}

// How many places the window of `unfold` or `fold` has along height and width.
Sizes PatchPlaces(const Query& op, const Sizes& extent) {
  const Sizes kernel = PerAxis(op, "kernel_sizes", 2);
  const Sizes strides = PerAxis(op, "strides", 2);
  const Sizes dilations = PerAxis(op, "dilations", 2);
  const Sizes paddings = op.Ints("paddings");
  RequireLength("paddings", paddings, {4});
  Sizes places;
  for (const size_t i : {0, 1}) {
    // Unlike a convolution's, the paddings are top, left, bottom and right.
    const Size padded = extent[i] + paddings[i] + paddings[i + 2];
    places.push_back((padded - (kernel[i] - 1) * dilations[i] - 1) / strides[i] + 1);
  }
  return places;
}

void Unfold(Query& op) {
  const Sizes input = op.Shape(0, 4, 4);
  const Size places = Product(PatchPlaces(op, Part(input, 2)));
  op.Set({input[0], input[1] * Product(op.Ints("kernel_sizes")), places});
}

void Fold(Query& op) {
  const Sizes input = op.Shape(0, 3, 3);
  const Sizes extent = PerAxis(op, "output_sizes", 2);
  const Size places = Product(PatchPlaces(op, extent));
  const Size taps = Product(op.Ints("kernel_sizes"));
  if (input[1] % taps != 0 || input[2] != places) {
    Fail("V320", fmt::format("{} does not hold {} patches of {} elements", op.Describe(0),
                             Str(places), Str(taps)));
  }
  op.Set(Concat({input[0], input[1] / taps}, extent));
}

void Correlation(Query& op) {
  const Sizes input = op.Shape(0, 4, 4);
  const Size reach = op.Int("max_displacement");
  const Size border = (op.Int("kernel_size") - 1) / 2 + reach - op.Int("pad_size");
  const Size stride = PerAxis(op, "stride1", 1)[0];
  const Size shifts = reach / PerAxis(op, "stride2", 1)[0] * 2 + 1;
  op.Set({input[0], shifts * shifts, CeilDiv(input[2] - border * 2, stride),
          CeilDiv(input[3] - border * 2, stride)});
}

template <typename T>
void SetWithBias(Call& op, const Array<T>& images) {
  if (op.Has("bias") && images.size() > 0) {
    const Array<const T> bias = op.As<T>("bias").Reshaped({images.dim(1)});
    const int64_t size = Count(ExtentOf(images.shape()));
    for (int64_t i = 0; i < images.size(); ++i) images[i] += bias[i / size % bias.size()];
  }
  SetImages(op, images.tensor());
}

void RunConv(Call& op) {
  const Tensor x = ChannelsFirst(op, op.Input());
  const Dims shape = ChannelsFirst(op, op.ResultShape());
  const Sweeps sweeps =
      ReadSweeps(op, ExtentOf(x.shape()), ExtentOf(shape), ExtentOf(op.Input(1).shape()));
  WithNumbers<kFloats>(x.dtype(), [&]<typename T>(T) {
    SetWithBias(op, Convolve(op, op.As<T>(x), op.As<T>(1), sweeps, op.Int("groups"), shape));
  });
}

void RunConvTranspose(Call& op) {
  if (op.Text("data_format") == "NDHWC")
    throw Error("Paddle misreads NDHWC here; NHWC puts the channels last");
  const Tensor x = ChannelsFirst(op, op.Input());
  const Dims shape = ChannelsFirst(op, op.ResultShape());
  // The window slides over the result, although the padding for SAME is worked out from the input.
  Sweeps sweeps =
      ReadSweeps(op, ExtentOf(x.shape()), ExtentOf(x.shape()), ExtentOf(op.Input(1).shape()));
  for (size_t axis = 2; axis < shape.size(); ++axis)
    sweeps[axis + 3 - shape.size()].extent = shape[axis];
  WithNumbers<kFloats>(x.dtype(), [&]<typename T>(T) {
    SetWithBias(op,
                ConvolveTransposed(op, op.As<T>(x), op.As<T>(1), sweeps, op.Int("groups"), shape));
  });
}

// The value between the pixels of a channel, which is 0 all around.
template <typename T>
T Between(const T* channel, const Sweeps& sweeps, T y, T x) {
  const int64_t width = sweeps[2].extent;
  if (!(y > -1 && x > -1 && y < static_cast<T>(sweeps[1].extent) && x < static_cast<T>(width)))
    return 0;
  const auto top = static_cast<int64_t>(std::floor(y));
  const auto left = static_cast<int64_t>(std::floor(x));
  const auto pixel = [&](int64_t i, int64_t j) {
    return sweeps[1].IsInside(i) && sweeps[2].IsInside(j) ? channel[(i * width) + j] : T();
  };
  const T down = y - static_cast<T>(top);
  const T right = x - static_cast<T>(left);
  const auto along = [&](int64_t i) {
    return ((1 - right) * pixel(i, left)) + (right * pixel(i, left + 1));
  };
  return ((1 - down) * along(top)) + (down * along(top + 1));
}

// What each tap reads at each place, once `offset` has moved it and `mask` has weighed it.
template <typename T>
Array<T> DeformedColumns(const Call& op, const Sweeps& sweeps) {
  const Array<const T> x = op.As<T>(0);
  const int64_t channels = x.dim(1);
  const int64_t sets = op.Int("deformable_groups");
  if (sets < 1 || channels % sets != 0)
    throw Error(fmt::format("{} channels do not divide into {} deformable groups", channels, sets));
  const int64_t taps = sweeps.Total(&Sweep::taps);
  const int64_t places = sweeps.Total(&Sweep::places);
  const Array<const T> offsets = op.As<T>("offset").Reshaped({x.dim(0), sets, taps, 2, places});
  const Dims mask_shape = {x.dim(0), sets, taps, places};
  const Array<const T> mask =
      op.Has("mask") ? op.As<T>("mask").Reshaped(mask_shape) : op.New<T>(mask_shape, 1);
  const Array<T> columns = op.Unfilled<T>({x.dim(0), channels, taps, places});
  InParallel(op.machine(), x.dim(0) * channels * taps, places, [&](int64_t from, int64_t to) {
    for (int64_t row = from; row < to; ++row) {
      const int64_t tap = row % taps;
      const int64_t c = row / taps % channels;
      const int64_t n = row / taps / channels;
      const int64_t set = c / (channels / sets);
      const T* const channel = x.begin() + (row / taps * x.dim(2) * x.dim(3));
      for (int64_t p = 0; p < places; ++p) {
        const auto i =
            static_cast<T>(sweeps[1].Position(p / sweeps[2].places, tap / sweeps[2].taps));
        const auto j =
            static_cast<T>(sweeps[2].Position(p % sweeps[2].places, tap % sweeps[2].taps));
        columns(n, c, tap, p) =
            mask(n, set, tap, p) * Between(channel, sweeps, i + offsets(n, set, tap, 0, p),
                                           j + offsets(n, set, tap, 1, p));
      }
    }
  });
  return columns;
}

void RunDeformableConv(Call& op) {
  const Dims shape = op.ResultShape();
  const Dims filter = op.Input("filter").shape();
  const Sweeps sweeps =
      ReadSweeps(op, ExtentOf(op.Input().shape()), ExtentOf(shape), ExtentOf(filter));
  const int64_t groups = op.Int("groups");
  const int64_t inner = Count({filter[1], filter[2], filter[3]});
  WithNumbers<kFloats>(op.Input().dtype(), [&]<typename T>(T) {
    if (Count(shape) == 0) return op.Set(op.New<T>(shape));
    const Array<T> columns =
        DeformedColumns<T>(op, sweeps).Reshaped({shape[0], groups, inner, shape[2] * shape[3]});
    op.Set(MatrixProduct<T>(op, op.As<T>("filter").Reshaped({groups, filter[0] / groups, inner}),
                            columns)
               .Reshaped(shape));
  });
}

// The windows of `unfold` and `fold` on images of this shape.
Sweeps PatchSweeps(const Call& op, const Dims& images) {
  const Dims paddings = op.Ints("paddings");
  Sweeps sweeps;
  for (const size_t i : {0, 1}) {
    Sweep& sweep = sweeps[i + 1] = {
        images[i + 2],           0,          op.Ints("kernel_sizes")[i], op.Ints("strides")[i],
        op.Ints("dilations")[i], paddings[i]};
    sweep.places =
        ((sweep.extent + paddings[i + 2] - sweep.Position(0, sweep.taps - 1) - 1) / sweep.stride) +
        1;
    if (sweep.places < 1) throw Error(fmt::format("its window does not fit in {}", Str(images)));
  }
  return sweeps;
}

void RunUnfold(Call& op) {
  const Array<double> columns = op.New<double>(op.ResultShape());
  if (columns.size() == 0) return op.Set(columns);
  const Array<const double> x = op.As<double>(0);
  const Sweeps sweeps = PatchSweeps(op, x.shape());
  const Unfolding unfolding(sweeps, 0, sweeps.lines());
  const int64_t channels = x.dim(0) * x.dim(1);
  for (int64_t c = 0; c < channels; ++c)
    unfolding.Unfold(x.begin() + (x.size() / channels * c),
                     columns.begin() + (columns.size() / channels * c));
  op.Set(columns);
}

void RunFold(Call& op) {
  WithNumbers<Numbers(kFloats | kComplexes)>(op.Input().dtype(), [&]<typename T>(T) {
    const Array<const T> columns = op.As<T>(0);
    const Array<T> images = op.New<T>(op.ResultShape());
    if (columns.size() == 0) return op.Set(images);
    const Sweeps sweeps = PatchSweeps(op, images.shape());
    const int64_t channels = images.dim(0) * images.dim(1);
    RequireSameCount(columns.shape(),
                     {channels, sweeps.Total(&Sweep::taps), sweeps.Total(&Sweep::places)});
    const Unfolding unfolding(sweeps, 0, sweeps.lines());
    for (int64_t c = 0; c < channels; ++c)
      unfolding.Fold(columns.begin() + (columns.size() / channels * c),
                     images.begin() + (images.size() / channels * c));
    op.Set(images);
  });
}

constexpr TypeFunction kTypeRules[] = {
    {"conv", Conv},
    {"conv_transpose", ConvTranspose},
    {"correlation", Correlation},
    {"fold", Fold},
    {"unfold", Unfold},
};

constexpr Kernel kKernels[] = {
    {"conv2d conv3d depthwise_conv2d depthwise_conv2d_bias depthwise_conv3d_bias", RunConv},
    {"conv2d_transpose conv2d_transpose_bias conv3d_transpose depthwise_conv2d_transpose",
     RunConvTranspose},
    {"deformable_conv", RunDeformableConv},
    {"fold", RunFold},
    {"unfold", RunUnfold},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::convolutions
