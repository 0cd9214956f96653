// Quantisation as Paddle simulates it: the steps stay in floats, and a scale is the largest size.
#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/scalars.h"

namespace pir::semantics::quantization {
namespace {

// One scale for the whole tensor, or one for each index along `axis`.
struct Scales {
  Tensor values;
  std::optional<int64_t> axis = {};
};

void InferChannelScales(Query& op) {
  const Sizes shape = op.Shape(0, 1);
  op.Set(0, shape);
  op.Set(1, {shape[Axis(op.Int("quant_axis"), shape.size())]});
}

double StepsOfBits(int64_t bits) {
  if (bits < 1 || bits > 16) throw Error(fmt::format("it takes 1 to 16 bits, not {}", bits));
  return (1 << (bits - 1)) - 1;
}

// The highest step. In a legacy program `qmax` is only a default that translation has added.
double Steps(const Call& op) {
  if (op.Has("qmax") && op.spec().releases.contains(op.release())) return op.Real("qmax");
  return StepsOfBits(op.Int("bit_length"));
}

// `x` as [before, scale, after].
Dims ByScale(const Tensor& x, std::optional<int64_t> axis) {
  return axis ? AroundAxis(x.shape(), *axis) : Dims{1, 1, x.size()};
}

// Gives `change(scale)(element)` for each element, in the precision of `dtype`, as steps need.
template <typename Change>
Tensor Mapped(const Call& op, const Tensor& input, const Scales& scales, DataType dtype,
              const Change& change) {
  const Dims parts = ByScale(input, scales.axis);
  if (scales.axis ? scales.values.size() != parts[1] : scales.values.size() == 0) {
    throw Error(
        fmt::format("{} scales do not suit x {}", scales.values.size(), Str(input.shape())));
  }
  Tensor result;
  WithNumbers<kFloats>(dtype, [&]<typename T>(T) {
    const auto x = op.As<T>(input);
    const auto scale = op.As<T>(scales.values);
    const Array<T> out = op.Unfilled<T>(x.shape());
    for (int64_t first = 0; first < x.size(); first += parts[2]) {
      std::transform(x.begin() + first, x.begin() + first + parts[2], out.begin() + first,
                     change(scale[first / parts[2] % parts[1]]));
    }
    result = op.Cast(out.tensor(), dtype);
  });
  return result;
}

// Exact for any number of steps. Unlike std::nearbyint, it vectorises on every processor.
template <typename T>
T RoundedToEven(T x) {
  constexpr T kShift = T{1.5} / std::numeric_limits<T>::epsilon();
  return (x + kShift) - kShift;
}

// With round_type 0, halves go to the even step, and there is one more step below 0 than above.
Tensor Quantised(const Call& op, const Scales& scales) {
  const bool to_even = op.Int("round_type") == 0;
  const double steps = Steps(op);
  return Mapped(op, op.Input(), scales, op.Input().dtype(), [&]<typename T>(T scale) {
    const T most = steps;
    const T factor = most * (1 / (scale <= T{1e-30F} ? scale + T{1e-6F} : scale));
    const T high = to_even ? most : scale * factor;
    const T low = to_even ? -most - 1 : -high;
    const T tie = to_even ? -1 : 0.5;
    return [=](T x) {
      const T step = std::min(std::max(x * factor, low), high);
      const T even = RoundedToEven(step);
      const T away = step + std::copysign(T{0.5}, step);
      return std::abs(step - even) == tie ? away : even;
    };
  });
}

Tensor Dequantised(const Call& op, const Tensor& x, const Scales& scales, double steps) {
  return Mapped(op, x, scales, op.ResultDtype(), [&]<typename T>(T scale) {
    return [=, most = static_cast<T>(steps)](T step) { return step * scale / most; };
  });
}

Scales LargestSizes(const Call& op, std::optional<int64_t> axis = {}) {
  const Dims parts = ByScale(op.Input(), axis);
  const auto x = op.As<double>(0);
  const Array<double> largest = op.New<double>({parts[1]});
  for (int64_t first = 0; first < x.size(); first += parts[2]) {
    double& most = largest[first / parts[2] % parts[1]];
    for (int64_t i = first; i < first + parts[2]; ++i) most = std::max(most, std::abs(x[i]));
  }
  return {op.Cast(largest.tensor(), op.Input().dtype()), axis};
}

// Sets the result so named, if the op has it.
void SetNamed(Call& op, std::string_view name, const Tensor& value) {
  const auto results = op.spec().results;
  op.Set(std::ranges::find(results, name, &ValueSpec::name) - results.begin(), value);
}

Tensor Number(const Call& op, double value) {
  return op.Cast(op.New<double>({1}, value).tensor(), op.Input().dtype());
}

// The ways to find scales. Each also sets the results that report them.

Scales Measured(Call& op) {
  const Scales scales =
      LargestSizes(op, op.Has("quant_axis") ? std::optional(op.Int("quant_axis")) : std::nullopt);
  SetNamed(op, "out_scale", scales.values);
  return scales;
}

Scales Stored(Call& op) {
  const Tensor& scale = op.Input(op.OneOf({"in_scale", "scale"}));
  SetNamed(op, "out_scale", scale);
  return {scale, op.Has("quant_axis") && op.Int("quant_axis") >= 0
                     ? std::optional(op.Int("quant_axis"))
                     : std::nullopt};
}

Scales Averaged(Call& op) {
  if (op.Flag("is_test")) return Stored(op);
  const double rate = op.Has("moving_rate") ? op.Real("moving_rate") : 0.9;
  const double count = rate * op.Real("in_state") + 1;
  const double sum = rate * op.Real("in_accum") + op.As<double>(LargestSizes(op).values)[0];
  SetNamed(op, "out_state", Number(op, count));
  SetNamed(op, "out_accum", Number(op, sum));
  SetNamed(op, "out_scale", Number(op, sum / count));
  return {Number(op, sum / count)};
}

Scales LargestInWindow(Call& op) {
  if (op.Flag("is_test")) return Stored(op);
  if (op.Int("iter") >= op.Int("window_size"))
    throw Error("pirkit keeps no earlier scales, so it cannot train past window_size");
  const Tensor scale =
      Number(op, std::max(op.Real("in_scale"), op.As<double>(LargestSizes(op).values)[0]));
  SetNamed(op, "out_scale", scale);
  return {scale};
}

template <Scales (*kFind)(Call&)>
void Quantise(Call& op) {
  op.Set(Quantised(op, kFind(op)));
}

template <Scales (*kFind)(Call&)>
void RoundTrip(Call& op) {
  const Scales scales = kFind(op);
  op.Set(Dequantised(op, Quantised(op, scales), scales, Steps(op)));
}

void Observe(Call& op) {
  if (!op.Flag("is_test")) Averaged(op);
  op.Set(op.Input());
}

// Neither of the linear ops reads its zero point.
void QuantizeLinear(Call& op) {
  const Scales scales =
      op.Flag("is_test") || op.Int("quant_axis") < 0 ? Averaged(op) : Measured(op);
  op.Set(op.Flag("only_observer") ? op.Input() : Quantised(op, scales));
}

void DequantizeLinear(Call& op) {
  op.Set(op.Flag("only_observer") ? op.Cast(op.Input(), op.ResultDtype())
                                  : Dequantised(op, op.Input(), Stored(op), Steps(op)));
}

void DequantizeMaxAbs(Call& op) {
  op.Set(Dequantised(op, op.Input(), {op.Input("scale")}, op.Real("max_range")));
}

// One list of scales is a weight's. With a second scale, x is the product of a weight and an input.
void DequantizeChannels(Call& op) {
  const std::vector<Tensor>& scales = op.Items("scales");
  const Dims bits = op.Ints("quant_bits");
  if (scales.empty() || scales.size() > 2 || bits.size() < scales.size())
    throw Error("it takes one or two scales, each with its quant_bits");
  const bool is_product = scales.size() == 2;
  const int64_t axis =
      is_product ? std::max<int64_t>(op.Int("x_num_col_dims"), 1) : op.Int("quant_axis");
  const Tensor out = Dequantised(op, op.Input(), {scales[0], axis}, StepsOfBits(bits[0]));
  op.Set(is_product ? Dequantised(op, out, {scales[1]}, StepsOfBits(bits[1])) : out);
}

// A byte's sign is the number's, and its other bits are an index into `dict`.
void DequantizeLog(Call& op) {
  const auto x = op.As<int64_t>(0);
  const auto table = op.As<double>("dict");
  const Array<double> out = op.New<double>(x.shape());
  for (int64_t i = 0; i < x.size(); ++i) out[i] = x[i] < 0 ? -table[x[i] + 128] : table[x[i]];
  op.Set(out);
}

// A row of the table is its least and its greatest value, and then four bytes in each float.
void LookupTableDequant(Call& op) {
  const auto table = op.As<float>("w");
  const auto ids = op.As<int64_t>("ids");
  const Array<double> out = op.New<double>(op.ResultShape());
  const int64_t width = out.dim(-1);
  const int64_t padding = op.Int("padding_idx");
  for (int64_t i = 0; i < ids.size(); ++i) {
    if (padding != -1 && ids[i] == padding) continue;
    const double least = table(ids[i], 0);
    const double step = (table(ids[i], 1) - least) / 256;
    for (int64_t j = 0; j < width; ++j)
      out[i * width + j] =
          // NOLINTNEXTLINE(bugprone-integer-division): each float holds four bytes.
          least + step * reinterpret_cast<const uint8_t*>(&table(ids[i], 2 + j / 4))[j % 4];
  }
  op.Set(out);
}

// Where the GPU's kernels for 8 bits want a weight: rows are shuffled within 16, two columns take
// turns every 64 rows, and the middle two of four bytes are swapped.
int64_t TiledPlace(int64_t row, int64_t column, int64_t rows) {
  constexpr int64_t kShuffled[] = {0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15};
  return column / 2 * 2 * rows + row / 64 * 128 + column % 2 * 64 + row % 64 / 16 * 16 +
         kShuffled[row % 16];
}

// Each column gets a scale, and becomes a row of bytes.
void WeightQuantize(Call& op) {
  const auto x = op.As<float>(0);
  const int64_t rows = x.dim(0);
  const bool is_tiled = op.Text("algo") == "weight_only_int8";
  if ((is_tiled ? op.Int("arch") == 70 : op.Text("algo") != "llm.int8") ||
      (op.Has("group_size") && op.Int("group_size") != -1)) {
    throw Error("pirkit quantises only whole columns to 8 bits, and not for arch 70");
  }
  if (rows % 64 != 0 || x.dim(1) % 16 != 0)
    throw Error("its rows must divide by 64, and its columns by 16");
  const Array<float> exact = op.Copy<float>(LargestSizes(op, 1).values);
  // The steps are those of the scale as it is stored.
  const DataType dtype =
      is_tiled || op.Has(Quirk::kOtherSteps) ? op.Input().dtype() : DataType::kFloat32;
  const bool truncates = dtype == DataType::kFloat16 && op.Has(Quirk::kTruncatesHalf);
  for (float& scale : exact) scale = truncates ? TruncatedToHalf(scale / 127) : scale / 127;
  const Tensor stored = op.Cast(exact.tensor(), dtype);
  const auto scales = op.As<float>(stored);
  const Array<float> steps = op.New<float>({x.dim(1), rows});
  ForEachPosition(x.shape(), [&](const Dims& at) {
    const float step = std::clamp(std::round(x.at(at) / scales[at[1]]), -127.0F, 127.0F);
    // Tiled bytes are unsigned, with 128 for zero.
    steps[is_tiled ? TiledPlace(at[0], at[1], rows) : at[1] * rows + at[0]] =
        is_tiled ? step + 128 : step;
  });
  op.Set(0, steps);
  op.Set(1, stored);
}

constexpr TypeFunction kTypeRules[] = {{"channel_scales", InferChannelScales}};

constexpr Kernel kKernels[] = {
    {"dequantize_abs_max fake_dequantize_max_abs", DequantizeMaxAbs},
    {"dequantize_linear", DequantizeLinear},
    {"dequantize_log", DequantizeLog},
    {"fake_channel_wise_dequantize_max_abs", DequantizeChannels},
    {"fake_quantize_abs_max fake_channel_wise_quantize_abs_max", Quantise<Measured>},
    {"fake_quantize_dequantize_abs_max fake_channel_wise_quantize_dequantize_abs_max",
     RoundTrip<Measured>},
    {"fake_quantize_dequantize_moving_average_abs_max", RoundTrip<Averaged>},
    {"fake_quantize_moving_average_abs_max", Quantise<Averaged>},
    {"fake_quantize_range_abs_max", Quantise<LargestInWindow>},
    {"lookup_table_dequant", LookupTableDequant},
    {"moving_average_abs_max_scale", Observe},
    {"quantize_linear", QuantizeLinear},
    {"weight_quantize", WeightQuantize},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::quantization
