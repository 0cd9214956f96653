// Uses of elementwise ops, reductions and products that some runtime gets wrong.
#include <algorithm>
#include <cmath>

#include "ir/base/dtypes.h"
#include "transform/engine/constants.h"
#include "transform/runtimes/use.h"

namespace pir::transform {
namespace {

std::span<const int64_t> DimsOfOperand(const OpUse& use, std::string_view name) {
  const Type type = use.Operand(name).type();
  return type ? type.dims() : std::span<const int64_t>();
}

// Two open sizes are taken to be equal.
bool IsStretchedComparison(const OpUse& use) {
  const Type y = use.Operand("y").type();
  return y && !HasOneElement(y) && !std::ranges::equal(DimsOfOperand(use, "x"), y.dims());
}

bool HasStretchedStacks(const OpUse& use) {
  const auto x = DimsOfOperand(use, "x");
  const auto y = DimsOfOperand(use, "y");
  const auto is_like = [](int64_t a, int64_t b) { return (a == 1) == (b == 1); };
  return x.size() > 2 && y.size() > 2 &&
         !std::equal(x.begin(), x.end() - 2, y.begin(), y.end() - 2, is_like);
}

std::string_view MakerOfOperand(const OpUse& use) {
  const Value x = use.Operand("x");
  const Operation* const maker = x ? x.defining_op() : nullptr;
  return maker != nullptr ? OpUse(*maker, use.specs()).name() : "";
}

bool FollowsArithmetic(const OpUse& use) {
  const std::string_view name = MakerOfOperand(use);
  return name == "add" || name == "subtract" || name == "multiply";
}

bool MeetsWeights(const OpUse& use) {
  if (use.Flag("keepdim") || use.op().num_results() == 0 ||
      std::ranges::count(DimsOfOperand(use, "x"), kDynamic) == 0)
    return false;
  const auto uses = use.op().result(0).uses();
  return std::any_of(uses.begin(), uses.end(), [&](const Use& reading) {
    const OpSpec* const spec = use.specs().Of(*reading.owner());
    if (spec == nullptr || spec->type_rule.name != "arithmetic" ||
        reading.owner()->num_operands() != 2)
      return false;
    const Type other = reading.owner()->operand(1 - reading.index()).type();
    return other && !HasOneElement(other) && std::ranges::count(other.dims(), kDynamic) == 0;
  });
}

// Vector instructions take eight numbers at once, and may go by their logarithms.
bool RaisesManyToWholePower(const OpUse& use) {
  constexpr double kLanes = 8;
  const auto exponent = use.Numbers("y");
  double count = 1;
  for (const int64_t size : DimsOfOperand(use, "x"))
    count *= size == kDynamic ? kLanes : static_cast<double>(size);
  return count >= kLanes && exponent && exponent->size() == 1 &&
         exponent->front() == std::trunc(exponent->front());
}

}  // namespace

Forms ArithmeticForms() {
  return {
      {"stretched-comparison",
       "equal not_equal less_than less_equal greater_than greater_equal logical_and logical_or "
       "logical_xor",
       "where its operands are broadcast", IsStretchedComparison},
      {"stretched-stacks", "matmul", "where its stacks of matrices are broadcast",
       HasStretchedStacks},
      {"with-vector", "matmul", "where an operand is a vector",
       [](const OpUse& use) {
         return DimsOfOperand(use, "x").size() == 1 || DimsOfOperand(use, "y").size() == 1;
       }},
      {"whole-power", "pow", "on negative numbers", RaisesManyToWholePower},
      {"steep", "leaky_relu", "where its slope is above 1",
       [](const OpUse& use) {
         const auto slope = use.Numbers("negative_slope");
         return slope && !slope->empty() && slope->front() > 1;
       }},
      {"open-from-end", "argmax argmin", "where a size is open, and its axis counts from the end",
       [](const OpUse& use) {
         const auto axis = use.Numbers("axis");
         return std::ranges::count(DimsOfOperand(use, "x"), kDynamic) > 0 && axis &&
                !axis->empty() && axis->front() < 0;
       }},
      {"to-number", "sum mean max min prod p_norm logsumexp all any", "where it gives one number",
       [](const OpUse& use) {
         const Type result = use.op().num_results() > 0 ? use.op().result(0).type() : Type();
         return result && result.dims().empty();
       }},
      {"of-integers", "divide floor_divide", "on integers",
       [](const OpUse& use) {
         return use.Operand("x").type() && IsInteger(use.Operand("x").type().dtype());
       }},
      {"odd-order", "p_norm", "where its order is not 2",
       [](const OpUse& use) { return use.Numbers("porder") != std::vector<double>{2}; }},
      {"one-of-several", "cumsum", "where it reads one of an op's several results",
       [](const OpUse& use) {
         const Operation* const maker = use.Operand("x") ? use.Operand("x").defining_op() : nullptr;
         return maker != nullptr && maker->num_results() > 1;
       }},
      {"before-weights", "sum mean", "where its result has an open size, and meets weights",
       MeetsWeights},
      {"other-bounds", "hardtanh", "where its bounds are not -1 and 1",
       [](const OpUse& use) {
         return use.Numbers("t_min") != std::vector<double>{-1} ||
                use.Numbers("t_max") != std::vector<double>{1};
       }},
      {"after-transposed", "hardswish", "after a transposed convolution",
       [](const OpUse& use) { return MakerOfOperand(use).ends_with("conv2d_transpose"); }},
      {"after-arithmetic", "abs", "after add, subtract or multiply", FollowsArithmetic},
  };
}

}  // namespace pir::transform
