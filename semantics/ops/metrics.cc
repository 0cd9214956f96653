// Measures of a model's quality that exports often still hold.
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

constexpr Kernel kKernels[] = {{"auc", Auc}};

}  // namespace

Family GetFamily() { return {{}, kKernels}; }

}  // namespace pir::semantics::metrics
