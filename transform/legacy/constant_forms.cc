// Paddle 3 makes constants in forms that Paddle 2 runs, but OpenVINO and Lite do not.
#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "transform/engine/algebra.h"
#include "transform/engine/constants.h"
#include "transform/legacy/lower.h"

namespace pir::transform {
namespace {

void Retype(Rewriter& e, DataType dtype, std::span<const int64_t> dims) {
  e.op().result(0).set_type(Type::Tensor(e.context(), dtype, dims));
  e.Set("dtype", dtype);
}

// The result of a constant that is read, or null.
Value UsedTensor(const Operation& op) {
  return op.num_operands() == 0 && op.num_results() == 1 && !op.use_empty() &&
                 op.result(0).type().is(TypeKind::kTensor)
             ? op.result(0)
             : Value();
}

// Lite cannot fill a tensor of rank 0. Beside one of a higher rank, [1] broadcasts alike.
void GiveAnAxis(Rewriter& e) {
  const Value value = UsedTensor(e.op());
  const auto is_broadcast = [&](const Use& use) {
    const Operation& user = *use.owner();
    const OpSpec* const spec = e.specs().Of(user);
    return spec != nullptr &&
           (spec->type_rule.name == "broadcast" || spec->type_rule.name == "arithmetic") &&
           user.num_operands() == 2 && !spec->Writes(use.index()) &&
           user.operand(1 - use.index()).type() && Rank(user.operand(1 - use.index())) > 0;
  };
  if (!value || Rank(value) != 0 ||
      !std::all_of(value.uses().begin(), value.uses().end(), is_broadcast))
    return;
  Retype(e, Dtype(value), Dims{1});
  e.Set("shape", Dims{1});
}

// Three floats that add up to each number. None if a number is too large or too small for that.
std::vector<std::vector<Attribute>> FloatTerms(Context& context, std::vector<double> rests) {
  constexpr size_t kMostTerms = 3;
  std::vector<std::vector<Attribute>> terms;
  while (terms.empty() || std::ranges::any_of(rests, [](double rest) { return rest != 0; })) {
    if (terms.size() == kMostTerms) return {};
    terms.emplace_back();
    for (double& rest : rests) {
      if (std::isfinite(rest) && std::abs(rest) > std::numeric_limits<float>::max()) return {};
      const auto term = static_cast<float>(rest);
      terms.back().push_back(Attribute::Float32(context, term));
      rest = std::isfinite(rest) ? rest - term : 0;
    }
  }
  return terms;
}

// OpenVINO and Lite read no float64 values, and Paddle 2's exporter writes none.
Results NarrowValues(Rewriter& e) {
  const Value value = UsedTensor(e.op());
  const auto numbers = Dtype(value) == DataType::kFloat64 ? e.NumbersIn(value) : std::nullopt;
  const auto terms =
      numbers ? FloatTerms(e.context(), *numbers) : std::vector<std::vector<Attribute>>();
  if (terms.empty()) return {};
  const Type narrow = Type::Tensor(e.context(), DataType::kFloat32, value.type().dims());
  const auto is_narrowing = [&](const Use& use) {
    return use.owner()->name() == "pd_op.cast" &&
           use.owner()->result_types() == std::vector{narrow};
  };
  // The casts then change nothing, and become copies.
  if (std::all_of(value.uses().begin(), value.uses().end(), is_narrowing)) {
    Retype(e, DataType::kFloat32, narrow.dims());
    return {};
  }
  Value sum;
  for (const std::vector<Attribute>& term : terms) {
    const Value part =
        e.Variant("assign_value", {},
                  {{"values", Attribute::Array(e.context(), term)}, {"dtype", DataType::kFloat32}},
                  {narrow})[0];
    const Value wide = e.Cast(part, DataType::kFloat64);
    sum = sum ? e.Emit("add", {sum, wide}) : wide;
  }
  return {sum};
}

}  // namespace

Patterns ConstantForms() {
  return {Editing("constant-axis", Ops("full"), GiveAnAxis),
          {"float-terms", Ops("assign_value"), "", NarrowValues},
          IdleCast()};
}

}  // namespace pir::transform
