// data_norm, which click-through models use to normalise features by running sums.

#include "translate/repair/algebra.h"
#include "translate/repair/families.h"

namespace pir::repair {
namespace {

// With `slot_dim`, features come in slots whose first is a count, and a slot with a count of zero
// is left out. Gives 1 for each feature that is not, or null if there are no slots.
Name Shown(Editor& r, Name x) {
  const int64_t slot_dim = r.op().GetInt("slot_dim", -1);
  if (slot_dim <= 0) return {};
  const Name slots = Reshape(r, x, {0, -1, slot_dim});
  const Name counts = Unary(r, "abs", Slice(r, slots, 2, 0, 1));
  const Name shown = Cast(r, Compare(r, "greater_equal", counts, 1e-7), r.TypeOf(x));
  return ReshapeLike(r, Mul(r, FullLike(r, slots, 1), shown), x);
}

bool Forward(Editor& r) {
  const Name x = r.In("X");
  const Name size = r.In("BatchSize");
  r.Store(Div(r, r.In("BatchSum"), size), r.Out("Means"));
  r.Store(Unary(r, "sqrt", Div(r, size, r.In("BatchSquareSum"))), r.Out("Scales"));
  Name y = Mul(r, Sub(r, x, r.Out("Means")), r.Out("Scales"));
  if (r.op().GetBool("enable_scale_and_shift", false)) {
    y = Add(r, Mul(r, y, r.In("scale_w")), r.In("bias"));
  }
  if (const Name shown = Shown(r, x)) y = Mul(r, y, shown);
  r.Store(y, r.Out("Y"));
  return true;
}

// The "gradients" of the three sums are the batch's statistics, which the optimizer adds to them.
void StoreStatistics(Editor& r, Name x, Name centred, Name shown) {
  const auto total = [&](Name each) {
    return Reduce(r, shown ? Mul(r, each, shown) : each, 0, false);
  };
  Name count = total(FullLike(r, x, 1));
  Name sum = total(x);
  Name squares = total(Mul(r, centred, centred));
  const Name slack = Scale(r, count, r.op().GetReal("epsilon", 1e-4));
  if (shown) {
    const Name divisor = Binary(r, "elementwise_max", count, FullLike(r, count, 1));
    sum = Div(r, sum, divisor);
    squares = Div(r, squares, divisor);
    count = Unary(r, "sign", count);
  }
  r.Store(Add(r, squares, slack), r.MaybeOut("BatchSquareSum@GRAD"));
  r.Store(sum, r.MaybeOut("BatchSum@GRAD"));
  r.Store(count, r.MaybeOut("BatchSize@GRAD"));
}

bool Gradient(Editor& r) {
  const Name x = r.In("X");
  const Name scales = r.In("Scales");
  const Name centred = Sub(r, x, r.In("Means"));
  const Name shown = Shown(r, x);
  Name dy = r.In("Y@GRAD");
  if (r.op().GetBool("enable_scale_and_shift", false)) {
    if (shown) dy = Mul(r, dy, shown);
    if (const Name target = r.MaybeOut("bias@GRAD")) r.Store(Reduce(r, dy, 0, false), target);
    if (const Name target = r.MaybeOut("scale_w@GRAD")) {
      r.Store(Reduce(r, Mul(r, dy, Mul(r, centred, scales)), 0, false), target);
    }
    dy = Mul(r, dy, r.In("scale_w"));
  }
  if (const Name dx = r.MaybeOut("X@GRAD")) r.Store(Mul(r, dy, scales), dx);
  StoreStatistics(r, x, centred, shown);
  return true;
}

constexpr Repair kDataNormUpgrades[] = {
    {{"data-norm", Level::kUpgrade, "data_norm data_norm_grad", "data_norm becomes arithmetic"},
     [](Editor& r) { return r.IsGradient() ? Gradient(r) : Forward(r); }},
};

}  // namespace

std::span<const Repair> DataNormUpgrades() { return kDataNormUpgrades; }

}  // namespace pir::repair
