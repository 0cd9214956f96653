// Arithmetic on two operands that broadcast, or on one and a setting.
#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <type_traits>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/elementwise.h"
#include "semantics/types/constants.h"

namespace pir::semantics::arithmetic {
namespace {

void InferArithmetic(Query& op) {
  op.result().dtype = CommonType(op.Dtype(0), op.Dtype(1));
  const Sizes shape = Broadcast(op.Shape(0), op.Shape(1));
  op.Set(shape);
  if (op.arguments().empty() || shape.size() > 1) return;
  const std::optional<Elements> x = op.ElementsOf(0);
  const std::optional<Elements> y = op.ElementsOf(1);
  if (!x || !y || x->empty() || y->empty()) return;
  Elements& out = op.result().elements.emplace();
  for (size_t i = 0; i < std::max(x->size(), y->size()); ++i) {
    out.push_back(Combined(op.arguments()[0], (*x)[i % x->size()], (*y)[i % y->size()]));
  }
}

void InferScale(Query& op) {
  op.SetLike(0, 0);
  op.result().elements = op.ElementsOf(0);
  if (!op.result().elements) return;
  const double scale = op.Real("scale");
  const double bias = op.Real("bias");
  // Releases differ in how they scale an integer by a fraction.
  const bool exact =
      IsFloat(op.Dtype(0)) || (scale == std::trunc(scale) && bias == std::trunc(bias));
  const bool after = op.Flag("bias_after_scale");
  for (double& x : *op.result().elements) {
    x = !exact ? kUnknownElement : after ? x * scale + bias : (x + bias) * scale;
  }
}

template <typename Operation>
void Arithmetic(Call& op) {
  const DataType dtype = OperandDtype(op);
  if (IsComplex(dtype)) return ZipComplexes(op, Operation());
  WithNumbers<kReals>(dtype, [&]<typename T>(T /*sample*/) { Zip<T>(op, dtype, Operation()); });
}

bool IsWhole(const Call& op) { return !IsFloat(OperandDtype(op)) && !IsComplex(OperandDtype(op)); }

// Rounds toward zero. The processor would trap on the lowest integer over -1.
int64_t Quotient(int64_t x, int64_t y) {
  if (y == 0) throw Error("it divides an integer by zero");
  return y == -1 ? -x : x / y;
}

int64_t FloorQuotient(int64_t x, int64_t y) {
  const int64_t quotient = Quotient(x, y);
  return quotient * y != x && (x < 0) != (y < 0) ? quotient - 1 : quotient;
}

// It has the sign of `y`.
double Modulo(double x, double y) {
  const double rest = std::fmod(x, y);
  return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

struct Division {
  int64_t operator()(int64_t x, int64_t y) const { return Quotient(x, y); }
  template <typename T>
  T operator()(T x, T y) const {
    return x / y;
  }
};

void FloorDivide(Call& op) {
  if (IsWhole(op)) return ZipIntegers(op, FloorQuotient);
  // The rounded quotient could reach a whole number that the exact one falls short of.
  ZipReals(op, [](double x, double y) {
    if (y == 0) return x / y;
    const double rest = std::fmod(x, y);
    return std::round((x - rest) / y) - (rest != 0 && (rest < 0) != (y < 0) ? 1 : 0);
  });
}

void TruncDivide(Call& op) {
  if (IsWhole(op)) return ZipIntegers(op, Quotient);
  const bool is_double = OperandDtype(op) == DataType::kFloat64;
  ZipReals(op, [&](double x, double y) {
    return std::trunc(is_double ? x / y : static_cast<float>(x / y));
  });
}

void Remainder(Call& op) {
  if (IsWhole(op))
    return ZipIntegers(op, [](int64_t x, int64_t y) { return x - (FloorQuotient(x, y) * y); });
  if (IsFloat(OperandDtype(op))) return ZipReals(op, Modulo);
  ZipComplexes(op, [](Complex x, Complex y) {
    const Complex quotient = x / y;
    return x - (Complex(std::round(quotient.real()), std::round(quotient.imag())) * y);
  });
}

template <typename Beats>
void Extreme(Call& op) {
  const DataType dtype = OperandDtype(op);
  const bool drops_nan = op.Has(Quirk::kDropsFirstNan);
  // The operand of higher rank counts as the first.
  const int first = op.Input(0).shape().size() >= op.Input(1).shape().size() ? 0 : 1;
  WithNumbers<kReals>(dtype, [&]<typename T>(T /*sample*/) {
    const auto choose = [&](const auto& function) {
      op.Set(op.Cast(Zip<T>(op, op.As<T>(first), op.As<T>(1 - first), function).tensor(), dtype));
    };
    // A NaN in `y` wins, since no comparison with it holds.
    const auto plain = [](T x, T y) { return Beats()(x, y) ? x : y; };
    if (std::is_integral_v<T> || drops_nan) return choose(plain);
    if constexpr (!std::is_integral_v<T>)
      choose([plain](T x, T y) { return std::isnan(x) ? x : plain(x, y); });
  });
}

template <typename Beats>
void ExtremeNumber(Call& op) {
  const auto choose = [](auto x, auto y) { return Beats()(x, y) || std::isnan(y) ? x : y; };
  IsWhole(op) ? ZipIntegers(op, choose) : ZipReals(op, choose);
}

void ElementwisePow(Call& op) {
  const auto power = [](auto x, auto y) { return std::pow(x, y); };
  // Paddle raises integers as doubles, too.
  IsComplex(OperandDtype(op)) ? ZipComplexes(op, power) : ZipReals(op, power);
}

int64_t WholePower(int64_t base, int64_t exponent) {
  int64_t power = 1;
  for (; exponent > 0; exponent /= 2, base *= base) power *= exponent % 2 == 1 ? base : 1;
  return power;
}

void Pow(Call& op) {
  const DataType dtype = op.ResultDtype();
  if (IsComplex(dtype)) {
    const auto exponent = NumberOf<Complex>(op, "y");
    return MapComplexes(op, [&](Complex x) { return exponent == 0.0 ? 1 : std::pow(x, exponent); });
  }
  if (!IsFloat(dtype)) {
    const int64_t exponent = op.Int("y");
    if (exponent < 0) throw Error("it raises integers to a negative power");
    return Map<int64_t>(op, dtype, [&](int64_t x) { return WholePower(x, exponent); });
  }
  const double exponent = op.Real("y");
  if (exponent == 2) return MapFloats(op, [](auto x) { return x * x; });
  if (exponent == 3) return MapFloats(op, [](auto x) { return x * x * x; });
  MapFloats(op, [exponent]<typename T>(T x) { return std::pow(x, static_cast<T>(exponent)); });
}

void Scale(Call& op) {
  const DataType dtype = op.ResultDtype();
  WithNumbers<kAllNumbers>(dtype, [&]<typename T>(T /*sample*/) {
    const T scale = NumberOf<T>(op, "scale");
    const T bias = NumberOf<T>(op, "bias");
    if (scale == T{1} && bias == T{0}) return op.Set(op.Input());
    if (op.Flag("bias_after_scale"))
      return Map<T>(op, dtype, [=](T x) { return (x * scale) + bias; });
    Map<T>(op, dtype, [=](T x) { return (x + bias) * scale; });
  });
}

void Increment(Call& op) {
  WithNumbers<kReals>(op.ResultDtype(), [&]<typename T>(T /*sample*/) {
    Map<T>(op, op.ResultDtype(), [step = NumberOf<T>(op, "value")](T x) { return x + step; });
  });
}

void Clip(Call& op) {
  WithNumbers<kReals>(op.ResultDtype(), [&]<typename T>(T /*sample*/) {
    const T least = NumberOf<T>(op, "min");
    const T most = NumberOf<T>(op, "max");
    if (least > most) throw Error(fmt::format("min is {}, which is above max, {}", least, most));
    Map<T>(op, op.ResultDtype(), [=](T x) { return std::min(std::max(x, least), most); });
  });
}

// Paddle 2 passes over terms without elements.
void AddN(Call& op) {
  WithNumbers<kAllNumbers>(op.ResultDtype(), [&]<typename T>(T /*sample*/) {
    Array<const T> sum;
    for (const Tensor& term : op.Items()) {
      if (sum.size() == 0) {
        sum = op.As<T>(term);
      } else if (term.size() > 0) {
        RequireSameCount(term.shape(), sum.shape());
        sum = Zip<T>(op, sum, op.As<T>(term), std::plus());
      }
    }
    op.Set(sum);
  });
}

void Lerp(Call& op) {
  const Dims shape = op.ResultShape();
  const auto spread = [&](Field field) {
    return op.As<double>(op.Broadcasted(op.Input(field), shape));
  };
  const Array<const double> x = spread("x");
  const Array<const double> y = spread("y");
  const Array<const double> weight = spread("weight");
  const Array<double> out = op.Unfilled<double>(shape);
  for (int64_t i = 0; i < out.size(); ++i) out[i] = x[i] + (weight[i] * (y[i] - x[i]));
  op.Set(out);
}

void Atan2(Call& op) {
  const DataType dtype = IsFloat(OperandDtype(op)) ? OperandDtype(op) : DataType::kFloat64;
  op.Set(op.Cast(Zip<double>(op, RealsOf(op, 0), RealsOf(op, 1),
                             [](double y, double x) { return std::atan2(y, x); })
                     .tensor(),
                 dtype));
}

void CopySign(Call& op) {
  if (IsWhole(op))
    return ZipIntegers(op, [](int64_t x, int64_t y) { return (x < 0) == (y < 0) ? x : -x; });
  ZipReals(op, [](double x, double y) { return std::copysign(x, y); });
}

void Heaviside(Call& op) {
  const auto step = []<typename T>(T x, T at_zero) {
    return x == 0 ? at_zero : static_cast<T>(x > 0);
  };
  IsWhole(op) ? ZipIntegers(op, step) : ZipReals(op, step);
}

void NextAfter(Call& op) {
  const DataType dtype = OperandDtype(op);
  if (dtype != DataType::kFloat32 && dtype != DataType::kFloat64) ThrowWrongDtype(dtype);
  ZipReals(op, [&](double x, double y) -> double {
    return dtype == DataType::kFloat64
               ? std::nextafter(x, y)
               : std::nextafter(static_cast<float>(x), static_cast<float>(y));
  });
}

constexpr TypeFunction kTypeRules[] = {
    {"arithmetic", InferArithmetic},
    {"scale", InferScale},
};

constexpr Kernel kKernels[] = {
    {"add", Arithmetic<std::plus<>>},
    {"subtract", Arithmetic<std::minus<>>},
    {"multiply", Arithmetic<std::multiplies<>>},
    {"divide", Arithmetic<Division>},
    {"floor_divide", FloorDivide},
    {"trunc_divide", TruncDivide},
    {"remainder", Remainder},
    {"maximum", Extreme<std::greater<>>},
    {"minimum", Extreme<std::less<>>},
    {"fmax", ExtremeNumber<std::greater<>>},
    {"fmin", ExtremeNumber<std::less<>>},
    {"elementwise_pow", ElementwisePow},
    {"pow", Pow},
    {"scale", Scale},
    {"increment", Increment},
    {"clip", Clip},
    {"add_n add_n_with_kernel", AddN},
    {"lerp", Lerp},
    {"atan2", Atan2},
    {"copysign", CopySign},
    {"heaviside", Heaviside},
    {"nextafter", NextAfter},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::arithmetic
