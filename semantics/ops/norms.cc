// Normalisation.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/images.h"
#include "semantics/kernels/matrix.h"
#include "semantics/kernels/parallel.h"
#include "semantics/kernels/sums.h"
#include "semantics/tuned/tuned.h"

namespace pir::semantics::norms {
namespace {

// Requires that each of the operands so named that is present has `count` elements.
void RequireWeights(const Query& op, std::initializer_list<std::string_view> names, Size count) {
  for (const std::string_view name : names) {
    if (!op.Has(name)) continue;
    const size_t operand = op.Operand(name);
    if (Product(op.Shape(operand)) != count) {
      Fail("V320", fmt::format("{} must have {} elements to suit {}", op.Describe(operand),
                               Str(count), op.Describe(0)));
    }
  }
}

// The channel count of an op with a scale and a bias for each, whose result is like its input.
Size PerChannel(Query& op) {
  const Sizes shape = op.Shape(0, 2);
  const Size channels = shape[ChannelAxis(op, shape.size())];
  RequireWeights(op, {"scale", "bias", "mean", "variance"}, channels);
  op.Set(shape);
  return channels;
}

void ChannelNorm(Query& op) { PerChannel(op); }

void BatchNorm(Query& op) {
  PerChannel(op);
  op.SetLike(1, op.Operand("mean"));
  op.SetLike(2, op.Operand("variance"));
}

void GroupNorm(Query& op) {
  const Size channels = PerChannel(op);
  const Size groups = op.Int("groups");
  RequireAtLeast("groups", {groups}, 1);
  if (channels % groups != 0) {
    Fail("V320",
         fmt::format("{} channels do not divide into {} groups", Str(channels), Str(groups)));
  }
  for (const size_t i : {1, 2}) op.result(i).shape = {op.Shape(0)[0], groups};
}

void LayerNorm(Query& op) {
  const Sizes shape = op.Shape(0, 1);
  const size_t axis = Axis(op.Int("begin_norm_axis"), shape.size());
  RequireWeights(op, {"scale", "bias"}, Product(Part(shape, axis)));
  op.Set(shape);
  const Sizes rows = Part(shape, 0, axis);
  for (const size_t i : {1, 2}) {
    // Legacy programs declare the statistics flat, and Paddle 3 does not.
    ResultType& statistic = op.result(i);
    const Type declared = op.Declared(i);
    statistic.shape = declared && declared.dims().size() == 1 ? Sizes{Product(rows)} : rows;
  }
}

// With a `quant_scale`, the result has a dtype that depends on the bounds and on the device.
void FusedNorm(Query& op) {
  op.Set(op.Shape(0, 1));
  if (op.Has("residual")) op.SetLike(1, 0);
  if (op.Has("quant_scale") && !(op.Real("quant_scale") <= 0))
    op.result().dtype = DataType::kUndefined;
}

struct Moments {
  double mean = 0;
  double variance = 0;

