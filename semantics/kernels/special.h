// Functions that the standard library lacks, or does not vectorise. Only their source needs Eigen.
#pragma once

#include <cstdint>
#include <span>

namespace pir::semantics {

enum class Curve : uint8_t { kExp, kTanh, kErf };

/// Replaces each element by its value on the curve.
void ApplyCurve(Curve curve, std::span<float> elements);
void ApplyCurve(Curve curve, std::span<double> elements);

double InverseErf(double x);
double Digamma(double x);
/// The derivative of that order of the digamma function.
double Polygamma(double order, double x);
/// The regularised upper incomplete gamma function.
double UpperGamma(double a, double x);
/// The modified Bessel functions of the first kind, times exp(-|x|).
double ScaledBessel0(double x);
double ScaledBessel1(double x);

}  // namespace pir::semantics
