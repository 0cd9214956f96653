// Ops that draw random numbers. They match Paddle in distribution only.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/elementwise.h"
#include "semantics/kernels/reducing.h"
#include "semantics/kernels/softmax.h"
#include "semantics/kernels/special.h"

namespace pir::semantics::random {
namespace {

// An op with a seed of its own draws the same numbers each time. The others share those of the run.
class Dice {
 public:
  Dice(const Call& op, int64_t seed) : engine_(seed != 0 ? seed : op.machine().random()) {}
  explicit Dice(const Call& op) : Dice(op, op.Has("seed") ? op.Int("seed") : 0) {}

  /// Strictly between 0 and 1, in float32 too.
  double Uniform() {
    return (static_cast<double>(engine_() >> 12) + 0.5) * 0x1p-52 * (1 - 0x1p-24);
  }
  int64_t Below(uint64_t count) { return static_cast<int64_t>(engine_() % count); }
  double Normal() { return std::numbers::sqrt2 * InverseErf((2 * Uniform()) - 1); }
  template <typename Distribution>
  double Draw(Distribution distribution) {
    return static_cast<double>(distribution(engine_));
  }

 private:
  std::mt19937_64 engine_;
};

double Within(std::string_view name, double value, double least, double most) {
  if (value >= least && value <= most) return value;
  throw Error(fmt::format("{} is {}, but must lie between {} and {}", name, value, least, most));
}

// The library's distributions may never return for a parameter that is much larger.
constexpr double kLargestParameter = 1e15;

// The result's shape, filled with what `draw` gives.
Array<double> Drawn(const Call& op, absl::FunctionRef<double(Dice&)> draw) {
  Dice dice(op);
  const Array<double> out = op.Unfilled<double>(op.ResultShape());
  for (double& x : out) x = draw(dice);
  return out;
}

// One draw for each element of the first operand.
Array<double> DrawnFor(const Call& op, absl::FunctionRef<double(Dice&, double)> draw) {
  Dice dice(op);
  const Array<double> out = op.Copy<double>(op.Input());
  for (double& x : out) x = draw(dice, x);
  return out;
}

// Complex numbers get two draws each.
void SetDrawn(Call& op, absl::FunctionRef<double(Dice&)> draw) {
  if (!IsComplex(op.ResultDtype())) return op.Set(Drawn(op, draw));
  Dice dice(op);
  const Array<Complex> out = op.Unfilled<Complex>(op.ResultShape());
  for (Complex& z : out) z = {draw(dice), draw(dice)};
  op.Set(out);
}

auto UniformDraw(const Call& op) {
  return [least = op.Real("min"), most = op.Real("max")](Dice& dice) {
    return std::lerp(least, most, dice.Uniform());
  };
}

// The first `diag_num` elements that lie `diag_step` + 1 apart are `diag_val`.
void UniformWithDiagonal(Call& op) {
  const Array<double> out = Drawn(op, UniformDraw(op));
  const int64_t step = op.Int("diag_step") + 1;
  const int64_t count = std::min(op.Int("diag_num"), out.size() + 1);
  const double value = op.Real("diag_val");
  for (int64_t i = 0; i < count; ++i) out[i * step] = value;
  op.Set(out);
}

void Gaussian(Call& op) {
  // The two parts of a complex number share the variance.
  const double deviation = op.Real("std") / (IsComplex(op.ResultDtype()) ? std::numbers::sqrt2 : 1);
  SetDrawn(op, [deviation, mean = op.Real("mean")](Dice& dice) {
    return mean + (deviation * dice.Normal());
  });
}

// Without bounds, it keeps within two deviations.
void TruncatedGaussian(Call& op) {
  const double mean = op.Real("mean");
  const double deviation = op.Real("std");
  const double least = op.Has("a") ? op.Real("a") : mean - (2 * deviation);
  const double most = op.Has("b") ? op.Real("b") : mean + (2 * deviation);
  const double scale = deviation * std::numbers::sqrt2;
  const double first = std::erf((least - mean) / scale);
  const double last = std::erf((most - mean) / scale);
  op.Set(Drawn(op, [&](Dice& dice) {
    return std::max(
        least,
        std::min(most, mean + (scale * InverseErf(first + ((last - first) * dice.Uniform())))));
  }));
}

void DrawIntegers(Call& op, int64_t least, int64_t end) {
  if (least >= end) throw Error(fmt::format("no integer is at least {} and below {}", least, end));
  Dice dice(op);
  const Array<int64_t> out = op.Unfilled<int64_t>(op.ResultShape());
  for (int64_t& x : out) x = least + dice.Below(end - least);
  op.Set(out);
}

void Randperm(Call& op) {
  Dice dice(op);
  const Array<int64_t> out = op.Unfilled<int64_t>(op.ResultShape());
  std::iota(out.begin(), out.end(), 0);
  for (int64_t i = 1; i < out.size(); ++i) std::swap(out[i], out[dice.Below(i + 1)]);
  op.Set(out);
}

void Exponential(Call& op) {
  op.Set(
      Drawn(op, [rate = op.Real("lam")](Dice& dice) { return -std::log(dice.Uniform()) / rate; }));
}

void Bernoulli(Call& op) {
  op.Set(DrawnFor(op, [](Dice& dice, double chance) {
    return dice.Uniform() < Within("a probability", chance, 0, 1) ? 1 : 0;
  }));
}

void Poisson(Call& op) {
  op.Set(DrawnFor(op, [](Dice& dice, double rate) {
    return rate > 0 ? dice.Draw(std::poisson_distribution<int64_t>(
                          Within("a rate", rate, 0, kLargestParameter)))
                    : 0;
  }));
}

void Binomial(Call& op) {
  const Array<const double> chances =
      op.As<double>(op.Broadcasted(op.Input("prob"), op.ResultShape()));
  int64_t i = 0;
  op.Set(DrawnFor(op, [&](Dice& dice, double count) {
    const auto trials = static_cast<int64_t>(Within("a count", count, 0, kLargestParameter));
    return dice.Draw(
        std::binomial_distribution<int64_t>(trials, Within("a probability", chances[i++], 0, 1)));
  }));
}

double Gamma(Dice& dice, double alpha) {
  return Within("alpha", alpha, 0, kLargestParameter) == 0
             ? 0
             : dice.Draw(std::gamma_distribution(alpha));
}

void Dirichlet(Call& op) {
  const Array<double> draws = DrawnFor(op, Gamma).Reshaped(AroundAxis(op.ResultShape(), -1));
  const Array<double> sums = Fold<double, double>(op, draws, {draws.dim(0), 1, 1}, 0, std::plus());
  op.Set(Zip<double, double>(op, draws, sums, std::divides()).Reshaped(op.ResultShape()));
}

void Multinomial(Call& op) {
  Dice dice(op);
  const Array<double> weights =
      op.Copy<double>(op.Input()).Reshaped(AroundAxis(op.Input().shape(), -1));
  const Array<int64_t> out = op.Unfilled<int64_t>(AroundAxis(op.ResultShape(), -1));
  const bool puts_back = op.Flag("replacement");
  const Array<double> sums = op.Unfilled<double>({weights.dim(1)});
  for (int64_t row = 0; row < out.dim(0) && out.size() > 0; ++row) {
    for (int64_t draw = 0; draw < out.dim(1); ++draw) {
      double total = draw > 0 ? sums[sums.size() - 1] : 0;
      if (draw == 0 || !puts_back) {
        total = 0;
        for (int64_t i = 0; i < sums.size(); ++i)
          sums[i] = total += Within("a weight", weights(row, i, 0), 0, 1e300);
      }
      if (total == 0) throw Error("it has no class of positive weight left to draw");
      out(row, draw, 0) = std::ranges::upper_bound(sums, total * dice.Uniform()) - sums.begin();
      if (!puts_back) weights(row, out(row, draw, 0), 0) = 0;
    }
  }
  op.Set(out.Reshaped(op.ResultShape()));
}

void GumbelSoftmax(Call& op) {
  const double temperature = op.Real("temperature");
  if (!(temperature > 0)) throw Error("temperature must be positive");
  const Array<double> noisy = DrawnFor(op, [&](Dice& dice, double x) {
    return (x - std::log(-std::log(dice.Uniform()))) / temperature;
  });
  const Array<double> out = Softmax<double>(op, noisy, op.Int("axis"))
                                .Reshaped(AroundAxis(noisy.shape(), op.Int("axis")));
  if (op.Flag("hard") && out.size() > 0) {
    ForEachPosition({out.dim(0), out.dim(2)}, [&](const Dims& line) {
      int64_t best = 0;
      for (int64_t i = 0; i < out.dim(1); ++i)
        best = out(line[0], i, line[1]) > out(line[0], best, line[1]) ? i : best;
      for (int64_t i = 0; i < out.dim(1); ++i) out(line[0], i, line[1]) = i == best ? 1 : 0;
    });
  }
  op.Set(out.Reshaped(noisy.shape()));
}

void Rrelu(Call& op) {
  const double least = op.Real("lower");
  const double most = op.Real("upper");
  const bool is_test = op.Flag("is_test");
  const Array<double> slopes = DrawnFor(op, [&](Dice& dice, double x) {
    return x < 0 ? least + ((most - least) * (is_test ? 0.5 : dice.Uniform())) : 1;
  });
  op.Set(Zip<double, double>(op, RealsOf(op), slopes, std::multiplies()));
  op.Set(1, slopes);
}

void Dropout(Call& op) {
  const double chance = op.Real("p");
  const bool upscales = op.Text("mode") == "upscale_in_train";
  if (op.Flag("is_test")) {
    if (upscales) return op.Set(op.Input());
    return MapFloats(op, [chance]<typename T>(T x) { return x * static_cast<T>(1 - chance); });
  }
  Dice dice(op, op.Has("seed_tensor") ? op.Int("seed_tensor")
                : op.Flag("fix_seed") ? op.Int("seed")
                                      : 0);
  const Array<double> out = op.Copy<double>(op.Input());
  const Array<bool> mask = op.Unfilled<bool>(out.shape());
  for (int64_t i = 0; i < out.size(); ++i) {
    mask[i] = dice.Uniform() > chance;
    out[i] = !mask[i] ? 0 : upscales ? out[i] / (1 - chance) : out[i];
  }
  op.Set(out);
  op.Set(1, mask);
}

constexpr Kernel kKernels[] = {
    // On CPUs, uniform_inplace ignores its diagonal.
    {"uniform uniform_inplace", [](Call& op) { SetDrawn(op, UniformDraw(op)); }},
    {"uniform_random_batch_size_like", UniformWithDiagonal},
    {"gaussian gaussian_inplace", Gaussian},
    {"truncated_gaussian_random", TruncatedGaussian},
    {"randint", [](Call& op) { DrawIntegers(op, op.Int("low"), op.Int("high")); }},
    {"random", [](Call& op) { DrawIntegers(op, op.Int("from"), op.Int("to")); }},
    {"randperm", Randperm},
    {"exponential", Exponential},
    {"bernoulli", Bernoulli},
    {"poisson", Poisson},
    {"binomial", Binomial},
    {"standard_gamma", [](Call& op) { op.Set(DrawnFor(op, Gamma)); }},
    {"dirichlet", Dirichlet},
    {"multinomial", Multinomial},
    {"gumbel_softmax", GumbelSoftmax},
    {"rrelu", Rrelu},
    {"dropout", Dropout},
};

}  // namespace

Family GetFamily() { return {{}, kKernels}; }

}  // namespace pir::semantics::random
