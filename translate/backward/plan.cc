#include "translate/backward/plan.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/text.h>

#include "ir/base/strings.h"
#include "transform/engine/constants.h"

namespace pir::backward {
namespace {

constexpr std::pair<std::string_view, Role> kRoles[] = {
    {"builtin.combine", Role::kCombine},
    {"builtin.parameter", Role::kParameter},
    {"builtin.set_parameter", Role::kStore},
    {"builtin.shadow_output", Role::kStore},
    {"builtin.slice", Role::kSlice},
    {"builtin.split", Role::kSplit},
    {"cf.yield", Role::kYield},
    {"pd_op.array_pop", Role::kArrayPop},
    {"pd_op.create_array", Role::kCreateArray},
    {"pd_op.data", Role::kInput},
    {"pd_op.feed", Role::kInput},
    {"pd_op.fetch", Role::kOutput},
    {"pd_op.if", Role::kIf},
    {"pd_op.while", Role::kWhile},
};

Plan::Operand PlanOperand(const Rule& rule, const ValueSpec& spec) {
  Plan::Operand operand;
  const auto tensors = Lookup(rule.tensors, spec.name);
  operand.is_mutable = spec.is_mutable_attribute() || tensors;
  if (const auto dtype = Lookup(rule.casts, spec.name)) operand.dtype = FindDataType(*dtype);
  for (const std::string_view slot : Split(tensors.value_or(""), "|")) {
    const bool is_list = slot.ends_with("List") || Lookup(rule.lists, slot);
    (is_list ? operand.list_slot : operand.tensor_slot) = slot;
  }
  if (!operand.is_mutable && !Lookup(rule.omits, spec.name)) operand.slot = rule.Slot(spec.name);
  return operand;
}

void PlanRule(Plan& plan) {
  const Rule& rule = *plan.rule;
  const OpSpec& spec = *plan.spec;
  for (const ValueSpec& operand : spec.operands)
    plan.operands.push_back(PlanOperand(rule, operand));
  for (const ValueSpec& result : spec.results) plan.results.push_back({rule.Slot(result.name)});

  bool is_stated = false;
  for (Plan::Result& result : plan.results) {
    if (const auto operand = Lookup(rule.outputs, result.slot))
      result.updates = spec.FindOperand(*operand);
    for (size_t i = 0; i < plan.operands.size(); ++i) {
      if (plan.operands[i].slot != std::string(kOldValuePrefix) + result.slot) continue;
      plan.operands[i].slot.clear();
      result.updates = i;
    }
    is_stated = is_stated || result.updates;
  }
  // Some legacy ops that copy have only a PIR op that is named like an in-place one.
  const bool copies = !rule.inplace && rule.op == spec.name;
  for (size_t i = 0; i < plan.results.size() && !is_stated && !copies; ++i)
    plan.results[i].updates = spec.UpdatedBy(i);
}

}  // namespace

Attribute AttributeOf(const Operation& op, const AttributeSpec& spec) {
  const Attribute given = op.attribute(spec.name);
  return given || !spec.fallback ? given : ParseLiteral(op.context(), spec.type, *spec.fallback);
}

std::string Plan::Obstacle(const Operation& op) const {
  if (role == Role::kUnwritable) {
    return spec != nullptr ? "no legacy op is equivalent"
                           : "the op is unknown; define it and its rule with --ops";
  }
  for (const auto& [field, literal] : rule != nullptr ? rule->needs : Bindings()) {
    if (const AttributeSpec* const attribute = spec->FindAttribute(field)) {
      const Attribute value = AttributeOf(op, *attribute);
      if (!value || transform::Coerce(op.context(), value, attribute->type) ==
                        ParseLiteral(op.context(), attribute->type, literal))
        continue;
      return fmt::format("'{}' is {}, but the legacy op {} knows only {}", field, ToString(value),
                         rule->type, literal);
    }
    const auto operand = spec->FindOperand(field);
    const auto result = spec->FindResult(field);
    if ((operand && op.operand(*operand).type()) || (result && !op.result(*result).use_empty()))
      return fmt::format("the legacy op {} has no '{}'", rule->type, field);
  }
  return {};
}

bool Plan::TakesList(size_t operand) const {
  return operand < operands.size() && spec->operands[operand].kind == ValueKind::kInts &&
         (!operands[operand].list_slot.empty() || operands[operand].tensor_slot.empty());
}

Plans::Plans(const Definitions& definitions, Release release)
    : specs_(definitions.specs()), release_(release) {
  for (const Rule* const rule : definitions.rules().All()) {
    if (rule->direction == Direction::kForward || !rule->releases.contains(release)) continue;
    // A user's rule goes before a built-in one.
    const Rule*& chosen = rules_[rule->op];
    if (chosen == nullptr || RuleTable::Builtin().Find(chosen->type).data() ==
                                 definitions.rules().Find(chosen->type).data())
      chosen = rule;
  }
}

const Plan& Plans::For(const Operation& op) {
  const auto [entry, is_new] = plans_.try_emplace(op.op_name().id());
  if (is_new) entry->second = Make(op.name());
  return entry->second;
}

Plan Plans::Make(std::string_view name) const {
  if (name.starts_with(kCarriedDialect)) return {Role::kCarried};
  Plan plan{.spec = specs_.Find(name, release_)};
  if (plan.spec == nullptr) return plan;
  const auto* const special = std::ranges::find(kRoles, name, [](auto& r) { return r.first; });
  if (special != std::end(kRoles)) plan.role = special->second;
  if (plan.spec->Has(Effect::kConstant) && plan.spec->operands.empty()) plan.role = Role::kConstant;
  if (plan.role == Role::kArrayPop) plan.results = {{"", 0}};
  if (plan.role != Role::kUnwritable && plan.role != Role::kConstant) return plan;

  auto rule = rules_.find(name);
  if (rule == rules_.end() && name.ends_with('_'))
    rule = rules_.find(name.substr(0, name.size() - 1));
  if (rule == rules_.end()) return {.spec = plan.spec};
  if (plan.role == Role::kUnwritable) plan.role = Role::kRule;
  plan.rule = rule->second;
  PlanRule(plan);
  return plan;
}

}  // namespace pir::backward
