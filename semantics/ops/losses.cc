// Losses, which compare a prediction with a label.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/elementwise.h"
#include "semantics/kernels/softmax.h"

namespace pir::semantics::losses {
namespace {

void InferCrossEntropy(Query& op) {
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

// `identity_loss` has numbers for the words.
std::string_view ReductionOf(const OpView& op) {
  const Attribute reduction = op.attribute("reduction");
  if (!reduction.is_integer()) return op.Text("reduction");
  return reduction.as_int() == 0 ? "sum" : reduction.as_int() == 1 ? "mean" : "none";
}

// Unless it is reduced, the loss is shaped like the operand so named. Further results are numbers.
void InferLoss(Query& op) {
  for (size_t i = 1; i < op.num_results(); ++i) op.Set(i, {});
  op.Set(ReductionOf(op) == "none"
             ? op.Shape(op.arguments().empty() ? 0 : op.Operand(op.arguments()[0]))
             : Sizes());
}

// Of each element of the first operand, and its label in the second.
Array<double> Losses(const Call& op, absl::FunctionRef<double(double, double)> loss) {
  return Zip<double>(op, RealsOf(op, 0), RealsOf(op, 1).Reshaped(op.Input().shape()), loss);
}

// A mean divides the sum by `count`.
void SetReduced(Call& op, const Array<const double>& losses, double count) {
  if (ReductionOf(op) == "none") return op.Set(losses);
  const double sum = std::accumulate(losses.begin(), losses.end(), 0.0);
  op.Set(op.New<double>({}, ReductionOf(op) == "sum" ? sum : sum / count));
}

void BceLoss(Call& op) {
  const auto logarithm = [](double x) { return std::max(std::log(x), -100.0); };
  op.Set(Losses(op, [&](double x, double label) {
    // NOLINTNEXTLINE(readability-simplify-boolean-expr): it must catch NaN too.
    if (!(x >= 0 && x <= 1)) throw Error(fmt::format("the input {} is no probability", x));
    return ((label - 1) * logarithm(1 - x)) - (label * logarithm(x));
  }));
}

void LogLoss(Call& op) {
  op.Set(Losses(op, [epsilon = op.Real("epsilon")](double x, double label) {
    return ((label - 1) * std::log(1 - x + epsilon)) - (label * std::log(x + epsilon));
  }));
}

void HingeLoss(Call& op) {
  op.Set(Losses(op,
                [](double x, double label) { return std::max(1 - (x * ((2 * label) - 1)), 0.0); }));
}

void HuberLoss(Call& op) {
  op.Set(Losses(op, [delta = op.Real("delta")](double x, double label) {
    const double gap = std::abs(label - x);
    return gap <= delta ? gap * gap / 2 : delta * (gap - (delta / 2));
  }));
  op.Set(1, Losses(op, [](double x, double label) { return label - x; }));
}

void KlDivLoss(Call& op) {
  const Array<double> losses =
      Losses(op, [is_logarithm = op.Flag("log_target")](double x, double label) {
        if (is_logarithm) return std::exp(label) * (label - x);
        return label <= 0 ? 0 : label * (std::log(label) - x);
      });
  const bool is_by_batch = ReductionOf(op) == "batchmean" && losses.rank() > 0;
  SetReduced(
      op, losses,
      static_cast<double>(is_by_batch ? std::max<int64_t>(losses.dim(0), 1) : losses.size()));
}

double Softplus(double x) { return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x))); }

void SigmoidCrossEntropy(Call& op) {
  const Array<double> out = op.Copy<double>(op.Input());
  const Array<const double> labels = RealsOf(op, "label").Reshaped(out.shape());
  const Array<const double> weights = op.Has("pos_weight")
                                          ? RealsOf(op, "pos_weight").Reshaped(out.shape())
                                          : op.New<double>(out.shape(), 1);
  const double ignored = op.Real("ignore_index");
  const bool is_partial = op.Has(Quirk::kPartialWeight);
  double counted = 0;
  for (int64_t i = 0; i < out.size(); ++i) {
    const double x = out[i];
    const double weighted = Softplus(is_partial ? -std::abs(x) : -x);
    const bool counts = std::trunc(labels[i]) != ignored;
    out[i] = counts
                 ? (is_partial ? std::max(x, 0.0) : x) - (x * labels[i]) + (weights[i] * weighted)
                 : 0;
    counted += counts ? 1 : 0;
  }
  if (op.Flag("normalize")) {
    for (double& loss : out) loss /= std::max(counted, 1.0);
  }
  op.Set(out);
}

