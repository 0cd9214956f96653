#include "translate/backward/lower.h"

#include <algorithm>

namespace pir::backward {
namespace {

// The release whose kernels give legacy ops their meaning.
constexpr Release kOldRelease = Release::k2_6;

// Whether no op from `first` up to `last` can overwrite a tensor. It looks only a short way.
bool IsQuietBetween(const Operation* first, const Operation* last) {
  constexpr int kReach = 64;
  for (int i = 0; i < kReach && first != nullptr && first != last; ++i, first = first->next()) {
    if (first->name().ends_with('_') || first->num_regions() != 0) return false;
  }
  return first == last;
}

// Paddle 3 stacks a list of sizes into one tensor. A legacy op takes the list itself, which shows
// its readers the constant items.
void PassListsUnstacked(Operation& op, const Plan& plan) {
  for (size_t i = 0; i < std::min<size_t>(plan.operands.size(), op.num_operands()); ++i) {
    Operation* const stack = op.operand(i).defining_op();
    if (plan.operands[i].list_slot.empty() || stack == nullptr || stack->name() != "pd_op.stack")
      continue;
    const Value list = stack->operand(0);
    if (!list.type().is(TypeKind::kVector) ||
        !std::ranges::all_of(list.type().elements(), HasOneElement) || !IsQuietBetween(stack, &op))
      continue;
    op.set_operand(i, list);
    if (stack->use_empty()) stack->Erase();
  }
}

// Paddle 3 makes a constant by filling a tensor that it has just made for the purpose.
bool MakeConstantDirectly(Operation& op) {
  if (op.name() != "pd_op.assign_value_") return false;
  Operation* const blank = op.operand(0).defining_op();
  if (blank == nullptr || blank->name() != "pd_op.full" ||
      op.operand(0).first_use()->next() != nullptr)
    return false;
  const Operation* const constant =
      Builder::Before(op).Create("pd_op.assign_value", {}, op.result_types(), op.attributes());
  op.result(0).ReplaceAllUsesWith(constant->result(0));
  op.Erase();
  blank->Erase();
  return true;
}

class Lowerer {
 public:
  Lowerer(Release release, Plans& plans, Faults& faults)
      : release_(release), plans_(plans), faults_(faults) {
    for (const Lowering& lowering : AllLowerings()) lowerings_[lowering.rewrite.op] = &lowering;
  }

  // The parts of a rewrite are simpler than its op, so this ends.
  void Visit(Operation& op) {
    faults_.Guard(op, [&] {
      if (MakeConstantDirectly(op)) return;
      const releases::Rewrite* const rewrite = RewriteFor(op);
      if (rewrite == nullptr) return PassListsUnstacked(op, plans_.For(op));
      const releases::Parts parts = Apply(*rewrite, op, release_, release_, plans_.specs());
      for (Operation* const part : parts.pending) Visit(*part);
    });
  }

 private:
  const releases::Rewrite* RewriteFor(const Operation& op) {
    const Plan& plan = plans_.For(op);
    std::string_view name = op.name();
    if (plan.spec == nullptr || !name.starts_with("pd_op.")) return nullptr;
    name.remove_prefix(name.find('.') + 1);
    if (name.ends_with('_')) name.remove_suffix(1);
    if (const auto* const changed = releases::FindChangeOfMeaning(op.name(), release_, kOldRelease))
      return changed;
    if (const auto own = lowerings_.find(name); own != lowerings_.end()) {
      const Lowering& lowering = *own->second;
      if (!plan.Obstacle(op).empty() || (lowering.is_needed != nullptr && lowering.is_needed(op)))
        return &lowering.rewrite;
    }
    return plan.role == Role::kUnwritable ? releases::FindRewrite(*plan.spec, nullptr) : nullptr;
  }

  Release release_;
  Plans& plans_;
  Faults& faults_;
  absl::flat_hash_map<std::string_view, const Lowering*> lowerings_;
};

}  // namespace

void Lower(Program& program, Plans& plans, Faults& faults) {
  Lowerer lowerer(program.release(), plans, faults);
  program.block()->Walk([&](Operation& op) { lowerer.Visit(op); });
}

}  // namespace pir::backward
