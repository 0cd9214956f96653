// Matrix products, normalisation, losses and recurrent layers.
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include "ir/base/strings.h"
#include "semantics/family.h"

namespace pir::semantics::layers {
namespace {

void CrossEntropy(Query& op) {
  const Sizes logits = op.Shape(0, 1);
  const bool soft = op.Flag("soft_label");
  const Sizes label = op.Shape(1);
  Sizes loss = logits;
  loss[Axis(op.Int("axis"), logits.size())] = 1;
  if (Conflict(label, soft ? logits : loss)) {
    Fail("V324", fmt::format("{} does not suit {}", op.Describe(1), op.Describe(0)));
  }
  op.Set(0, logits);
  op.Set(1, loss);
}

constexpr TypeFunction kTypeRules[] = {
    {"cross_entropy", CrossEntropy},
};

}  // namespace

Family GetFamily() { return {kTypeRules, {}}; }

}  // namespace pir::semantics::layers
