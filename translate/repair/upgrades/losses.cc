// Removed losses and distances, and their gradients, as arithmetic.

#include "translate/repair/algebra.h"
#include "translate/repair/families.h"

namespace pir::repair {
namespace {

// One row for each example.
Name Rows(Editor& r, Name x) {
  return r.RankOf(x) == 1 ? Unsqueeze(r, x, 1) : Flatten(r, x, 1, -1);
}

Name RowSums(Editor& r, Name x) { return Reduce(r, Rows(r, x), 1, true); }

// Lines a column with one value for each example up with the examples of `x`.
Name PerExample(Editor& r, Name column, Name x) {
  Dims shape(r.DimsOf(x, 1).size(), 1);
  shape[0] = -1;
  return r.RankOf(column) == std::ssize(shape) ? column : Reshape(r, column, shape);
}

// The gradient for `y`, where one example of it may have stood for all.
void StoreBroadcastGradient(Editor& r, Name gradient, Name y, Name target) {
  r.Emit("elementwise_add_grad", {{"X", r.In("X")}, {"Y", y}, {"Out@GRAD", gradient}},
         {{"X@GRAD", Name()}, {"Y@GRAD", target}}, {{"axis", -1}});
}

// The old kernels put 1e20 in place of infinity.
Name FiniteLog(Editor& r, Name x) { return Clip(r, Unary(r, "log", x), -1e20, 1e20); }

struct Labels {
  Name counted;  // 1, or 0 where the label is to be ignored. Has the dtype of the probabilities.
  Name classes;  // Class 0 stands in for an ignored label.
  Name chosen;   // The probability of that class, or 1 if ignored.
};

Labels ReadLabels(Editor& r, Name x) {
  Name label = r.In("Label");
  if (r.RankOf(label) < r.RankOf(x)) label = Unsqueeze(r, label, -1);
  const Name keep = Compare(r, "not_equal", label, r.op().GetReal("ignore_index", -100));
  const Name classes = Mul(r, label, Cast(r, keep, r.TypeOf(label)));
  const Name taken = r.Temp(r.TypeOf(x), r.DimsOf(label));
  r.Emit("take_along_axis", {{"Input", x}, {"Index", classes}}, {{"Result", taken}},
         {{"Axis", r.RankOf(x) - 1}});
  const Name chosen = Where(r, keep, taken, FullLike(r, taken, 1));
  return {Cast(r, keep, r.TypeOf(x)), classes, chosen};
}

bool CrossEntropy(Editor& r) {
  const Name x = r.In("X");
  const Name y = r.Out("Y");
  if (r.op().GetBool("soft_label", false)) {
    r.Store(Scale(r, Reduce(r, Mul(r, r.In("Label"), FiniteLog(r, x)), -1, true), -1), y);
    return true;
  }
  const Labels labels = ReadLabels(r, x);
  // The product has the sequence offsets of its first factor, which has those of the labels.
  const Name loss = Mul(r, labels.counted, Scale(r, FiniteLog(r, labels.chosen), -1));
  r.Store(r.RankOf(y) == r.RankOf(x) - 1 ? Squeeze(r, loss, -1) : loss, y);
  if (const Name match = r.MaybeOut("MatchX"); match && !r.workspace().Readers(match).empty()) {
    r.Store(labels.chosen, match);
  }
  return true;
}

bool CrossEntropyGradient(Editor& r) {
  const Name x = r.MaybeIn("X") ? r.In("X") : ForwardInput(r, r.In("XShape"));
  if (!x) return false;
  Name slope = Scale(r, r.In("Y@GRAD"), -1);
  if (r.RankOf(slope) < r.RankOf(x)) slope = Unsqueeze(r, slope, -1);
  if (r.op().GetBool("soft_label", false)) {
    r.Store(Div(r, Mul(r, r.In("Label"), slope), x), r.Out("X@GRAD"));
    return true;
  }
  const Labels labels = ReadLabels(r, x);
  const Name values = Div(r, Mul(r, slope, labels.counted), labels.chosen);
  r.Emit("put_along_axis",
         {{"Input", FullLike(r, x, 0)}, {"Index", labels.classes}, {"Value", values}},
         {{"Result", r.Out("X@GRAD")}},
         {{"Axis", r.RankOf(x) - 1}, {"Reduce", "assign"}, {"Include_self", true}});
  return true;
}

Name Weighted(Editor& r, Name x, std::string_view slot) {
  const Name weight = r.MaybeIn(slot);
  return weight ? Mul(r, x, weight) : x;
}

// With s for sigma squared, the loss of a difference d has the slope c = clip(s d, -1, 1), and is
// c (d - c / 2s).
bool SmoothL1(Editor& r) {
  const double sigma = r.op().GetReal("sigma", 1);
  const double s = sigma * sigma;
  const Name diff = r.IsGradient() ? r.In("Diff") : r.Out("Diff");
  if (!r.IsGradient()) r.Store(Weighted(r, Sub(r, r.In("X"), r.In("Y")), "InsideWeight"), diff);
  const Name slope = Clip(r, Scale(r, diff, s), -1, 1);
  if (!r.IsGradient()) {
    const Name loss = Mul(r, slope, Sub(r, diff, Scale(r, slope, 0.5 / s)));
    r.Store(RowSums(r, Weighted(r, loss, "OutsideWeight")), r.Out("Out"));
    return true;
  }
  const Name weighted = Weighted(r, Weighted(r, slope, "InsideWeight"), "OutsideWeight");
  const Name gradient = Mul(r, weighted, PerExample(r, r.In("Out@GRAD"), diff));
  if (const Name dy = r.MaybeOut("Y@GRAD")) r.Store(Scale(r, gradient, -1), dy);
  r.Store(gradient, r.MaybeOut("X@GRAD"));
  return true;
}

bool CosineSimilarity(Editor& r) {
  const Name x = r.In("X");
  const Name y = r.In("Y");
  if (!r.IsGradient()) {
    r.Store(Unary(r, "sqrt", RowSums(r, Mul(r, x, x))), r.Out("XNorm"));
    r.Store(Unary(r, "sqrt", RowSums(r, Mul(r, y, y))), r.Out("YNorm"));
    const Name dot = RowSums(r, Mul(r, x, y));
    r.Store(Div(r, dot, Mul(r, r.Out("XNorm"), r.Out("YNorm"))), r.Out("Out"));
    return true;
  }
  const Name dout = r.In("Out@GRAD");
  const Name along = PerExample(r, Div(r, dout, Mul(r, r.In("XNorm"), r.In("YNorm"))), x);
  const Name back = Mul(r, dout, r.In("Out"));
  const auto gradient = [&](Name self, Name norm, Name other) {
    const Name pull = Mul(r, other, along);
    return Sub(r, pull, Mul(r, self, PerExample(r, Div(r, back, Mul(r, norm, norm)), x)));
  };
  if (const Name dx = r.MaybeOut("X@GRAD")) r.Store(gradient(x, r.In("XNorm"), y), dx);
  if (const Name dy = r.MaybeOut("Y@GRAD")) {
    StoreBroadcastGradient(r, gradient(y, r.In("YNorm"), x), y, dy);
  }
  return true;
}

bool SquaredDistance(Editor& r) {
  if (!r.IsGradient()) {
    const Name diff = r.Out("sub_result");
    r.Store(Rows(r, Sub(r, r.In("X"), r.In("Y"))), diff);
    r.Store(RowSums(r, Mul(r, diff, diff)), r.Out("Out"));
    return true;
  }
  const Name rows = Scale(r, Mul(r, r.In("sub_result"), r.In("Out@GRAD")), 2);
  const Name gradient = ReshapeLike(r, rows, r.In("X"));
  if (const Name dy = r.MaybeOut("Y@GRAD")) {
    StoreBroadcastGradient(r, Scale(r, gradient, -1), r.In("Y"), dy);
  }
  r.Store(gradient, r.MaybeOut("X@GRAD"));
  return true;
}

bool MarginRank(Editor& r) {
  const Name label = r.In("Label");
  if (r.IsGradient()) {
    const Name gradient = Mul(r, Mul(r, r.In("Out@GRAD"), r.In("Activated")), label);
    if (const Name first = r.MaybeOut("X1@GRAD")) r.Store(Scale(r, gradient, -1), first);
    r.Store(gradient, r.MaybeOut("X2@GRAD"));
    return true;
  }
  const Name lead = Mul(r, label, Sub(r, r.In("X1"), r.In("X2")));
  const Name out = r.Out("Out");
  r.Store(Unary(r, "relu", Scale(r, lead, -1, r.op().GetReal("margin", 0))), out);
  r.Store(Unary(r, "sign", out), r.MaybeOut("Activated"));
  return true;
}

bool Rank(Editor& r) {
  const Name lead = Sub(r, r.In("Left"), r.In("Right"));
  if (!r.IsGradient()) {
    const Name soft = Unary(r, "softplus", lead, {{"beta", 1.0}, {"threshold", 20.0}});
    r.Store(Sub(r, soft, Mul(r, r.In("Label"), lead)), r.Out("Out"));
    return true;
  }
  const Name gradient = Mul(r, r.In("Out@GRAD"), Sub(r, Unary(r, "sigmoid", lead), r.In("Label")));
  if (const Name right = r.MaybeOut("Right@GRAD")) r.Store(Scale(r, gradient, -1), right);
  r.Store(gradient, r.MaybeOut("Left@GRAD"));
  return true;
}

constexpr Repair kLossesUpgrades[] = {
    {{"cross-entropy", Level::kUpgrade, "cross_entropy cross_entropy2",
      "cross entropy on probabilities becomes arithmetic"},
     CrossEntropy},
    {{"cross-entropy-gradient", Level::kUpgrade, "cross_entropy_grad cross_entropy_grad2",
      "the gradient of cross entropy on probabilities becomes arithmetic"},
     CrossEntropyGradient},
    {{"smooth-l1-loss", Level::kUpgrade, "smooth_l1_loss smooth_l1_loss_grad",
      "smooth_l1_loss becomes arithmetic"},
     SmoothL1},
    {{"cos-sim", Level::kUpgrade, "cos_sim cos_sim_grad", "cos_sim becomes arithmetic"},
     CosineSimilarity},
    {{"squared-l2-distance", Level::kUpgrade, "squared_l2_distance squared_l2_distance_grad",
      "squared_l2_distance becomes arithmetic"},
     SquaredDistance},
    {{"margin-rank-loss", Level::kUpgrade, "margin_rank_loss margin_rank_loss_grad",
      "margin_rank_loss becomes arithmetic"},
     MarginRank},
    {{"rank-loss", Level::kUpgrade, "rank_loss rank_loss_grad", "rank_loss becomes arithmetic"},
     Rank},
};

}  // namespace

std::span<const Repair> LossUpgrades() { return kLossesUpgrades; }

}  // namespace pir::repair
