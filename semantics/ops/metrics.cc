// Measures of a model's quality and health that exports often still hold.
#include <algorithm>
#include <cmath>
#include <utility>

#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/scalars.h"

namespace pir::semantics::metrics {
namespace {

// Counts the positive or the negative examples by predicted chance. A sliding window has a
// histogram for each step, then their sum, and then the number of steps so far.
Array<int64_t> Counted(const Call& op, Field statistics, bool is_positive) {
  const Array<int64_t> counts = op.Copy<int64_t>(op.Input(statistics));
  const auto chances = op.As<double>("x");
  const auto labels = op.As<int64_t>("label");
  const int64_t buckets = op.Int("num_thresholds") + 1;
  const int64_t window = op.Int("slide_steps");
  if (buckets < 1 || window < 0) throw Error("num_thresholds and slide_steps must not be negative");
  const int64_t sum = window * buckets;
  const int64_t own = window > 0 ? counts[sum + buckets]++ % window * buckets : 0;
  for (int64_t i = 0; i < buckets && window > 0; ++i)
    counts[sum + i] -= std::exchange(counts[own + i], 0);
  for (int64_t row = 0; row < chances.dim(0); ++row) {
    const int64_t bucket = Checked(
        Whole(Narrowed(chances(row, chances.dim(1) - 1) * (buckets - 1), op.Input().dtype())),
        buckets);
    if (is_positive ? labels[row] <= 0 : labels[row] != 0) continue;
    ++counts[sum + bucket];
    if (window > 0) ++counts[own + bucket];
  }
  return counts;
}

// The area under the ROC curve, whatever `curve` says.
void Auc(Call& op) {
  if (op.Has("ins_tag_weight")) throw Error("pirkit does not take ins_tag_weight");
  const Array<int64_t> positives = Counted(op, "stat_pos", true);
  const Array<int64_t> negatives = Counted(op, "stat_neg", false);
  const int64_t first = op.Int("slide_steps") * (op.Int("num_thresholds") + 1);
  double area = 0;
  double all_positives = 0;
  double all_negatives = 0;
  for (int64_t i = first + op.Int("num_thresholds"); i >= first; --i) {
    area += negatives[i] * (all_positives + positives[i] / 2.0);
    all_positives += positives[i];
    all_negatives += negatives[i];
  }
  op.Set(0, op.New<double>({}, area > 0 ? area / all_positives / all_negatives : 0));
  op.Set(1, positives.tensor());
  op.Set(2, negatives.tensor());
}

// Counts NaN, infinities and zeros, and gives the greatest, the least and the mean element.
void CheckNumerics(Call& op) {
  const auto x = op.As<double>(0);
  const Array<int64_t> counts = op.New<int64_t>({3});
  const Array<double> values = op.New<double>({3});
  if (x.size() > 0) values[0] = values[1] = x[0];
  for (const double element : x) {
    counts[0] += std::isnan(element) ? 1 : 0;
    counts[1] += std::isinf(element) ? 1 : 0;
    counts[2] += element == 0 ? 1 : 0;
    values[0] = std::max(values[0], element);
    values[1] = std::min(values[1], element);
    values[2] += element / x.size();
  }
  if (op.Int("check_nan_inf_level") == 0 && counts[0] + counts[1] > 0)
    throw Error("its operand holds NaN or an infinity");
  op.Set(0, counts);
  op.Set(1, values);
}

constexpr Kernel kKernels[] = {{"auc", Auc}, {"check_numerics", CheckNumerics}};

}  // namespace

Family GetFamily() { return {{}, kKernels}; }

}  // namespace pir::semantics::metrics
