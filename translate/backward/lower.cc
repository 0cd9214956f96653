#include "translate/backward/lower.h"

#include "transform/releases/rewrites.h"

namespace pir::backward {
namespace {

template <typename Entry>
const Entry* FindFor(std::span<const Entry> entries, std::string_view name) {
  constexpr std::string_view kDialect = "pd_op.";
  if (!name.starts_with(kDialect)) return nullptr;
  name.remove_prefix(kDialect.size());
  if (name.ends_with('_')) name.remove_suffix(1);
  for (const Entry& entry : entries) {
    for (const std::string_view op : Split(entry.ops, " ")) {
      if (op == name) return &entry;
    }
  }
  return nullptr;
}

class Lowerer {
 public:
  Lowerer(Release release, Plans& plans, Faults& faults)
      : release_(release), plans_(plans), faults_(faults) {}

  // `depth` counts the replacements that led to the op.
  void Visit(Operation& op, int depth) {
    if (op.erased()) return;
    // Inner ops go first, since they may move out.
    for (size_t i = 0; i < op.num_regions(); ++i) VisitAll(op.region(i).block());
    faults_.Guard(op, [&] { Replace(op, depth); });
  }

  void VisitAll(Block& block) {
    for (Operation& op : block) Visit(op, 0);
  }

 private:
  struct Remedies {
    const Adjustment* adjustment = nullptr;
    const Lowering* lowering = nullptr;
    const transform::Rewrite* rewrite = nullptr;
  };

  Remedies RemediesFor(const Operation& op, const Plan& plan) {
    const auto [entry, is_new] = remedies_.try_emplace(op.op_name().id());
    if (is_new && plan.spec != nullptr) {
      entry->second = {
          FindFor(AllAdjustments(), op.name()), FindFor(AllLowerings(), op.name()),
          plan.role == Role::kUnwritable ? transform::FindRewrite(*plan.spec, nullptr) : nullptr};
    }
    return entry->second;
  }

  void Replace(Operation& op, int depth) {
    if (op.name() == "pd_op.pylayer") return InlineLayer(op);
    const Plan& plan = plans_.For(op);
    const auto [adjustment, lowering, rewrite] = RemediesFor(op, plan);
    if (lowering == nullptr && rewrite == nullptr) {
      PassListsUnstacked(op, plan);
      if (adjustment == nullptr) return;
    }
    const std::vector<Value> operands = op.operands();
    if (adjustment != nullptr) {
      transform::Expansion expansion(op, release_, release_, plans_.specs());
      adjustment->adjust(expansion, op);
    }
    if (op.erased()) {
      // Its replacements need nothing more.
    } else if (lowering != nullptr && !plan.Obstacle(op).empty()) {
      Expand({.name = "", .op = "", .result = "", .expand = lowering->expand}, op, depth);
    } else if (rewrite != nullptr) {
      Expand(*rewrite, op, depth);
    } else {
      PassListsUnstacked(op, plan);
    }
    for (const Value operand : operands) {
      Operation* const maker = operand.defining_op();
      if (maker != nullptr && !maker->erased() && plans_.For(*maker).role == Role::kConstant &&
          maker->use_empty())
        maker->Erase();
    }
  }

  void Expand(const transform::Rewrite& rewrite, Operation& op, int depth) {
    transform::CheckDepth(depth);
    for (Operation* const part : Apply(rewrite, op, release_, release_, plans_.specs()).pending)
      Visit(*part, depth + 1);
  }

  Release release_;
  Plans& plans_;
  Faults& faults_;
  absl::flat_hash_map<uint32_t, Remedies> remedies_;
};

}  // namespace

void Lower(Program& program, Plans& plans, Faults& faults) {
  Lowerer(program.release(), plans, faults).VisitAll(*program.block());
}

}  // namespace pir::backward
