// Attention, by its definition. Paddle runs most of these ops only on accelerators.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "semantics/family.h"
#include "semantics/kernels/dense.h"
#include "semantics/kernels/offsets.h"

namespace pir::semantics::attention {
namespace {

// Which keys a query may see: all, or those up to its own place, counted from either end.
enum class Sight : uint8_t { kAll, kFromStart, kFromEnd };

struct Attention {
  /// Each is [batch, head, step, feature]. Several heads of queries may share one of keys.
  Tensor queries;
  Tensor keys;
  Tensor values;
  /// Added to the scores.
  Tensor mask = {};
  /// By default, 1 over the root of the number of features.
  std::optional<double> scale = {};
  Sight sight = Sight::kAll;
};

Tensor Swapped(const Call& op, const Tensor& x) {
  if (x.shape().size() != 4) ThrowWrongRank(x.shape(), 4);
  return op.Transposed(x, {0, 2, 1, 3});
}

// The part of `x` at one index of an axis, without that axis.
Tensor Picked(const Call& op, const Tensor& x, int64_t axis, int64_t index) {
  Dims shape = x.shape();
  Dims strides = StridesOf(shape);
  const int64_t offset = Checked(index, shape[Checked(axis, std::ssize(shape))]) * strides[axis];
  shape.erase(shape.begin() + axis);
  strides.erase(strides.begin() + axis);
  return op.Strided(x, shape, strides, offset);
}

// Softmax over the last axis. What a row may not see gets 0.
void Normalise(const Array<double>& scores, Sight sight) {
  const int64_t rows = scores.dim(-2);
  const int64_t columns = scores.dim(-1);
  for (int64_t first = 0; first < scores.size(); first += columns) {
    const int64_t own = first / columns % rows + (sight == Sight::kFromEnd ? columns - rows : 0);
    const int64_t seen = sight == Sight::kAll ? columns : std::clamp<int64_t>(own + 1, 0, columns);
    double* const row = scores.begin() + first;
    ApplySoftmax({row, row + seen});
    std::fill(row + seen, row + columns, 0);
  }
}

// Gives [batch, step, head, feature].
Tensor Attend(const Call& op, const Attention& given) {
  const Dims& q = given.queries.shape();
  const Dims& k = given.keys.shape();
  const Dims& v = given.values.shape();
  if (k[1] == 0 || q[1] % k[1] != 0 || q[0] != k[0] ||
      !std::equal(k.begin(), k.end() - 1, v.begin())) {
    throw Error(fmt::format("the queries {}, keys {} and values {} do not suit each other", Str(q),
                            Str(k), Str(v)));
  }
  const auto by_group = [&](const Tensor& x) {
    return x.Reshaped({k[0], k[1], x.shape()[1] / k[1], x.shape()[2], x.shape()[3]});
  };
  const Array<double> scores = Affine(op, by_group(given.queries), by_group(given.keys), {}, true);
  const double scale = given.scale.value_or(1 / std::sqrt(q[3]));
  for (double& score : scores) score *= scale;
  if (given.mask) Added(op, scores.Reshaped({q[0], q[1], q[2], k[2]}), given.mask);
  Normalise(scores, given.sight);
  return Swapped(op, Affine(op, scores.tensor(), by_group(given.values))
                         .tensor()
                         .Reshaped({q[0], q[1], q[2], v[3]}));
}

void SetOut(Call& op, const Tensor& out, size_t index = 0) {
  op.Set(index, op.Cast(out, op.ResultDtype(index)).Reshaped(op.ResultShape(index)));
}

Sight FlashSight(const Call& op) {
  RequireNoDropout(op, "dropout");
  return op.Flag("causal") ? Sight::kFromEnd : Sight::kAll;
}

void FlashAttention(Call& op) {
  SetOut(op, Attend(op, {Swapped(op, op.Input(0)),
                         Swapped(op, op.Input(1)),
                         Swapped(op, op.Input(2)),
                         InputIfAny(op, "attn_mask"),
                         {},
                         FlashSight(op)}));
}

// The batch is packed into rows, and two lists of offsets say where its sequences start.
void FlashAttentionUnpadded(Call& op) {
  if (op.Has("attn_mask")) throw Error("pirkit takes no attn_mask for packed sequences");
  const auto sequences = [&](const char* offsets, int operand) {
    const Dims starts = op.Ints(offsets);
    return Between({starts.begin(), starts.end()}, op.Input(operand).shape()[0]);
  };
  const auto part = [&](int operand, Rows rows) {
    const Dims& shape = op.Input(operand).shape();
    return op.Strided(op.Input(operand), {1, shape[1], rows.size(), shape[2]},
                      {0, shape[2], shape[1] * shape[2], 1}, rows.first * shape[1] * shape[2]);
  };
  const Sequences queries = sequences("cu_seqlens_q", 0);
  const Sequences keys = sequences("cu_seqlens_k", 1);
  if (queries.size() != keys.size()) throw Error("its two lists of offsets differ in length");
  if (op.Input(1).shape() != op.Input(2).shape())
    throw Error("its keys and values differ in shape");
  const Array<double> out = op.New<double>(op.ResultShape());
  double* next = out.begin();
  for (size_t i = 0; i < queries.size(); ++i) {
    const Tensor rows = Attend(op, {part(0, queries[i]),
                                    part(1, keys[i]),
                                    part(2, keys[i]),
                                    {},
                                    op.Real("scale"),
                                    FlashSight(op)});
    next = std::ranges::copy(op.As<double>(rows), next).out;
  }
  op.Set(out);
}

void MemoryEfficientAttention(Call& op) {
  RequireNoDropout(op, "dropout_p");
  if (op.Has("cu_seqlens_q") || op.Has("causal_diagonal") || op.Has("seqlen_k"))
    throw Error("pirkit takes no lengths or diagonals for it");
  SetOut(op, Attend(op, {Swapped(op, op.Input(0)), Swapped(op, op.Input(1)),
                         Swapped(op, op.Input(2)), InputIfAny(op, "bias"),
                         op.Real("scale") < 0 ? std::nullopt : std::optional(op.Real("scale")),
                         op.Flag("causal") ? Sight::kFromStart : Sight::kAll}));
}

// `packed` is [batch, step, 3, head, feature].
Tensor AttendToSelf(const Call& op, const Tensor& packed, const Tensor& mask,
                    Sight sight = Sight::kAll, std::optional<double> scale = {}) {
  if (packed.shape()[2] != 3) throw Error("pirkit needs as many heads of keys as of queries");
  const auto part = [&](int index) { return Swapped(op, Picked(op, packed, 2, index)); };
  return Attend(op, {part(0), part(1), part(2), mask, scale, sight});
}

void FlashAttentionPacked(Call& op) {
  SetOut(op, AttendToSelf(op, op.Input(), InputIfAny(op, "attn_mask"), FlashSight(op)));
}

void SelfAttention(Call& op) {
  SetOut(op, AttendToSelf(op, op.Input(), {}, Sight::kAll, op.Real("alpha")));
}

void MaskedSoftmax(Call& op) {
  const Array<double> scores = op.Copy<double>(op.Input());
  if (op.Has("mask")) Added(op, scores, op.Input("mask"));
  Normalise(scores, op.Has("mask") ? Sight::kAll : Sight::kFromStart);
  op.Set(scores);
}

// Turns pairs of features by an angle that grows with the step. In Paddle's sense of the "neox"
// style, a pair are neighbours, and else they lie half the features apart.
void RotaryEmbedding(Call& op) {
  const bool pairs_neighbours = op.Flag("use_neox_rotary_style");
  const int step_axis = op.Flag("time_major") ? 0 : 1;
  const double base = op.Has("rotary_emb_base") ? op.Real("rotary_emb_base") : 10000;
  const bool has_tables = op.Has("sin") && op.Has("cos");
  const bool has_positions = has_tables && op.Has("position_ids");
  const auto sines = has_tables ? op.As<double>("sin") : Array<const double>();
  const auto cosines = has_tables ? op.As<double>("cos") : Array<const double>();
  const auto positions = has_positions ? op.As<int64_t>("position_ids") : Array<const int64_t>();
  for (const int operand : {0, 1, 2}) {
    if (!op.Has(operand)) continue;
    const auto x = op.As<double>(operand);
    const int64_t size = x.dim(3);
    const Array<double> out = op.New<double>(x.shape());
    ForEachPosition(x.shape(), [&](const Dims& at) {
      const int64_t i = at[3];
      const int64_t step =
          has_positions ? positions(at[1 - step_axis], at[step_axis]) : at[step_axis];
      const int64_t partner = pairs_neighbours ? i ^ 1 : (i + size / 2) % size;
      const double angle = step / std::pow(base, static_cast<double>(i - i % 2) / size);
      const double sine = has_tables ? sines[step * size + i] : std::sin(angle);
      const double cosine = has_tables ? cosines[step * size + i] : std::cos(angle);
      out.at(at) =
          x.at(at) * cosine + x(at[0], at[1], at[2], partner) * (partner > i ? -sine : sine);
    });
    op.Set(operand, out);
  }
}

// The two halves of a transformer's layer.

Array<double> LayerNorm(const Call& op, const Tensor& input, Field scale, Field bias,
                        std::string_view epsilon) {
  const Array<double> x = op.Copy<double>(input);
  const int64_t size = x.dim(-1);
  const Array<const double> factors =
      op.Has(scale) ? op.As<double>(scale) : op.New<double>({size}, 1);
  const double least = op.Real(epsilon);
  for (int64_t first = 0; first < x.size(); first += size) {
    double mean = 0;
    double variance = 0;
    for (int64_t i = 0; i < size; ++i) mean += x[first + i] / size;
    for (int64_t i = 0; i < size; ++i) variance += std::pow(x[first + i] - mean, 2) / size;
    for (int64_t i = 0; i < size; ++i)
      x[first + i] = (x[first + i] - mean) / std::sqrt(variance + least) * factors[i];
  }
  return op.Has(bias) ? Added(op, x, op.Input(bias)) : x;
}

void AttentionBlock(Call& op) {
  constexpr size_t kOut = 19;
  if (op.Has("cache_kv") || op.Int("ring_id") != -1)
    throw Error("pirkit runs it only without a cache, and on one device");
  const Dims& shape = op.Input().shape();
  const bool norms_first = op.Flag("pre_layer_norm");
  const Tensor x = norms_first
                       ? LayerNorm(op, op.Input(), "ln_scale", "ln_bias", "epsilon").tensor()
                       : op.Input();
  // The weight is [feature, 3 * feature], or else [3, head, head's feature, feature].
  const bool is_flat = op.Flag("transpose_qkv_wb");
  const Tensor& weight = op.Input("qkv_weight");
  if (!is_flat && weight.shape().size() != 4) ThrowWrongRank(weight.shape(), 4);
  const int64_t heads = is_flat ? op.Int("num_heads") : weight.shape()[1];
  if (heads < 1) throw Error("it needs at least one head");
  const Array<double> packed =
      Affine(op, x, is_flat ? weight : weight.Reshaped({3 * heads * weight.shape()[2], shape[2]}),
             InputIfAny(op, "qkv_bias"), !is_flat);
  const int64_t size = packed.dim(2) / 3;
  const Tensor mixed =
      AttendToSelf(op, packed.tensor().Reshaped({shape[0], shape[1], 3, heads, size / heads}),
                   InputIfAny(op, "src_mask"));
  const Array<double> rows =
      Dropped(op, op.Copy<double>(mixed).Reshaped({shape[0], shape[1], size}), "attn_dropout_rate",
              "attn_dropout_implementation");
  const Array<double> out = Dropped(
      op,
      Affine(op, rows.tensor(), op.Input("out_linear_weight"), InputIfAny(op, "out_linear_bias")),
      "dropout_rate", "dropout_implementation");
  if (op.Flag("add_residual")) Added(op, out, op.Input());
  SetOut(op,
         (norms_first ? out : LayerNorm(op, out.tensor(), "ln_scale_2", "ln_bias_2", "ln_epsilon"))
             .tensor(),
         kOut);
}

void FeedForwardBlock(Call& op) {
  if (op.Int("ring_id") != -1) throw Error("pirkit runs it only on one device");
  const bool norms_first = op.Flag("pre_layer_norm");
  const Tensor x = norms_first
                       ? LayerNorm(op, op.Input(), "ln1_scale", "ln1_bias", "ln1_epsilon").tensor()
                       : op.Input();
  const Array<double> hidden =
      Activated(Affine(op, x, op.Input("linear1_weight"), InputIfAny(op, "linear1_bias")),
                op.Text("act_method"));
  Dropped(op, hidden, "dropout1_prob", "dropout1_implementation");
  const Array<double> out = Dropped(
      op, Affine(op, hidden.tensor(), op.Input("linear2_weight"), InputIfAny(op, "linear2_bias")),
      "dropout2_prob", "dropout2_implementation");
  if (op.Flag("add_residual")) Added(op, out, op.Input());
  op.Set(norms_first ? out : LayerNorm(op, out.tensor(), "ln2_scale", "ln2_bias", "ln2_epsilon"));
}

constexpr Kernel kKernels[] = {
    {"flash_attn", FlashAttention},
    {"flash_attn_qkvpacked", FlashAttentionPacked},
    {"flash_attn_unpadded", FlashAttentionUnpadded},
    {"fused_rotary_position_embedding", RotaryEmbedding},
    {"fused_softmax_mask fused_softmax_mask_upper_triangle", MaskedSoftmax},
    {"memory_efficient_attention", MemoryEfficientAttention},
    {"self_dp_attention", SelfAttention},
    {"fused_attention", AttentionBlock},
    {"fused_feedforward", FeedForwardBlock},
};

}  // namespace

Family GetFamily() { return {{}, kKernels}; }

}  // namespace pir::semantics::attention
