#include "transform/runtimes/forms/squeezes.h"

#include <algorithm>
#include <set>
#include <vector>

namespace pir::transform {
namespace {

bool IsOpenAt(Value value, size_t rank, size_t axis) {
  const Type type = value ? value.type() : Type();
  return type.is(TypeKind::kTensor) && type.dims().size() == rank && type.dims()[axis] == kDynamic;
}

// A size that the program computes or slices may be open and yet always be 1.
bool ChoosesSizes(const Operation& op, const ProgramSpecs& specs) {
  const OpSpec* const spec = specs.Of(op);
  if (spec == nullptr || spec->type_rule.name == "slice") return true;
  const OpUse use(op, specs);
  return std::ranges::any_of(spec->operands, [&](const ValueSpec& field) {
    const Value operand = use.Operand(field.name);
    return field.kind == ValueKind::kInts && operand && operand.type() && !use.Numbers(field.name);
  });
}

// Whether the axis is open in a chain of tensors that starts at an input.
bool FollowsAnInput(Value value, size_t axis, const ProgramSpecs& specs) {
  const size_t rank = value.type().dims().size();
  const auto is_open = [&](Value other) { return IsOpenAt(other, rank, axis); };
  if (!is_open(value)) return false;
  while (const Operation* const maker = value.defining_op()) {
    if (maker->num_operands() == 0) return maker->naming() != Naming::kNone;
    const std::vector<Value> operands = maker->operands();
    const auto earlier = std::ranges::find_if(operands, is_open);
    if (earlier == operands.end() || ChoosesSizes(*maker, specs)) return false;
    value = *earlier;
  }
  return false;
}

bool TakesAnyRank(const Operation& op, const ProgramSpecs& specs) {
  constexpr std::string_view kRules[] = {"same",       "copy",      "scale",
                                         "arithmetic", "broadcast", "along"};
  const OpSpec* const spec = specs.Of(op);
  return spec != nullptr && op.num_results() > 0 &&
         std::ranges::count(kRules, spec->type_rule.name) != 0;
}

// Whether it reaches an output, and meets only ops that take any rank.
bool HandsOnItsRank(Value value, const ProgramSpecs& specs) {
  bool is_fetched = false;
  std::set<const Operation*> seen;
  for (std::vector<Value> pending = {value}; !pending.empty();) {
    const Value next = pending.back();
    pending.pop_back();
    for (const Use& use : next.uses()) {
      const Operation& reader = *use.owner();
      if (reader.naming() == Naming::kFetch || reader.naming() == Naming::kShadowOutput) {
        is_fetched = true;
      } else if (!TakesAnyRank(reader, specs)) {
        return false;
      } else if (seen.insert(&reader).second) {
        pending.push_back(reader.result(0));
      }
    }
  }
  return is_fetched;
}

}  // namespace

bool LeavesRankOpen(const OpUse& squeeze) {
  const Value x = squeeze.Operand("x");
  const std::optional<std::vector<double>> axes = squeeze.Numbers("axis");
  if (!x || !x.type().is(TypeKind::kTensor) || !axes || squeeze.op().num_results() == 0)
    return false;
  const auto rank = static_cast<double>(x.type().dims().size());
  const auto may_stay = [&](double axis) {
    if (axis < 0) axis += rank;
    return axis >= 0 && axis < rank &&
           FollowsAnInput(x, static_cast<size_t>(axis), squeeze.specs());
  };
  const bool is_open = axes->empty() ? std::ranges::count(x.type().dims(), kDynamic) != 0
                                     : std::ranges::any_of(*axes, may_stay);
  return is_open && HandsOnItsRank(squeeze.op().result(0), squeeze.specs());
}

}  // namespace pir::transform
