// Paddle 3 makes constants in forms that Paddle 2 runs, but OpenVINO and Lite do not.
#include <algorithm>
#include <cmath>
#include <vector>

#include "translate/backward/lower.h"
#include "translate/releases/algebra.h"
#include "translate/releases/constants.h"

namespace pir::backward {
namespace {

using releases::Dtype;
using releases::Rank;

void Retype(Operation& constant, DataType dtype, std::span<const int64_t> dims) {
  Context& context = constant.context();
  constant.result(0).set_type(Type::Tensor(context, dtype, dims));
  constant.set_attribute("dtype", Attribute::Of(context, dtype));
}

// Lite cannot fill a tensor of rank 0. Beside one of a higher rank, [1] broadcasts alike.
void GiveAnAxis(Operation& full, Plans& plans) {
  const Value value = full.result(0);
  const auto is_broadcast = [&](const Use& use) {
    const Operation& user = *use.owner();
    const OpSpec* const spec = plans.For(user).spec;
    return spec != nullptr &&
           (spec->shape.starts_with("broadcast") || spec->shape.starts_with("arithmetic")) &&
           user.num_operands() == 2 && !releases::IsWrite(use) &&
           user.operand(1 - use.index()).type() && Rank(user.operand(1 - use.index())) > 0;
  };
  if (Rank(value) != 0 || !std::all_of(value.uses().begin(), value.uses().end(), is_broadcast))
    return;
  constexpr int64_t kOne[] = {1};
  Retype(full, Dtype(value), kOne);
  full.set_attribute("shape", Attribute::IntArray(full.context(), kOne));
}

// OpenVINO reads no float64 values. Those that are cast at once, or that are exact, need not be.
void NarrowValues(Operation& constant) {
  const Value value = constant.result(0);
  const auto numbers = releases::NumbersIn(value);
  if (Dtype(value) != DataType::kFloat64 || !numbers) return;
  const auto is_narrowing = [](const Use& use) {
    return use.owner()->name() == "pd_op.cast" && use.owner()->num_results() == 1 &&
           Dtype(use.owner()->result(0)) == DataType::kFloat32;
  };
  const auto fits = [](double number) {
    return !std::isfinite(number) || std::isfinite(static_cast<float>(number));
  };
  const auto is_exact = [](double number) { return static_cast<float>(number) == number; };
  const Type wide = value.type();
  if (std::all_of(value.uses().begin(), value.uses().end(), is_narrowing) &&
      std::ranges::all_of(*numbers, fits)) {
    Retype(constant, DataType::kFloat32, wide.dims());
  } else if (std::ranges::all_of(*numbers, is_exact)) {
    const AttributeSet dtype =
        AttributeSet::Get(constant.context(), {{"dtype", constant.attribute("dtype")}});
    Operation* const cast = Builder::After(constant).Create("pd_op.cast", {Value()}, {wide}, dtype);
    value.ReplaceAllUsesWith(cast->result(0));
    cast->set_operand(0, value);
    Retype(constant, DataType::kFloat32, wide.dims());
  }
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
