#include "semantics/kernels/special.h"

#include <cmath>
#include <limits>
#include <numbers>

#include <unsupported/Eigen/SpecialFunctions>

#include "semantics/tuned/tuned.h"

namespace pir::semantics {

void ApplyCurve(Curve curve, std::span<float> elements) {
  Eigen::Map<Eigen::ArrayXf> array(elements.data(), std::ssize(elements));
  switch (curve) {
    case Curve::kTanh: array = array.tanh(); break;
    case Curve::kErf: array = array.erf(); break;
    case Curve::kExp:
      tuned::Fastest().exp(elements.data(), std::ssize(elements));
      // Eigen stops at a subnormal number, even for minus infinity.
      for (float& x : elements) x = x < std::numeric_limits<float>::min() ? 0 : x;
  }
}

void ApplyCurve(Curve curve, std::span<double> elements) {
  for (double& x : elements)
    x = curve == Curve::kExp ? std::exp(x) : curve == Curve::kTanh ? std::tanh(x) : std::erf(x);
}

double InverseErf(double x) {
  return std::isnan(x) ? x : Eigen::numext::ndtri((x + 1) / 2) / std::numbers::sqrt2;
}

double Digamma(double x) { return Eigen::numext::digamma(x); }

double Polygamma(double order, double x) {
  // Eigen counts up from a negative number, which from far out would never end.
  constexpr double kLeast = -1e5;
  const double factor = (std::fmod(order, 2) == 0 ? -1 : 1) * std::tgamma(order + 1);
  if (x <= 0 && x == std::floor(x)) return factor * std::numeric_limits<double>::infinity();
  // What lies past the bound adds next to nothing, so the function repeats there.
  return factor * Eigen::numext::zeta(order + 1, x < kLeast ? kLeast + x - std::floor(x) : x);
}

double UpperGamma(double a, double x) {
  return a <= 0 || x <= 0 ? 1 : Eigen::numext::igammac(a, x);
}
double ScaledBessel0(double x) { return Eigen::numext::bessel_i0e(x); }
double ScaledBessel1(double x) { return Eigen::numext::bessel_i1e(x); }

}  // namespace pir::semantics
