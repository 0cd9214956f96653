// Mathematical functions of one number. Most make float32 of integers.
#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/system/gamma.h"
#include "semantics/family.h"
#include "semantics/kernels/elementwise.h"
#include "semantics/kernels/special.h"

namespace pir::semantics::functions {
namespace {

void Rounding(Query& op) {
  op.SetLike(0, 0);
  op.result().elements = op.ElementsOf(0);
  if (!op.result().elements) return;
  const bool up = !op.arguments().empty() && op.arguments()[0] == "up";
  for (double& x : *op.result().elements) x = up ? std::ceil(x) : std::floor(x);
}

// Integers are whole already.
void MakeWhole(Call& op, absl::FunctionRef<double(double)> round) {
  const DataType dtype = op.Input().dtype();
  if (IsFloat(dtype)) return MapReals(op, round);
  if (!IsComplex(dtype)) return op.Set(op.Input());
  MapComplexes(op, [&](Complex x) { return Complex(round(x.real()), round(x.imag())); });
}

void Round(Call& op) {
  const bool halves_away = op.Has(Quirk::kHalvesAway);
  const double decimals = op.Has("decimals") ? op.Real("decimals") : 0;
  const double factor = std::pow(10, std::abs(decimals));
  const DataType dtype = op.Input().dtype();
  const bool is_double = dtype == DataType::kFloat64 || dtype == DataType::kComplex128;
  MakeWhole(op, [&](double x) {
    double shifted = decimals < 0 ? x / factor : x * factor;
    // Whether it is a half depends on the precision.
    if (!is_double) shifted = static_cast<float>(shifted);
    const double whole = halves_away ? std::round(shifted) : std::nearbyint(shifted);
    return decimals < 0 ? whole * factor : whole / factor;
  });
}

// For functions that keep integers as such.
template <typename Function>
void MapAlike(Call& op, const Function& function) {
  WithNumbers<kReals>(op.ResultDtype(),
                      [&]<typename T>(T /*sample*/) { Map<T>(op, op.ResultDtype(), function); });
}

bool IsOfComplexes(const Call& op) { return IsComplex(op.Input().dtype()); }

void Abs(Call& op) {
  if (IsOfComplexes(op)) return MapComplexes(op, [](Complex x) { return Complex(std::abs(x)); });
  MapAlike(op, [](auto x) { return x <= 0 ? 0 - x : x; });
}

void Sign(Call& op) {
  if (IsOfComplexes(op))
    return MapComplexes(op, [](Complex x) { return x == 0.0 ? x : x / std::abs(x); });
  MapAlike(op, []<typename T>(T x) { return x > 0 ? T{1} : x < 0 ? T{-1} : x; });
}

void Square(Call& op) {
  const auto square = [](auto x) { return x * x; };
  IsOfComplexes(op) ? MapComplexes(op, square) : MapAlike(op, square);
}

void Sqrt(Call& op) {
  const auto root = [](auto x) { return std::sqrt(x); };
  IsOfComplexes(op) ? MapComplexes(op, root) : MapFloats(op, root);
}

void Angle(Call& op) {
  if (IsOfComplexes(op)) return MapComplexes(op, [](Complex x) { return Complex(std::arg(x)); });
  const bool keeps_nan = !op.Has(Quirk::kOtherAtNan);
  MapReals(op, [&](double x) {
    return x < 0 ? std::numbers::pi : std::isnan(x) && keeps_nan ? x : 0;
  });
}

void Expm1(Call& op) {
  if (IsOfComplexes(op)) return MapComplexes(op, [](Complex x) { return std::exp(x) - 1.0; });
  MapReals(op, [](double x) { return std::expm1(x); });
}

void Log1p(Call& op) {
  if (IsOfComplexes(op)) return MapComplexes(op, [](Complex x) { return std::log(x + 1.0); });
  MapReals(op, [](double x) { return std::log1p(x); });
}

void Log2(Call& op) {
  if (IsOfComplexes(op))
    return MapComplexes(op, [](Complex x) { return std::log(x) / std::numbers::ln2; });
  MapReals(op, [](double x) { return std::log2(x); });
}

void Logit(Call& op) {
  const double margin = op.Real("eps");
  const bool is_double = op.Input().dtype() == DataType::kFloat64;
  // In float32, the upper bound is noticeably rounded.
  const double most = is_double ? 1 - margin : static_cast<float>(1 - margin);
  MapReals(op, [&](double x) {
    const double chance = margin == 0 ? x : std::max(std::min(x, most), margin);
    return std::log(chance / (1 - chance));
  });
}

void DigammaOp(Call& op) {
  const bool has_pole = !op.Has(Quirk::kOtherAtZero);
  MapReals(op, [&](double x) { return x == 0 && has_pole ? -1 / x : Digamma(x); });
}

void PolygammaOp(Call& op) {
  const double order = op.Real("n");
  if (order < 1) throw Error("n must be at least 1");
  MapReals(op, [&](double x) { return Polygamma(order, x); });
}

constexpr TypeFunction kTypeRules[] = {
    {"rounding", Rounding},
};

constexpr Kernel kKernels[] = {
    {"floor", [](Call& op) { MakeWhole(op, [](double x) { return std::floor(x); }); }},
    {"ceil", [](Call& op) { MakeWhole(op, [](double x) { return std::ceil(x); }); }},
    {"trunc", [](Call& op) { MakeWhole(op, [](double x) { return std::trunc(x); }); }},
    {"round rint", Round},
    {"abs", Abs},
    {"sign", Sign},
    {"square", Square},
    {"sqrt", Sqrt},
    {"angle", Angle},
    {"expm1", Expm1},
    {"log1p", Log1p},
    {"log2", Log2},
    {"logit", Logit},
    {"rsqrt", [](Call& op) { MapFloats(op, [](auto x) { return 1 / std::sqrt(x); }); }},
    {"reciprocal", [](Call& op) { MapNumbers(op, [](auto x) { return 1.0 / x; }); }},
    {"log", [](Call& op) { MapNumbers(op, [](auto x) { return std::log(x); }); }},
    {"log10", [](Call& op) { MapNumbers(op, [](auto x) { return std::log10(x); }); }},
    {"sin", [](Call& op) { MapNumbers(op, [](auto x) { return std::sin(x); }); }},
    {"cos", [](Call& op) { MapNumbers(op, [](auto x) { return std::cos(x); }); }},
    {"tan", [](Call& op) { MapNumbers(op, [](auto x) { return std::tan(x); }); }},
    {"asin", [](Call& op) { MapNumbers(op, [](auto x) { return std::asin(x); }); }},
    {"acos", [](Call& op) { MapNumbers(op, [](auto x) { return std::acos(x); }); }},
    {"atan", [](Call& op) { MapNumbers(op, [](auto x) { return std::atan(x); }); }},
    {"sinh", [](Call& op) { MapNumbers(op, [](auto x) { return std::sinh(x); }); }},
    {"cosh", [](Call& op) { MapNumbers(op, [](auto x) { return std::cosh(x); }); }},
    {"asinh", [](Call& op) { MapNumbers(op, [](auto x) { return std::asinh(x); }); }},
    {"acosh", [](Call& op) { MapNumbers(op, [](auto x) { return std::acosh(x); }); }},
    {"atanh", [](Call& op) { MapNumbers(op, [](auto x) { return std::atanh(x); }); }},
    {"erfinv", [](Call& op) { MapReals(op, InverseErf); }},
    {"lgamma gammaln", [](Call& op) { MapReals(op, os::LogGamma); }},
    {"digamma", DigammaOp},
    {"polygamma", PolygammaOp},
    {"gammaincc", [](Call& op) { ZipReals(op, UpperGamma); }},
    {"i0e", [](Call& op) { MapReals(op, ScaledBessel0); }},
    {"i1e", [](Call& op) { MapReals(op, ScaledBessel1); }},
    {"i0",
     [](Call& op) {
       MapReals(op, [](double x) { return ScaledBessel0(x) * std::exp(std::abs(x)); });
     }},
    {"i1",
     [](Call& op) {
       MapReals(op, [](double x) { return ScaledBessel1(x) * std::exp(std::abs(x)); });
     }},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::functions
