#include "semantics/kernels/dense.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <pirkit/ir/diagnostic.h>

#include "ir/base/strings.h"
#include "semantics/kernels/matrix.h"
#include "semantics/kernels/scalars.h"

namespace pir::semantics {

Array<double> Affine(const Call& op, const Tensor& x, const Tensor& weight, const Tensor& bias,
                     bool transposed) {
  Array<double> out;
  WithNumbers<kFloats>(weight.dtype(), [&]<typename T>(T) {
    out = op.Copy<double>(
        MatrixProduct<T>(op, op.As<T>(x), op.As<T>(weight), {.b = transposed}).tensor());
  });
  return bias ? Added(op, out, bias.Reshaped({out.dim(-1)})) : out;
}

Tensor InputIfAny(const Call& op, Field field) {
  return op.Has(field) ? op.Input(field) : Tensor();
}

Activation ActivationNamed(std::string_view name) {
  if (name.empty() || name == "identity") return [](double x) { return x; };
  if (name == "sigmoid") return Logistic<double>;
  if (name == "tanh") return [](double x) { return std::tanh(x); };
  if (name == "relu") return [](double x) { return std::max(x, 0.0); };
  if (name == "gelu") return [](double x) { return x * std::erfc(-x / std::numbers::sqrt2) / 2; };
  if (name == "swish") return [](double x) { return x * Logistic(x); };
  throw Error("pirkit does not know its activation " + Quote(name));
}

Array<double> Activated(Array<double> x, std::string_view activation) {
  std::ranges::transform(x, x.begin(), ActivationNamed(activation));
  return x;
}

Array<double> Added(const Call& op, Array<double> x, const Tensor& addend) {
  const auto all = op.As<double>(op.Broadcasted(addend, x.shape()));
  std::transform(x.begin(), x.end(), all.begin(), x.begin(), std::plus());
  return x;
}

void RequireNoDropout(const Call& op, std::string_view rate) {
  if (!op.Flag("is_test") && op.Real(rate) != 0) throw Error("pirkit runs it only without dropout");
}

Array<double> Dropped(const Call& op, Array<double> x, std::string_view rate,
                      std::string_view mode) {
  RequireNoDropout(op, rate);
  const double kept = op.Text(mode) == "upscale_in_train" ? 1 : 1 - op.Real(rate);
  for (double& element : x) element *= kept;
  return x;
}

void ApplySoftmax(std::span<double> scores) {
  if (scores.empty()) return;
  const double most = std::ranges::max(scores);
  double sum = 0;
  for (double& score : scores) {
    score = std::exp(score - most);
    sum += score;
  }
  for (double& score : scores) score /= sum;
}

}  // namespace pir::semantics
