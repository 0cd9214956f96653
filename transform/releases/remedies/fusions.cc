// Faults of the predictor's passes that hit Paddle's own exports too, and the ways round them.
#include <algorithm>
#include <string>

#include "transform/releases/detours.h"
#include "transform/releases/patterns.h"

namespace pir::transform {
namespace {

bool IsForOneDnn(const Rewriter& e, const Operation* op) {
  const OpSpec* const spec = op != nullptr ? e.specs().Of(*op) : nullptr;
  return spec != nullptr && spec->Has(Quirk::kOneDnn, e.target());
}

bool FollowsOneDnn(Rewriter& e) {
  const Value x = e.op().operand(0);
  return Dtype(x) == DataType::kFloat32 && IsForOneDnn(e, x.defining_op());
}

Results FenceInput(Rewriter& e) {
  Results operands = e.op().operands();
  operands[0] = Fence(e, operands[0]);
  return e.Again(operands);
}

Results FenceResult(Rewriter& e) {
  Results results = e.Again();
  results[0] = Fence(e, results[0]);
  return results;
}

template <typename Test>
bool HasReader(const Rewriter& e, const Test& test) {
  const auto uses = e.op().result(0).uses();
  return std::any_of(uses.begin(), uses.end(), test);
}

Results UnfuseSlope(Rewriter& e) { return FollowsOneDnn(e) ? FenceInput(e) : Results(); }

// The ops that pass values on check their types, and the others do not.
Results UnfuseShape(Rewriter& e) {
  const auto passes_on = [](const Use& use) {
    return !use.owner()->name().starts_with("pd_op.") || use.owner()->num_regions() > 0;
  };
  return FollowsOneDnn(e) && HasReader(e, passes_on) ? FenceInput(e) : Results();
}

Results UnfuseDoubles(Rewriter& e) {
  const auto may_fuse = [&](const Use& use) {
    if (HasJson(e.target()))
      return IsForOneDnn(e, use.owner()) && use.owner()->name() != "pd_op.cast";
    // Paddle 2 fuses only activations, which keep the type.
    const OpSpec* const spec = e.specs().Of(*use.owner());
    return spec != nullptr && spec->Has(Quirk::kOneDnn, kDefaultRelease) &&
           !spec->FindOperand("y") && use.owner()->num_results() == 1 &&
           use.owner()->result(0).type() == e.ResultType() && Rank(e.op().result(0)) > 0;
  };
  return Dtype(e.op().result(0)) == DataType::kFloat64 && HasReader(e, may_fuse) ? FenceResult(e)
                                                                                 : Results();
}

// Each plain reader of a oneDNN result gets a view of the same memory. The predictor takes that for
// a tensor which nobody else needs, and lets the reader work in place.
Results CopyForReaders(Rewriter& e) {
  const Value result = e.op().result(0);
  if (Dtype(result) != DataType::kFloat32 || result.use_empty() ||
      result.first_use()->next() == nullptr)
    return {};
  const auto may_overwrite = [&](const Use& use) {
    const std::string name(use.owner()->name());
    const OpSpec* const in_place =
        e.specs().table().Find(name.ends_with('_') ? name : name + '_', e.specs().release());
    return in_place != nullptr && !IsForOneDnn(e, use.owner()) && use.owner()->num_results() > 0 &&
           Dtype(use.owner()->result(0)) == Dtype(result) && in_place->UpdatedBy(0) == use.index();
  };
  return HasReader(e, may_overwrite) ? FenceResult(e) : Results();
}

}  // namespace

Patterns FusionRemedies() {
  return {
      {"slope", Fault(Quirk::kOneDnnRejectsSlope),
       "kept apart from the op before it, since the predictor crashes as it fuses them",
       UnfuseSlope, "with oneDNN, the predictor may crash as it loads the model"},
      {"unfused-doubles", Fault(Quirk::kOneDnnFusesDoubles),
       "kept apart from the op after it, since the predictor has no fused kernel for float64",
       UnfuseDoubles,
       "with oneDNN, the predictor may fail, or leave out the op after it, for any input"},
      {"unfused-shape", Fault(Quirk::kOneDnnFusesShape),
       "kept apart from the op before it, since the predictor would fuse them and lose its shape",
       UnfuseShape, "with oneDNN, the predictor may fail as it loads the model"},
      {"shared-result", Fault(Quirk::kOneDnn),
       "its result is copied, since the predictor would let one reader overwrite it for the others",
       CopyForReaders, "with oneDNN, the predictor may give wrong results for any input"},
  };
}

}  // namespace pir::transform
