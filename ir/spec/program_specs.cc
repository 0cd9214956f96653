#include "ir/spec/program_specs.h"

#include <algorithm>

#include "ir/spec/op_view.h"

namespace pir {

const OpSpec* ProgramSpecs::Of(const Operation& op) const {
  const auto [entry, is_new] = found_.try_emplace(op.op_name().id());
  if (is_new) entry->second = table_.Find(op.name(), release_);
  return entry->second;
}

bool ProgramSpecs::Writes(const Operation& op, size_t operand) const {
  const OpSpec* const spec = Of(op);
  if (spec == nullptr || !spec->Writes(operand)) return spec == nullptr;
  const OpView view(*spec, op.attributes(), release_);
  return operand == spec->UpdatedBy(0).value_or(0) || !view.Flag("is_test") ||
         view.Flag("trainable_statistics");
}

bool ProgramSpecs::WritesAny(const Operation& op) const {
  return Of(op) == nullptr || std::ranges::any_of(Of(op)->operands, &ValueSpec::written);
}

bool ProgramSpecs::IsOverwritten(Value value) const {
  constexpr int kMostUses = 64;
  int uses = 0;
  return std::any_of(value.uses().begin(), value.uses().end(),
                     [&](const Use& use) { return ++uses > kMostUses || IsWrite(use); });
}

Attribute ProgramSpecs::ConstantOf(Value value) const {
  const Operation* const op = value.defining_op();
  return op != nullptr && Has(*op, Effect::kConstant) ? op->attribute(Of(*op)->constant)
                                                      : Attribute();
}

}  // namespace pir