  double InverseDeviation(double epsilon) const { return 1 / std::sqrt(variance + epsilon); }
};

template <typename T>
Moments MomentsOf(const T* x, int64_t count) {
  const double mean = SumOf(count, [&](int64_t i) { return x[i]; }) / static_cast<double>(count);
  const auto centre = static_cast<T>(mean);
  return {mean, SumOf(count, [&](int64_t i) { return (x[i] - centre) * (x[i] - centre); }) /
                    static_cast<double>(count)};
}

// Of each of `rows` equal parts of `x`.
Array<Moments> RowMoments(const Call& op, const Tensor& x, int64_t rows) {
  const Array<Moments> moments = op.New<Moments>({rows});
  WithNumbers<kFloats>(x.dtype(), [&]<typename T>(T) {
    const Array<const T> elements = op.As<T>(x);
    const int64_t count = x.size() / std::max<int64_t>(rows, 1);
    InParallel(op.machine(), rows, count, [&](int64_t from, int64_t to) {
      for (int64_t row = from; row < to; ++row)
        moments[row] = MomentsOf(elements.begin() + (row * count), count);
    });
  });
  return moments;
}

// Statistics are float32, unless they are those of float64.
void SetStatistic(Call& op, size_t index, const Dims& shape,
                  absl::FunctionRef<double(int64_t)> statistic) {
  const Array<double> values = op.Unfilled<double>(shape);
  for (int64_t i = 0; i < values.size(); ++i) values[i] = statistic(i);
  op.Set(index,
         op.Cast(values.tensor(), op.Input().dtype() == DataType::kFloat64 ? DataType::kFloat64
                                                                           : DataType::kFloat32));
}

// The operand as a list of `count` numbers, which are all `otherwise` if it is absent.
template <typename T>
Array<const T> Weights(const Call& op, Field field, int64_t count, T otherwise) {
  return op.Has(field) ? op.As<T>(field).Reshaped({count}) : op.New<T>({count}, otherwise);
}

// What to subtract from a channel of an image, and what to multiply it by then.
struct Standard {
  double mean;
  double factor;
};

void Apply(const Standard& standard, double bias, const double* x, double* out, int64_t count) {
  for (int64_t i = 0; i < count; ++i) out[i] = ((x[i] - standard.mean) * standard.factor) + bias;
}

void Apply(const Standard& standard, double bias, const float* x, float* out, int64_t count) {
  tuned::Fastest().affine(x,
                          {static_cast<float>(standard.mean), static_cast<float>(standard.factor),
                           static_cast<float>(bias)},
                          out, count);
}

// Standardises each channel of `images`, where they come first, and applies `scale` and `bias`.
// `standard_of` takes an image and a channel.
Tensor Standardised(const Call& op, const Tensor& images,
                    absl::FunctionRef<Standard(int64_t, int64_t)> standard_of) {
  if (images.size() == 0) return images;
  const Dims around = AroundAxis(images.shape(), 1);
  const int64_t channels = around[1];
  const int64_t pixels = around[2];
  const Array<const double> scales = Weights(op, "scale", channels, 1.0);
  const Array<const double> biases = Weights(op, "bias", channels, 0.0);
  Tensor result;
  WithNumbers<kFloats>(images.dtype(), [&]<typename T>(T) {
    const Array<const T> x = op.As<T>(images);
    const Array<T> y = op.Unfilled<T>(x.shape());
    InParallel(op.machine(), around[0] * channels, pixels / 2, [&](int64_t from, int64_t to) {
      for (int64_t i = from; i < to; ++i) {
        const int64_t c = i % channels;
        const auto [mean, factor] = standard_of(i / channels, c);
        Apply({mean, factor * scales[c]}, biases[c], x.begin() + (i * pixels),
              y.begin() + (i * pixels), pixels);
      }
    });
    result = y.tensor();
  });
  return result;
}

void RunAffineChannel(Call& op) {
  SetImages(op, Standardised(op, ChannelsFirst(op, op.Input()),
                             [](int64_t, int64_t) { return Standard{0, 1}; }));
}

// Normalises by the statistics of the batch, and moves the running ones towards them.
void TrainBatchNorm(Call& op, const Tensor& x) {
  const Dims around = AroundAxis(x.shape(), 1);
  const int64_t channels = around[1];
  const double epsilon = op.Real("epsilon");
  const double momentum = op.Real("momentum");
  const Array<const double> means = op.As<double>("mean");
  const Array<const double> variances = op.As<double>("variance");
  const Array<Moments> moments =
      RowMoments(op, op.Transposed(x.Reshaped(around), {1, 0, 2}), channels);
  const auto standard_of = [&](int64_t /*image*/, int64_t c) {
    return Standard{moments[c].mean, moments[c].InverseDeviation(epsilon)};
  };
  // Paddle leaves a channel of one element as it is.
  SetImages(op, x.size() == channels ? x : Standardised(op, x, standard_of));
  SetStatistic(op, 1, means.shape(),
               [&](int64_t c) { return std::lerp(moments[c].mean, means[c], momentum); });
  SetStatistic(op, 2, variances.shape(),
               [&](int64_t c) { return std::lerp(moments[c].variance, variances[c], momentum); });
  SetStatistic(op, 3, {channels}, [&](int64_t c) { return moments[c].mean; });
  SetStatistic(op, 4, {channels}, [&](int64_t c) { return moments[c].InverseDeviation(epsilon); });
}

void RunBatchNorm(Call& op) {
  const Tensor x = ChannelsFirst(op, op.Input());
  if (!op.Flag("use_global_stats") && (!op.Flag("is_test") || op.Flag("trainable_statistics")))
    return TrainBatchNorm(op, x);
  const double epsilon = op.Real("epsilon");
  const Array<const double> means = op.As<double>("mean");
  const Array<const double> variances = op.As<double>("variance");
  SetImages(op, Standardised(op, x, [&](int64_t /*image*/, int64_t c) {
              return Standard{means[c], 1 / std::sqrt(variances[c] + epsilon)};
            }));
  op.Set(1, op.Input("mean"));
  op.Set(2, op.Input("variance"));
}

// Normalises `groups` equal parts of each image, and gives their moments.
Array<Moments> NormaliseGroups(Call& op, int64_t groups) {
  const Tensor x = ChannelsFirst(op, op.Input());
  const double epsilon = op.Real("epsilon");
  const Array<Moments> moments = RowMoments(op, x, Count({x.shape()[0], groups}));
  SetImages(op, Standardised(op, x, [&](int64_t image, int64_t c) {
              const Moments& group = moments[(image * groups) + (c / (x.shape()[1] / groups))];
              return Standard{group.mean, group.InverseDeviation(epsilon)};
            }));
  return moments;
}

void RunGroupNorm(Call& op) {
  const Array<Moments> moments = NormaliseGroups(op, op.ResultShape(1)[1]);
  SetStatistic(op, 1, op.ResultShape(1), [&](int64_t i) { return moments[i].mean; });
  SetStatistic(op, 2, op.ResultShape(1), [&](int64_t i) { return moments[i].variance; });
}

void RunInstanceNorm(Call& op) {
  const Array<Moments> moments = NormaliseGroups(op, op.ResultShape()[1]);
  const double epsilon = op.Real("epsilon");
  SetStatistic(op, 1, moments.shape(), [&](int64_t i) { return moments[i].mean; });
  SetStatistic(op, 2, moments.shape(),
               [&](int64_t i) { return moments[i].InverseDeviation(epsilon); });
}

// How to normalise each row, which is all axes from `axis` on.
struct RowNorm {
  size_t axis;
  /// If not, it divides by the root of the mean square.
  bool subtracts_mean;
  Field scale = "scale";
  Field bias = "bias";
};

// Sets the first result, and gives the moments about what it has subtracted.
Array<Moments> NormaliseRows(Call& op, const Tensor& input, const RowNorm& norm) {
  const Dims& shape = input.shape();
  const Dims rows(shape.begin(), shape.begin() + static_cast<int64_t>(norm.axis));
  const int64_t columns = Count(Dims(shape.begin() + std::ssize(rows), shape.end()));
  const double epsilon = op.Real("epsilon");
  const Array<Moments> moments = RowMoments(op, input, Count(rows)).Reshaped(rows);
  if (!norm.subtracts_mean) {
    for (Moments& row : moments) row = {0, row.variance + (row.mean * row.mean)};
  }
  WithNumbers<kFloats>(input.dtype(), [&]<typename T>(T) {
    const Array<const T> x = op.As<T>(input);
    const Array<const T> scales = Weights<T>(op, norm.scale, columns, 1);
    const Array<const T> biases = Weights<T>(op, norm.bias, columns, 0);
    const Array<T> y = op.Unfilled<T>(shape);
    InParallel(op.machine(), moments.size(), columns, [&](int64_t from, int64_t to) {
      for (int64_t row = from; row < to; ++row) {
        const auto mean = static_cast<T>(moments[row].mean);
        const auto factor = static_cast<T>(moments[row].InverseDeviation(epsilon));
        const T* const in = x.begin() + (row * columns);
        T* const out = y.begin() + (row * columns);
        for (int64_t i = 0, count = columns; i < count; ++i)
          out[i] = ((in[i] - mean) * factor * scales.begin()[i]) + biases.begin()[i];
      }
    });
    op.Set(y);
  });
  return moments;
}

size_t FirstNormalisedAxis(const Call& op) {
  const size_t rank = op.Input().shape().size();
  if (op.Has("begin_norm_axis")) return AxisAmong(op.Int("begin_norm_axis"), rank);
  const int64_t axes = op.Has("normalized_shape") ? std::ssize(op.Ints("normalized_shape")) : 1;
  return AxisAmong(-std::max<int64_t>(axes, 1), rank);
}

void RunLayerNorm(Call& op) {
  const Array<Moments> moments = NormaliseRows(op, op.Input(), {FirstNormalisedAxis(op), true});
  if (op.IsUsed(1))
    SetStatistic(op, 1, op.ResultShape(1), [&](int64_t i) { return moments[i].mean; });
  if (op.IsUsed(2))
    SetStatistic(op, 2, op.ResultShape(2), [&](int64_t i) { return moments[i].variance; });
}

void RunFastLayerNorm(Call& op) { NormaliseRows(op, op.Input(), {FirstNormalisedAxis(op), true}); }

// First adds `bias` and `residual`, and gives that sum too.
void NormaliseSum(Call& op, bool subtracts_mean) {
  if (op.Real("quant_scale") > 0) throw Error("pirkit cannot quantise its result");
  if (op.Has("bias") && !op.Has("residual"))
    throw Error("pirkit adds its bias only together with a residual");
  const Array<double> sum = op.Copy<double>(op.Input());
  const auto add = [&](std::string_view name, double factor) {
    if (!op.Has(name)) return;
    const Array<const double> term = op.As<double>(name);
    if (term.size() == 0 ? sum.size() != 0 : sum.size() % term.size() != 0)
      throw Error(fmt::format("its {} does not suit the shape {}", name, Str(sum.shape())));
    for (int64_t i = 0; i < sum.size(); ++i) sum[i] += factor * term[i % term.size()];
  };
  add("residual", op.Has("residual_alpha") ? op.Real("residual_alpha") : 1);
  add("bias", 1);
  if (op.Has("residual")) op.Set(1, sum);
  if (!op.Has("norm_weight") && !op.Has("norm_bias")) return op.Set(sum);
  NormaliseRows(op, sum.tensor(),
                {FirstNormalisedAxis(op), subtracts_mean, "norm_weight", "norm_bias"});
}

void RunRmsNorm(Call& op) {
  if (op.Has("norm_weight")) return NormaliseSum(op, false);
  NormaliseRows(op, op.Input(), {FirstNormalisedAxis(op), false});
}

// Divides by a power of the sum of squares over `n` neighbouring channels.
void RunLrn(Call& op) {
  const Tensor images = ChannelsFirst(op, op.Input());
  const Array<const double> x = op.As<double>(images).Reshaped(AroundAxis(images.shape(), 1));
  const int64_t n = op.Int("n");
  if (n < 1 || n % 2 == 0) throw Error(fmt::format("n must be odd and positive, but is {}", n));
  const double alpha = op.Real("alpha");
  const double beta = op.Real("beta");
  const Array<double> divisors = op.New<double>(x.shape(), op.Real("k"));
  const Array<double> y = op.Unfilled<double>(x.shape());
  ForEachPosition(x.shape(), [&](const Dims& at) {
    const int64_t last = std::min(at[1] + (n / 2), x.dim(1) - 1);
    for (int64_t c = std::max<int64_t>(at[1] - (n / 2), 0); c <= last; ++c)
      divisors.at(at) += alpha * x(at[0], c, at[2]) * x(at[0], c, at[2]);
    y.at(at) = x.at(at) * std::pow(divisors.at(at), -beta);
  });
  SetImages(op, y.Reshaped(images.shape()).tensor());
  if (op.IsUsed(1)) SetImages(op, divisors.Reshaped(images.shape()).tensor(), 1);
}

// Divides by the largest singular value, as the power method estimates it from `u` and `v`.
void RunSpectralNorm(Call& op) {
  constexpr int64_t kMostIterations = 10000;
  const int64_t iterations = op.Int("power_iters");
  if (iterations > kMostIterations)
    throw Error(fmt::format("power_iters may be at most {}", kMostIterations));
  const Dims around = AroundAxis(op.Input().shape(), op.Int("dim"));
  const Array<const double> matrix =
      op.As<double>(op.Transposed(op.Input().Reshaped(around), {1, 0, 2}))
          .Reshaped({around[1], around[0] * around[2]});
  Array<const double> u = op.As<double>("u").Reshaped({matrix.dim(0), 1});
  Array<const double> v = op.As<double>("v").Reshaped({matrix.dim(1), 1});
  const auto dot = [&](const Array<const double>& a, const Array<const double>& b) {
    return MatrixProduct<double>(op, a, b, {.a = true})[0];
  };
  const auto unit = [&](const Array<double>& vector) {
    const double length = std::sqrt(dot(vector, vector)) + op.Real("eps");
    for (double& element : vector) element /= length;
    return vector;
  };
  for (int64_t i = 0; i < iterations; ++i) {
    v = unit(MatrixProduct<double>(op, matrix, u, {.a = true}));
    u = unit(MatrixProduct<double>(op, matrix, v));
  }
  const double sigma = dot(u, MatrixProduct<double>(op, matrix, v));
  const Array<double> y = op.Copy<double>(op.Input());
  for (double& element : y) element /= sigma;
  op.Set(y);
}

constexpr TypeFunction kTypeRules[] = {
    {"channel_norm", ChannelNorm}, {"batch_norm", BatchNorm}, {"fused_norm", FusedNorm},
    {"group_norm", GroupNorm},     {"layer_norm", LayerNorm},
};

constexpr Kernel kKernels[] = {
    {"affine_channel", RunAffineChannel},
    {"batch_norm sync_batch_norm", RunBatchNorm},
    {"fast_ln", RunFastLayerNorm},
    {"fast_rms_norm fused_rms_norm_ext fused_rms_norm_quant rms_norm", RunRmsNorm},
    {"fused_bias_residual_layernorm", [](Call& op) { NormaliseSum(op, true); }},
    {"group_norm", RunGroupNorm},
    {"instance_norm", RunInstanceNorm},
    {"layer_norm", RunLayerNorm},
    {"lrn", RunLrn},
    {"spectral_norm", RunSpectralNorm},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::norms
