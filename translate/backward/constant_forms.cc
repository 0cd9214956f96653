// Paddle 3 makes constants in forms that Paddle 2 runs, but OpenVINO and Lite do not.
#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "translate/backward/lower.h"
#include "transform/releases/algebra.h"
#include "transform/releases/constants.h"

namespace pir::backward {
namespace {

using transform::Dtype;
using transform::Rank;

void Retype(Operation& constant, DataType dtype, std::span<const int64_t> dims) {
  Context& context = constant.context();
  constant.result(0).set_type(Type::Tensor(context, dtype, dims));
  constant.set_attribute("dtype", Attribute::Of(context, dtype));
}

std::vector<Operation*> ReadersOf(Value value) {
  std::vector<Operation*> readers;
  for (const Use& use : value.uses()) readers.push_back(use.owner());
  return readers;
}

// Lite cannot fill a tensor of rank 0. Beside one of a higher rank, [1] broadcasts alike.
void GiveAnAxis(Operation& full, Plans& plans) {
  const Value value = full.result(0);
  const auto is_broadcast = [&](const Use& use) {
    const Operation& user = *use.owner();
    const OpSpec* const spec = plans.For(user).spec;
    return spec != nullptr &&
           (spec->type_rule.name == "broadcast" || spec->type_rule.name == "arithmetic") &&
           user.num_operands() == 2 && !transform::IsWrite(use) &&
           user.operand(1 - use.index()).type() && Rank(user.operand(1 - use.index())) > 0;
  };
  if (Rank(value) != 0 || !std::all_of(value.uses().begin(), value.uses().end(), is_broadcast))
    return;
  constexpr int64_t kOne[] = {1};
  Retype(full, Dtype(value), kOne);
  full.set_attribute("shape", Attribute::IntArray(full.context(), kOne));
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
void NarrowValues(Operation& constant) {
  Context& context = constant.context();
  const Value value = constant.result(0);
  const auto numbers =
      Dtype(value) == DataType::kFloat64 ? transform::NumbersIn(value) : std::nullopt;
  auto terms = numbers ? FloatTerms(context, *numbers) : std::vector<std::vector<Attribute>>();
  if (terms.empty()) return;
  const Type wide = value.type();
  const Type narrow = Type::Tensor(context, DataType::kFloat32, wide.dims());
  const auto is_narrowing = [&](const Use& use) {
    return use.owner()->name() == "pd_op.cast" &&
           use.owner()->result_types() == std::vector{narrow};
  };
  if (std::all_of(value.uses().begin(), value.uses().end(), is_narrowing)) {
    Retype(constant, DataType::kFloat32, wide.dims());
    for (Operation* const cast : ReadersOf(value)) {
      const Value copy =
          Builder::Before(*cast).Create("pd_op.assign", {value}, {narrow})->result(0);
      cast->result(0).ReplaceAllUsesWith(copy);
      cast->Erase();
    }
    return;
  }

  Builder builder = Builder::Before(constant);
  const AttributeSet widening =
      AttributeSet::Get(context, {{"dtype", Attribute::Of(context, wide.dtype())}});
  Value sum;
  for (const std::vector<Attribute>& term : terms) {
    const AttributeSet attributes =
        constant.attributes().With(context, "values", Attribute::Array(context, term));
    Operation* const part = builder.Create(constant.name(), {}, {wide}, attributes);
    Retype(*part, DataType::kFloat32, wide.dims());
    const Value cast = builder.Create("pd_op.cast", {part->result(0)}, {wide}, widening)->result(0);
    sum = sum ? builder.Create("pd_op.add", {sum, cast}, {wide})->result(0) : cast;
  }
  value.ReplaceAllUsesWith(sum);
  constant.Erase();
}

}  // namespace

void ReformConstants(Program& program, Plans& plans) {
  program.block()->Walk([&](Operation& op) {
    if (plans.For(op).role != Role::kConstant || op.num_results() != 1 || op.use_empty() ||
        !op.result(0).type().is(TypeKind::kTensor))
      return;
    if (op.name() == "pd_op.full") GiveAnAxis(op, plans);
    if (op.name() == "pd_op.assign_value") NarrowValues(op);
  });
}

}  // namespace pir::backward