void CrossEntropy(Call& op) {
  const int64_t axis = op.Int("axis");
  const Array<const double> chances =
      op.Flag("use_softmax") ? Softmax(op, RealsOf(op), axis) : RealsOf(op);
  op.Set(chances);
  const Array<const double> lines = chances.Reshaped(AroundAxis(chances.shape(), axis));
  const Array<double> losses = op.New<double>({lines.dim(0), 1, lines.dim(2)});
  // Paddle keeps the loss of an impossible class finite.
  const auto surprise = [](double chance) { return std::min(-std::log(chance), 1e20); };
  if (op.Flag("soft_label")) {
    const Array<const double> labels = RealsOf(op, "label").Reshaped(lines.shape());
    ForEachPosition(lines.shape(), [&](const Dims& at) {
      losses(at[0], 0, at[2]) += labels.at(at) * surprise(lines.at(at));
    });
  } else {
    const Array<const int64_t> labels = op.As<int64_t>("label").Reshaped(losses.shape());
    const int64_t ignored = op.Int("ignore_index");
    ForEachPosition(losses.shape(), [&](const Dims& at) {
      if (labels.at(at) != ignored) losses.at(at) = surprise(lines(at[0], labels.at(at), at[2]));
    });
  }
  op.Set(1, losses.Reshaped(op.ResultShape(1)));
}

void NllLoss(Call& op) {
  const Array<const double> x = RealsOf(op).Reshaped(AroundAxis(op.Input().shape(), 1));
  const Array<const int64_t> labels = op.As<int64_t>("label").Reshaped({x.dim(0), x.dim(2)});
  const Array<const double> weights =
      op.Has("weight") ? RealsOf(op, "weight") : op.New<double>({x.dim(1)}, 1);
  const Array<double> losses = op.New<double>(labels.shape());
  const int64_t ignored = op.Int("ignore_index");
  double total = 0;
  ForEachPosition(labels.shape(), [&](const Dims& at) {
    const int64_t label = labels.at(at);
    if (label == ignored) return;
    losses.at(at) = -x(at[0], label, at[1]) * weights[label];
    total += weights[label];
  });
  SetReduced(op, losses.Reshaped(op.Input("label").shape()), total != 0 ? total : 1);
  op.Set(1, op.New<double>({}, ReductionOf(op) == "none" ? 0 : total));
}

void LabelSmooth(Call& op) {
  const Array<const double> labels = RealsOf(op);
  const int64_t classes = labels.dim(-1);
  const Array<const double> prior =
      op.Has("prior_dist") ? RealsOf(op, "prior_dist").Reshaped({classes})
                           : op.New<double>({classes}, 1 / static_cast<double>(classes));
  op.Set(Zip<double>(op, labels, prior, [epsilon = op.Real("epsilon")](double label, double share) {
    return std::lerp(label, share, epsilon);
  }));
}

// Each node on the way to a class's leaf is a logistic choice. Without `path` and `code`, the tree
// is a heap, whose leaves follow its inner nodes. Places past the end of a way count as a score of
// 0.
void HierarchicalSigmoid(Call& op) {
  const Array<const double> x = RealsOf(op, "x");
  const Array<const double> weights = RealsOf(op, "w");
  const Array<const int64_t> labels = op.As<int64_t>("label");
  const Array<const double> bias =
      op.Has("bias") ? RealsOf(op, "bias") : op.New<double>({weights.dim(0)});
  const bool is_heap = !op.Has("path");
  const Array<const int64_t> path = is_heap ? Array<const int64_t>() : op.As<int64_t>("path");
  const Array<const int64_t> code = is_heap ? Array<const int64_t>() : op.As<int64_t>("code");
  const int64_t classes = op.Int("num_classes");
  const int64_t depth =
      is_heap ? static_cast<int64_t>(std::bit_width(static_cast<uint32_t>(classes - 1)))
              : path.dim(1);
  const Array<double> terms = op.Unfilled<double>({x.dim(0), depth});
  const Array<double> losses = op.New<double>({x.dim(0), 1});
  bool has_ended = false;
  ForEachPosition(terms.shape(), [&](const Dims& at) {
    const int64_t row = at[0];
    const int64_t child = is_heap ? (Checked(labels[row], classes) + classes) >> at[1] : 0;
    const int64_t node = is_heap ? (child / 2) - 1 : path.at(at);
    has_ended = node < 0 || (at[1] > 0 && has_ended);
    double score = has_ended ? 0 : bias[node];
    for (int64_t i = 0; i < x.dim(1) && !has_ended; ++i) score += x(row, i) * weights(node, i);
    score = std::clamp(score, -40.0, 40.0);
    terms.at(at) = Softplus(score);
    losses[row] += terms.at(at) - ((is_heap ? child % 2 : code.at(at)) != 0 ? score : 0);
  });
  op.Set(losses);
  op.Set(1, terms);
}

constexpr double kImpossible = -std::numeric_limits<double>::infinity();

double LogAdd(double a, double b) {
  return a == kImpossible ? b : b == kImpossible ? a : a + Softplus(b - a);
}

