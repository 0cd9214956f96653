// Activation functions, and the curves that they are made of.
#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <limits>
#include <numbers>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/elementwise.h"
#include "semantics/kernels/reducing.h"
#include "semantics/kernels/softmax.h"
#include "semantics/kernels/special.h"

namespace pir::semantics::activations {
namespace {

void InferMaxout(Query& op) {
  Sizes shape = op.Shape(0, 4, 4);
  const Size groups = op.Int("groups");
  RequireAtLeast("groups", {groups}, 1);
  Size& channels = shape[Axis(op.Int("axis"), shape.size())];
  if (channels % groups != 0)
    Fail("V320",
         fmt::format("{} channels do not divide into groups of {}", Str(channels), Str(groups)));
  channels = channels / groups;
  op.Set(shape);
}

// Without a second operand, the halves of the last axis stand for the two.
void InferGated(Query& op) {
  if (op.TypeOf(1)) return op.Set(op.Shape(0));
  Sizes shape = op.Shape(0, 1);
  if (shape.back() % 2 != 0)
    Fail("V325", fmt::format("the last axis of {} has no halves", op.Describe(0)));
  shape.back() = shape.back() / 2;
  op.Set(shape);
}

// Gives `after(x, curve(before(x)))`, in three loops that each vectorise.
template <typename Before, typename After>
void Through(Call& op, const Before& before, Curve curve, const After& after) {
  const DataType dtype = FloatDtype(op.Input().dtype());
  WithNumbers<kFloats>(dtype, [&]<typename T>(T /*sample*/) {
    MapStretches<T>(op, dtype, [&](Stretch<T> part) {
      for (int64_t i = 0; i < part.size; ++i) part.out[i] = before(part.x[i]);
      ApplyCurve(curve, std::span(part.out, part.size));
      for (int64_t i = 0; i < part.size; ++i) part.out[i] = after(part.x[i], part.out[i]);
    });
  });
}

template <Curve kCurve>
void Plain(Call& op) {
  if (kCurve != Curve::kErf && IsComplex(op.Input().dtype()))
    return MapComplexes(
        op, [](Complex x) { return kCurve == Curve::kExp ? std::exp(x) : std::tanh(x); });
  Through(op, std::identity(), kCurve, [](auto /*x*/, auto y) { return y; });
}

void Sigmoid(Call& op) {
  if (IsComplex(op.Input().dtype()))
    return MapComplexes(op, [](Complex x) { return 1.0 / (1.0 + std::exp(-x)); });
  Through(op, std::negate(), Curve::kExp, [](auto /*x*/, auto power) { return 1 / (1 + power); });
}

constexpr auto kSilu = [](auto x) { return x / (1.0 + std::exp(-x)); };

void Silu(Call& op) {
  if (IsComplex(op.Input().dtype())) return MapComplexes(op, kSilu);
  Through(op, std::negate(), Curve::kExp, [](auto x, auto power) { return x / (1 + power); });
}

void Gelu(Call& op) {
  const auto gate = [](auto x, auto y) { return x / 2 * (1 + y); };
  if (!op.Flag("approximate"))
    return Through(
        op, []<typename T>(T x) { return x * static_cast<T>(1 / std::numbers::sqrt2); },
        Curve::kErf, gate);
  const auto cubic = []<typename T>(T x) {
    return static_cast<T>(std::numbers::sqrt2 * std::numbers::inv_sqrtpi) *
           (x + (static_cast<T>(0.044715) * x * x * x));
  };
  Through(op, cubic, Curve::kTanh, gate);
}

// x tanh(softplus(x)), in terms of exp(x). Past 20, the tanh is 1.
void Mish(Call& op) {
  const double threshold = op.Real("lambda");
  Through(
      op, []<typename T>(T x) { return std::min<T>(x, 20); }, Curve::kExp,
      [threshold](auto x, auto power) {
        const auto square = power * (power + 2);
        return x * (x > threshold ? std::tanh(x) : square / (square + 2));
      });
}

// NaN stays.
template <typename T>
T Clamped(T x, double least, double most) {
  return std::min(std::max(x, static_cast<T>(least)), static_cast<T>(most));
}

void HardSwish(Call& op) {
  if (!IsComplex(op.Input().dtype()))
    return MapFloats(op, [](auto x) { return Clamped(x + 3, 0, 6) * x / 6; });
  MapComplexes(op, [](Complex x) {
    return (x.real() < -3 ? 0 : x.real() > 3 ? 6 : x + 3.0) * x / 6.0;
  });
}

void HardSigmoid(Call& op) {
  MapFloats(op, [slope = op.Real("slope"), offset = op.Real("offset")]<typename T>(T x) {
    return Clamped((x * static_cast<T>(slope)) + static_cast<T>(offset), 0, 1);
  });
}

void HardTanh(Call& op) {
  MapFloats(op, [least = op.Real("t_min"), most = op.Real("t_max")](auto x) {
    return Clamped(x, least, most);
  });
}

constexpr auto kLeaky = [](auto x, auto slope) { return x > 0 ? x : x * slope; };

void LeakyRelu(Call& op) {
  MapFloats(op, [slope = op.Real("negative_slope")]<typename T>(T x) {
    return kLeaky(x, static_cast<T>(slope));
  });
}

void Prelu(Call& op) {
  const Dims& shape = op.Input().shape();
  Dims slopes(shape.size(), 1);
  if (op.Text("mode") != "all" && shape.empty()) ThrowWrongRank(shape, 2);
  if (op.Text("mode") == "element") std::copy(shape.begin() + 1, shape.end(), slopes.begin() + 1);
  if (op.Text("mode") == "channel") {
    const size_t axis = AxisAmong(op.Text("data_format") == "NCHW" ? 1 : -1, shape.size());
    slopes[axis] = shape[axis];
  }
  WithNumbers<kFloats>(op.ResultDtype(), [&]<typename T>(T /*sample*/) {
    op.Set(Zip<T>(op, op.As<T>("x"), op.As<T>("alpha").Reshaped(slopes), kLeaky));
  });
}

void Elu(Call& op) {
  MapReals(op, [alpha = op.Real("alpha")](double x) { return x > 0 ? x : alpha * std::expm1(x); });
}

void Celu(Call& op) {
  MapReals(op, [alpha = op.Real("alpha")](double x) {
    return x < 0 ? alpha * std::expm1(x / alpha) : x;
  });
}

void Selu(Call& op) {
  MapReals(op, [scale = op.Real("scale"), alpha = op.Real("alpha")](double x) {
    return scale * (x > 0 ? x : alpha * std::expm1(x));
  });
}

void HardShrink(Call& op) {
  const double threshold = op.Real("threshold");
  const bool drops_threshold = op.Has(Quirk::kZeroAtThreshold);
  MapReals(op, [&](double x) {
    return std::abs(x) < threshold || (drops_threshold && std::abs(x) == threshold) ? 0 : x;
  });
}

// Paddle chooses by multiplying with a mask, which makes NaN of an infinity that is not chosen.
double Masked(bool is_chosen, double x) { return is_chosen ? x : 0 * x; }

void SoftShrink(Call& op) {
  MapReals(op, [threshold = op.Real("threshold")](double x) {
    return Masked(x > threshold, x - threshold) + Masked(x < -threshold, x + threshold);
  });
}

void ThresholdedRelu(Call& op) {
  const double value = op.Has("value") ? op.Real("value") : 0;
  MapReals(op, [value, threshold = op.Real("threshold")](double x) {
    return Masked(x > threshold, x) + Masked(x <= threshold, value);
  });
}

void Softplus(Call& op) {
  const double beta = op.Real("beta");
  const double threshold = op.Real("threshold");
  if (IsComplex(op.Input().dtype()))
    return MapComplexes(op, [&](Complex x) {
      return beta * x.real() > threshold ? x : std::log(1.0 + std::exp(beta * x)) / beta;
    });
  MapReals(op, [&](double x) {
    return beta * x > threshold ? x : std::log1p(std::exp(beta * x)) / beta;
  });
}

void SoftRelu(Call& op) {
  MapReals(op, [threshold = op.Real("threshold")](double x) {
    return std::log1p(std::exp(Clamped(x, -threshold, threshold)));
  });
}

void LogSigmoid(Call& op) {
  if (IsComplex(op.Input().dtype()))
    return MapComplexes(op, [](Complex x) { return -std::log(1.0 + std::exp(-x)); });
  MapReals(op, [](double x) {
    const double shift = std::max(-x, 0.0);
    return -shift - std::log(std::exp(-shift) + std::exp(-x - shift));
  });
}

void ScaledTanh(Call& op) {
  MapNumbers(op, [inner = op.Real("scale_a"), outer = op.Real("scale_b")](auto x) {
    return outer * std::tanh(inner * x);
  });
}

template <bool kGivesLogarithm>
void SoftmaxOp(Call& op) {
  WithNumbers<kFloats>(op.ResultDtype(), [&]<typename T>(T /*sample*/) {
    op.Set(Softmax(op, op.As<T>(0), op.Int("axis"), kGivesLogarithm));
  });
}

void Maxout(Call& op) {
  const Dims around = AroundAxis(op.ResultShape(), op.Int("axis"));
  const Array<const double> x =
      RealsOf(op).Reshaped({around[0] * around[1], op.Int("groups"), around[2]});
  const auto larger = [](double a, double b) { return a > b ? a : b; };
  op.Set(Fold(op, x, {x.dim(0), 1, x.dim(2)}, -std::numeric_limits<double>::infinity(), larger)
             .Reshaped(op.ResultShape()));
}

void Swiglu(Call& op) {
  const Dims shape = op.ResultShape();
  const Tensor& x = op.Input("x");
  const auto half = [&](int64_t which) {
    return op.Strided(x, shape, StridesOf(x.shape()), which * shape.back());
  };
  const Array<const double> gate = op.As<double>(op.Has("y") ? x : half(0));
  const Array<const double> value = op.As<double>(op.Has("y") ? op.Input("y") : half(1));
  op.Set(Zip<double>(op, gate, value, [](double a, double b) { return kSilu(a) * b; }));
}

constexpr TypeFunction kTypeRules[] = {
    {"maxout", InferMaxout},
    {"gated", InferGated},
};

constexpr Kernel kKernels[] = {
    {"exp", Plain<Curve::kExp>},
    {"tanh", Plain<Curve::kTanh>},
    {"erf", Plain<Curve::kErf>},
    {"sigmoid", Sigmoid},
    {"silu swish", Silu},
    {"gelu", Gelu},
    {"mish", Mish},
    // As in Paddle, relu makes 0 of NaN.
    {"relu", [](Call& op) { MapFloats(op, [](auto x) { return x > 0 ? x : 0; }); }},
    {"relu6", [](Call& op) { MapFloats(op, [](auto x) { return Clamped(x, 0, 6); }); }},
    {"hardswish", HardSwish},
    {"hardsigmoid", HardSigmoid},
    {"hardtanh", HardTanh},
    {"leaky_relu", LeakyRelu},
    {"prelu", Prelu},
    {"elu", Elu},
    {"celu", Celu},
    {"selu", Selu},
    {"hardshrink", HardShrink},
    {"softshrink", SoftShrink},
    {"tanh_shrink", [](Call& op) { MapReals(op, [](double x) { return x - std::tanh(x); }); }},
    {"thresholded_relu", ThresholdedRelu},
    {"softplus", Softplus},
    {"soft_relu", SoftRelu},
    {"softsign", [](Call& op) { MapNumbers(op, [](auto x) { return x / (1 + std::abs(x)); }); }},
    {"logsigmoid", LogSigmoid},
    {"stanh", ScaledTanh},
    {"softmax", SoftmaxOp<false>},
    {"log_softmax", SoftmaxOp<true>},
    {"maxout", Maxout},
    {"swiglu", Swiglu},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::activations
