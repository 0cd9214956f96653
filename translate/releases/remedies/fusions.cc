// Faults of the predictor's passes that hit Paddle's own exports too, and the ways round them.
#include <algorithm>
#include <string>

#include "translate/releases/remedies/remedy.h"

namespace pir::releases {
namespace {

// No pass takes `tile` out, fuses it or runs it in place.
Value Fence(Expansion& e, Value x) {
  return e.Emit("tile", {x, e.Integers(std::vector<int64_t>(Rank(x) > 0 ? 1 : 0, 1))}, x.type());
}

bool IsForOneDnn(const Expansion& e, const Operation* op) {
  const OpSpec* const spec = op != nullptr ? e.Find(op->name()) : nullptr;
  return spec != nullptr && spec->Has(Quirk::kOneDnn, e.target());
}

Results SlopeAsTensor(Expansion& e, const Facts& /*facts*/) {
  const Value x = e.Input("x");
  if (Dtype(x) != DataType::kFloat32 || !IsForOneDnn(e, x.defining_op())) return {};
  if (Rank(x) < 2) return {e.Emit("leaky_relu", {Fence(e, x)}, x.type(), {}, e.op().attributes())};
  const Value slope = e.Number(e.Get("negative_slope").as_double(), Dtype(x));
  return {e.Emit("prelu", {x, Reshaped(e, slope, {1})}, x.type(),
                 {{"mode", Attribute::String(e.context(), "all")}})};
}

Results FenceProduct(Expansion& e, const Facts& /*facts*/) {
  const Value result = e.op().result(0);
  if (Dtype(result) != DataType::kFloat64) return {};
  Results operands = e.op().operands();
  for (Value& operand : operands) {
    if (IsForOneDnn(e, operand.defining_op())) operand = Fence(e, operand);
  }
  const bool is_fused = std::any_of(result.uses().begin(), result.uses().end(),
                                    [&](const Use& use) { return IsForOneDnn(e, use.owner()); });
  if (!is_fused && operands == e.op().operands()) return {};
  const Value product =
      e.EmitOp(e.plain_name(), operands, e.op().result_types(), {}, e.op().attributes())->result(0);
  return {is_fused ? Fence(e, product) : product};
}

// Each plain reader of a oneDNN result gets a view of the same memory. The predictor takes that for
// a tensor which nobody else needs, and lets the reader work in place.
Results CopyForReaders(Expansion& e, const Facts& /*facts*/) {
  const Value result = e.op().result(0);
  if (Dtype(result) != DataType::kFloat32 || result.use_empty() ||
      result.first_use()->next() == nullptr)
    return {};
  const auto may_overwrite = [&](const Use& use) {
    const std::string name(use.owner()->name());
    const OpSpec* const in_place = e.Find(name.ends_with('_') ? name : name + '_');
    return in_place != nullptr && !IsForOneDnn(e, use.owner()) && use.owner()->num_results() > 0 &&
           Dtype(use.owner()->result(0)) == Dtype(result) &&
           use.index() == in_place->FindOperand("x").value_or(0);
  };
  if (std::none_of(result.uses().begin(), result.uses().end(), may_overwrite)) return {};
  Results results = e.Again();
  results[0] = Fence(e, results[0]);
  return results;
}

constexpr Remedy kFusionRemedies[] = {
    {"slope", Quirk::kOneDnnRejectsSlope, Side::kFault,
     "kept apart from the op before it, since the predictor crashes as it fuses them",
     SlopeAsTensor, "with oneDNN, the predictor may crash as it loads the model"},
    {"unfused-product", Quirk::kOneDnnFusesDoubles, Side::kFault,
     "kept apart from its neighbours, since the predictor has no fused kernel for float64",
     FenceProduct, "with oneDNN, the predictor may fail as it loads the model"},
    {"shared-result", Quirk::kOneDnn, Side::kFault,
     "its result is copied, since the predictor would let one reader overwrite it for the others",
     CopyForReaders, "with oneDNN, the predictor may give wrong results for any input"},
};

}  // namespace

std::span<const Remedy> FusionRemedies() { return kFusionRemedies; }

}  // namespace pir::releases
