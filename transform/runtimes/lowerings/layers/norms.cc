// Lowerings of norms, and of other layers that are a formula of their weights.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "transform/runtimes/lowerings/layers/topics.h"

namespace pir::transform::layers {
namespace {

// The last axis gets a mean of 0 and a variance of 1.
Term Standardised(Rewriter& e, const Term& x) {
  const Term deviation = x - x.Reduced("mean", -1, true);
  const Term variance = (deviation * deviation).Reduced("mean", -1, true);
  return deviation / (variance + e.Get("epsilon").as_double()).Apply("sqrt");
}

Term WithScaleAndBias(Rewriter& e, Term x, int64_t axis) {
  const auto weight = [&](std::string_view name) {
    return InputOf(e, name).As(x.dtype()).Along(axis, x.rank());
  };
  if (IsGiven(e, "scale")) x = x * weight("scale");
  return IsGiven(e, "bias") ? x + weight("bias") : x;
}

Results NormOfGroups(Rewriter& e) {
  const Term x = Images(e);
  const Length groups = e.op().attribute("groups") ? e.Get("groups").as_int() : x.Size(1);
  const Term y = Standardised(e, x.Reshape({0, groups, -1}));
  return {WithScaleAndBias(e, y.Reshape(x.Sizes()), 1).value()};
}

Results NormOfRows(Rewriter& e) {
  const Term x = InputOf(e, "x");
  Lengths rows(AxisOf(x.value(), e.Get("begin_norm_axis").as_int()), 0);
  const int64_t axis = std::ssize(rows);
  if (axis + 1 == x.rank()) return {WithScaleAndBias(e, Standardised(e, x), axis).value()};
  rows.emplace_back(-1);
  return {WithScaleAndBias(e, Standardised(e, x.Reshape(rows)), axis).Reshape(x.Sizes()).value()};
}

Results NormOfBatch(Rewriter& e) {
  const Term x = Images(e);
  const bool is_frozen = e.Get("use_global_stats").as_bool() ||
                         (e.Get("is_test").as_bool() && !e.Get("trainable_statistics").as_bool());
  const Term rows = x.Reshape({0, 0, -1}).Transpose({1, 0, 2}).Reshape({0, -1});
  // In training, Paddle leaves a channel of one element as it is.
  if (!is_frozen && rows.Size(1).Is(1)) return {x.Apply("assign").value()};
  const Term mean = is_frozen ? InputOf(e, "mean") : rows.Reduced("mean", 1);
  const Term deviation = rows - mean.Along(0, 2);
  const Term variance =
      is_frozen ? InputOf(e, "variance") : (deviation * deviation).Reduced("mean", 1);
  const Term spread = (variance + e.Get("epsilon").as_double()).Apply("sqrt");
  const auto by_channel = [&](const Term& vector) {
    return vector.As(x.dtype()).Along(1, x.rank());
  };
  return {WithScaleAndBias(e, (x - by_channel(mean)) / by_channel(spread), 1).value()};
}

Results ScaleChannels(Rewriter& e) {
  const Term x = InputOf(e, "x");
  const bool is_first = e.Get("data_layout").as_string() == "NCHW";
  if (x.rank() < 2) return {};
  return {WithScaleAndBias(e, x, is_first ? 1 : x.rank() - 1).value()};
}

Results SpectralNorm(Rewriter& e) {
  constexpr int64_t kMostIterations = 100;
  const int64_t iterations = e.Get("power_iters").as_int();
  if (iterations > kMostIterations) return {};
  const Term weight = InputOf(e, "weight");
  Dims order(weight.rank());
  std::iota(order.begin(), order.end(), 0);
  const auto axis = order.begin() + AxisOf(weight.value(), e.Get("dim").as_int());
  std::rotate(order.begin(), axis, axis + 1);
  const Term matrix = weight.Transpose(order).Reshape({0, -1});
  const auto unit = [&](const Term& row) {
    return row / ((row * row).Reduced("sum", 1, true).Apply("sqrt") + e.Get("eps").as_double());
  };
  Term u = InputOf(e, "u").Reshape({1, -1});
  Term v = InputOf(e, "v").Reshape({1, -1});
  for (int64_t i = 0; i < iterations; ++i) {
    v = unit(u.Times(matrix));
    u = unit(v.Times(matrix, true));
  }
  return {(weight / (u.Times(matrix) * v).Reduced("sum", 1)).value()};
}

Results BilinearForm(Rewriter& e) {
  const Term weight = InputOf(e, "weight");
  const Term halves = InputOf(e, "x")
                          .Times(weight.Transpose({1, 0, 2}).Reshape({0, -1}))
                          .Reshape({0, weight.Size(0), weight.Size(2)});
  const Term y = (halves * InputOf(e, "y").Reshape({0, 1, weight.Size(2)})).Reduced("sum", 2);
  return {(IsGiven(e, "bias") ? y + InputOf(e, "bias") : y).value()};
}

Results IdleDropout(Rewriter& e) {
  if (!e.Get("is_test").as_bool()) return {};
  const Term x = InputOf(e, "x");
  if (e.Get("mode").as_string() == "upscale_in_train") return {x.Apply("assign").value()};
  const std::optional<double> chance =
      IsGiven(e, "p") ? e.NumberIn(e.Optional("p")) : e.Get("p").as_double();
  if (!chance) return {};
  return {e.Emit("multiply", {x.value(), e.Number(1 - *chance, x.dtype())})};
}

Results LookUpRows(Rewriter& e) {
  const Term ids = InputOf(e, "x");
  const Term table = InputOf(e, "weight");
  const Term flat = ids.Reshape({-1});
  Term rows = table.Take(0, flat);
  if (const int64_t padding = e.Get("padding_idx").as_int(); padding != -1) {
    const Term is_kept = flat.With("not_equal", flat.Like(Length(padding)));
    rows = rows * is_kept.As(table.dtype()).Along(0, 2);
  }
  Lengths sizes = ids.Sizes();
  sizes.push_back(table.Size(1));
  return {rows.Reshape(sizes).value()};
}

// Its operands are [batch, step, head, feature]. Several heads of queries may share one of keys.
Results Attention(Rewriter& e) {
  if (!e.Get("is_test").as_bool() && e.Get("dropout").as_double() != 0) return {};
  const Term queries = InputOf(e, "q").Transpose({0, 2, 1, 3});
  const auto by_head = [&](std::string_view name) {
    const Term x = InputOf(e, name).Transpose({0, 2, 1, 3});
    const Length sharing = queries.Size(1) / x.Size(1);
    return sharing.Is(1) ? x : x.Take(1, CellsOf(e, x.Size(1), sharing).row);
  };
  Term scores = queries.Times(by_head("k"), true) / std::sqrt(queries.Size(3).known());
  if (IsGiven(e, "attn_mask")) scores = scores + InputOf(e, "attn_mask").As(scores.dtype());
  if (!e.Get("causal").as_bool())
    return {scores.Apply("softmax").Times(by_head("v")).Transpose({0, 2, 1, 3}).value()};
  // The last query sees all keys, and a query that sees none gives zeros.
  const Term query = Counting(e, scores.Size(2));
  const Term last = (query + query.Like(scores.Size(3) - scores.Size(2))).Along(0, 2);
  const Term is_hidden = last.Below(Counting(e, scores.Size(3)).Along(1, 2)).As(scores.dtype());
  const double lowest = scores.dtype() == DataType::kFloat16 ? -6e4 : -1e30;
  const Term weights = (scores + (is_hidden * lowest)).Apply("softmax") * (1 - is_hidden);
  return {weights.Times(by_head("v")).Transpose({0, 2, 1, 3}).value()};
}

}  // namespace

Patterns NormLowerings() {
  return {
      {"group-norm", Refused("group_norm instance_norm"), "rewritten as mean, sqrt and divide",
       NormOfGroups},
      {"layer-norm", Refused("layer_norm"), "rewritten as mean, sqrt and divide", NormOfRows},
      {"batch-norm", Refused("batch_norm"), "rewritten as subtract and divide", NormOfBatch},
      {"affine-channel", Refused("affine_channel"), "rewritten as multiply and add", ScaleChannels},
      {"spectral-norm", Refused("spectral_norm"), "rewritten as matmul and divide", SpectralNorm},
      {"bilinear-form", Refused("bilinear"), "rewritten as matmul and sum", BilinearForm},
      {"idle-dropout", Refused("dropout"), "rewritten as a constant factor", IdleDropout},
      {"embedding", Refused("embedding"), "rewritten as gather", LookUpRows},
      {"attention", Refused("flash_attn"), "rewritten as matmul and softmax", Attention},
  };
}

}  // namespace pir::transform::layers