// The logarithm of the chance of all alignments that spell `label`. Their states are its symbols,
// with a blank around each. `score(t, symbol)` is a logarithm too.
double CtcLikelihood(const Memory& memory, int64_t steps, std::span<const int64_t> label,
                     int64_t blank, absl::FunctionRef<double(int64_t, int64_t)> score) {
  const Array<double> reached = memory.New<double>({(2 * std::ssize(label)) + 1}, kImpossible);
  reached[0] = 0;
  for (int64_t t = 0; t < steps; ++t) {
    for (int64_t state = reached.size() - 1; state >= 0; --state) {
      const bool is_symbol = state % 2 == 1;
      if (state > 0) reached[state] = LogAdd(reached[state], reached[state - 1]);
      if (is_symbol && state > 1 && label[state / 2] != label[(state / 2) - 1])
        reached[state] = LogAdd(reached[state], reached[state - 2]);
      reached[state] += score(t, is_symbol ? label[state / 2] : blank);
    }
  }
  return LogAdd(reached[reached.size() - 1],
                label.empty() ? kImpossible : reached[reached.size() - 2]);
}

// Where a sequence lies among rows.
struct Rows {
  int64_t first;
  int64_t count;
};

Rows SequenceOf(const Tensor& x, int64_t index) {
  if (x.lod().empty()) throw Error("its operands have neither lengths nor sequence offsets");
  const auto& offsets = x.lod()[0];
  const auto end = static_cast<int64_t>(offsets[Checked(index + 1, std::ssize(offsets))]);
  const auto first = static_cast<int64_t>(offsets[index]);
  return {first, end - first};
}

// The sequences are padded, with time first, or else follow each other. A label that is too long
// for its sequence has the loss 0. `norm_by_times` changes only the gradient.
void CtcLoss(Call& op) {
  const Array<const double> scores = Softmax(op, RealsOf(op), -1, true);
  const Array<const int64_t> labels = op.As<int64_t>("label");
  const bool is_padded = op.Has("logits_length");
  const Dims lengths = is_padded ? op.Ints("logits_length") : Dims();
  const Lod& lod = op.Input().lod();
  const Array<double> losses = op.Unfilled<double>({is_padded     ? std::ssize(lengths)
                                                    : lod.empty() ? 1
                                                                  : std::ssize(lod[0]) - 1,
                                                    1});
  for (int64_t i = 0; i < losses.size(); ++i) {
    const Rows steps = is_padded ? Rows{0, lengths[i]} : SequenceOf(op.Input(), i);
    const Rows symbols = is_padded
                             ? Rows{i * labels.dim(1),
                                    Checked(op.As<int64_t>("labels_length")[i], labels.dim(1) + 1)}
                             : SequenceOf(op.Input("label"), i);
    const int64_t room = labels.size() - Checked(symbols.first, labels.size() + 1);
    const std::span label(labels.begin() + symbols.first, Checked(symbols.count, room + 1));
    const double likelihood =
        CtcLikelihood(op, steps.count, label, op.Int("blank"), [&](int64_t t, int64_t symbol) {
          return is_padded ? scores(t, i, symbol) : scores(steps.first + t, symbol);
        });
    losses[i] = likelihood == kImpossible ? 0 : -likelihood;
  }
  op.Set(losses);
}

// An alignment either emits the next symbol or, by a blank, moves on in time. As in Paddle's kernel
// for CPUs, the input holds logarithms of chances. `fastemit_lambda` changes only the gradient.
void TransducerLoss(Call& op) {
  const Array<const double> scores = RealsOf(op);
  const Array<const int64_t> labels = op.As<int64_t>("label");
  const Array<const int64_t> steps = op.As<int64_t>("input_lengths");
  const Array<const int64_t> lengths = op.As<int64_t>("label_lengths");
  const int64_t blank = op.Int("blank");
  const Array<double> losses = op.Unfilled<double>(op.ResultShape());
  for (int64_t i = 0; i < losses.size(); ++i) {
    const Array<double> reached =
        op.New<double>({Checked(lengths[i], scores.dim(2)) + 1}, kImpossible);
    reached[0] = 0;
    for (int64_t t = 0; t < steps[i]; ++t) {
      for (int64_t u = 1; u < reached.size(); ++u)
        reached[u] = LogAdd(reached[u], reached[u - 1] + scores(i, t, u - 1, labels(i, u - 1)));
      for (int64_t u = 0; u < reached.size(); ++u) reached[u] += scores(i, t, u, blank);
    }
    losses[i] = -reached[lengths[i]];
  }
  op.Set(losses);
}

constexpr TypeFunction kTypeRules[] = {
    {"cross_entropy", InferCrossEntropy},
    {"loss", InferLoss},
};

constexpr Kernel kKernels[] = {
    {"bce_loss", BceLoss},
    {"log_loss", LogLoss},
    {"hinge_loss", HingeLoss},
    {"huber_loss", HuberLoss},
    {"kldiv_loss", KlDivLoss},
    {"identity_loss",
     [](Call& op) { SetReduced(op, RealsOf(op), static_cast<double>(op.Input().size())); }},
    {"sigmoid_cross_entropy_with_logits", SigmoidCrossEntropy},
    {"cross_entropy_with_softmax", CrossEntropy},
    {"nll_loss", NllLoss},
    {"label_smooth", LabelSmooth},
    {"hsigmoid_loss", HierarchicalSigmoid},
    {"warpctc", CtcLoss},
    {"warprnnt", TransducerLoss},
};

}  // namespace

Family GetFamily() { return {kTypeRules, kKernels}; }

}  // namespace pir::semantics::losses
