#include "semantics/types/inference.h"

namespace pir::semantics {

Inference::Inference(const Program& program, const SpecTable& specs)
    : specs_(program, specs), facts_(program), written_(program.context().value_count()) {
  FindWrittenValues(*program.block());
}

// A `full` that a loop increments in place is no constant. Any tensor may be written that goes into
// or out of a region.
void Inference::FindWrittenValues(const Block& top) {
  std::vector<const Block*> blocks = {&top};
  while (!blocks.empty()) {
    const Block& block = *blocks.back();
    blocks.pop_back();
    for (const Operation& op : block) {
      for (size_t i = 0; i < op.num_regions(); ++i) blocks.push_back(&op.region(i).block());
      const bool crosses = op.num_regions() > 0 || specs_.Has(op, Effect::kTerminator);
      if (!crosses && !specs_.WritesAny(op)) continue;
      for (size_t i = 0; i < op.num_operands(); ++i) {
        if (crosses || specs_.Writes(op, i)) MarkWritten(op.operand(i));
      }
    }
  }
}

void Inference::MarkWritten(Value value) {
  absl::InlinedVector<Value, 4> pending = {value};
  while (!pending.empty()) {
    value = pending.back();
    pending.pop_back();
    if (!value || written_[value.id()]) continue;
    written_[value.id()] = true;
    const Operation* const op = value.defining_op();
    const OpSpec* const spec = op != nullptr ? specs_.Of(*op) : nullptr;
    for (size_t i = 0; spec != nullptr && i < op->num_operands(); ++i) {
      if (spec->Aliases(value.index(), i)) pending.push_back(op->operand(i));
    }
  }
}

std::optional<Contradiction> Inference::Infer(const Operation& op) {
  const OpSpec* const spec = specs_.Of(op);
  if (spec == nullptr) {
    results_.assign(op.num_results(), {});
    return std::nullopt;
  }
  operands_.clear();
  for (size_t i = 0; i < op.num_operands(); ++i)
    operands_.push_back({facts_.type(op.operand(i)), facts_.elements(op.operand(i))});
  declared_.clear();
  for (size_t i = 0; i < op.num_results(); ++i) declared_.push_back(op.result(i).type());
  std::optional<Contradiction> contradiction = ApplyTypeRule(
      {{*spec, op.attributes(), specs_.release()}, operands_, declared_, &facts_}, results_);
  for (size_t i = 0; i < results_.size(); ++i) {
    if (written_[op.result(i).id()]) results_[i].elements.reset();
    facts_.set_elements(op.result(i), results_[i].elements);
  }
  return contradiction;
}

}  // namespace pir::semantics
