// Normalisation.
#include <fmt/format.h>

#include "semantics/family.h"

namespace pir::semantics::norms {
namespace {

// Requires that each of the operands so named that is present has `count` elements.
void RequireWeights(const Query& op, std::initializer_list<std::string_view> names, Size count) {
  for (const std::string_view name : names) {
    if (!op.Has(name)) continue;
    const size_t operand = op.Operand(name);
    if (Product(op.Shape(operand)) != count) {
      Fail("V320", fmt::format("{} must have {} elements to suit {}", op.Describe(operand),
                               Str(count), op.Describe(0)));
    }
  }
}

// The channel count of an op with a scale and a bias for each, whose result is like its input.
Size PerChannel(Query& op) {
  const Sizes shape = op.Shape(0, 2);
  const Size channels = shape[op.ChannelAxis(shape.size())];
  RequireWeights(op, {"scale", "bias", "mean", "variance"}, channels);
  op.Set(shape);
  return channels;
}

void ChannelNorm(Query& op) { PerChannel(op); }

void BatchNorm(Query& op) {
  PerChannel(op);
  op.SetLike(1, op.Operand("mean"));
  op.SetLike(2, op.Operand("variance"));
}

void GroupNorm(Query& op) {
  const Size channels = PerChannel(op);
  const Size groups = op.Int("groups");
  RequireAtLeast("groups", {groups}, 1);
  if (channels % groups != 0) {
    Fail("V320",
         fmt::format("{} channels do not divide into {} groups", Str(channels), Str(groups)));
  }
  for (const size_t i : {1, 2}) op.result(i).shape = {op.Shape(0)[0], groups};
}

void LayerNorm(Query& op) {
  const Sizes shape = op.Shape(0, 1);
  const size_t axis = Axis(op.Int("begin_norm_axis"), shape.size());
  RequireWeights(op, {"scale", "bias"}, Product(Part(shape, axis)));
  op.Set(shape);
  const Sizes rows = Part(shape, 0, axis);
  for (const size_t i : {1, 2}) {
    // Legacy programs declare the statistics flat, and Paddle 3 does not.
    ResultType& statistic = op.result(i);
    const Type declared = op.Declared(i);
    statistic.shape = declared && declared.dims().size() == 1 ? Sizes{Product(rows)} : rows;
  }
}

constexpr TypeFunction kTypeRules[] = {
    {"channel_norm", ChannelNorm},
    {"batch_norm", BatchNorm},
    {"group_norm", GroupNorm},
    {"layer_norm", LayerNorm},
};

}  // namespace

Family GetFamily() { return {kTypeRules, {}}; }

}  // namespace pir::semantics::norms
