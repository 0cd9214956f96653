// Ops that draw random numbers. They match Paddle in distribution only, and take their seed from
// the run.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/elementwise.h"

namespace pir::semantics::random {
namespace {

// Strictly between 0 and 1. The standard's distributions would differ from library to library.
double Uniform(const Call& op) {
  return (static_cast<double>(op.machine().random() >> 12) + 0.5) * 0x1p-52;
}

void Dropout(Call& op) {
  const double chance = op.Real("p");
  if (!(chance >= 0 && chance <= 1))
    throw Error(fmt::format("p is {}, which is no probability", chance));
  const bool upscales = op.Text("mode") == "upscale_in_train";
  if (op.Flag("is_test")) {
    if (upscales) return op.Set(op.Input());
    return MapFloats(op, [chance]<typename T>(T x) { return x * static_cast<T>(1 - chance); });
  }
  const Array<double> out = op.Copy<double>(op.Input());
  const Array<bool> mask = op.Unfilled<bool>(out.shape());
  for (int64_t i = 0; i < out.size(); ++i) {
    mask[i] = Uniform(op) >= chance;
    out[i] = !mask[i] ? 0 : upscales ? out[i] / (1 - chance) : out[i];
  }
  op.Set(out);
  op.Set(1, mask);
}

constexpr Kernel kKernels[] = {
    {"dropout", Dropout},
};

}  // namespace

Family GetFamily() { return {{}, kKernels}; }

}  // namespace pir::semantics::random
