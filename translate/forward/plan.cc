#include "translate/forward/plan.h"

#include <algorithm>

#include "ir/base/strings.h"
#include "translate/forward/attributes.h"

namespace pir::forward {
namespace {

AttributeSource SourceOf(Context& context, const Rule& rule, std::string_view name, AttrType type) {
  AttributeSource source{.name = name, .type = type};
  std::optional<std::string_view> literal = Lookup(rule.constants, name);
  if (!literal) {
    source.legacy_names = Split(rule.Attributes(name), "|");
    literal = Lookup(rule.defaults, name);
  }
  if (literal) source.fallback = ParseLiteral(context, type, *literal);
  return source;
}

AttributeSource PlanAttribute(Context& context, const Rule& rule, const AttributeSpec& spec,
                              bool leaves_gaps) {
  AttributeSource source = SourceOf(context, rule, spec.name, spec.type);
  source.optional = spec.optional;
  source.symbol = Symbol::Get(context, spec.name);
  if (source.fallback || spec.optional) return source;
  source.fallback = ZeroOf(context, spec.type);
  if (!source.fallback && leaves_gaps) source.fallback = Attribute::Opaque(context, "<#AttrNull>");
  if (!source.fallback && spec.fallback)
    source.fallback = ParseLiteral(context, spec.type, *spec.fallback);
  return source;
}

OperandPlan PlanOperand(Context& context, const Rule& rule, const ValueSpec& spec) {
  OperandPlan plan{&spec};
  plan.is_attribute = spec.is_mutable_attribute() && !Lookup(rule.slots, spec.name);
  if (!plan.is_attribute) {
    std::string& slot = plan.slots.emplace_back(rule.Slot(spec.name));
    plan.is_old_value = slot.starts_with(kOldValuePrefix);
    if (plan.is_old_value) slot.erase(0, kOldValuePrefix.size());
    return plan;
  }
  for (const std::string_view slot : Split(Lookup(rule.tensors, spec.name).value_or(""), "|")) {
    plan.slots.emplace_back(slot);
  }
  const AttrType type = spec.kind == ValueKind::kInts ? AttrType::kIntArray : AttrType::kScalar;
  plan.attribute = SourceOf(context, rule, spec.name, type);
  if (!plan.attribute.fallback && spec.fallback)
    plan.attribute.fallback = ParseLiteral(context, type, *spec.fallback);
  return plan;
}

}  // namespace

Plan::Plan(Context& context, const TranslateOptions& options, const Rule& for_rule,
           const OpSpec& for_spec)
    : rule(&for_rule), spec(&for_spec), name(OpName::Get(context, for_spec.name)) {
  // Paddle checks no attribute of a gradient op, so there it lets a missing one pass as null.
  const bool leaves_gaps = options.like_paddle && spec->name.ends_with("_grad");
  operands.reserve(spec->operands.size());
  attributes.reserve(spec->attributes.size());
  result_slots.reserve(spec->results.size());
  for (const ValueSpec& operand : spec->operands)
    operands.push_back(PlanOperand(context, *rule, operand));
  for (const AttributeSpec& attribute : spec->attributes)
    attributes.push_back(PlanAttribute(context, *rule, attribute, leaves_gaps));
  std::sort(attributes.begin(), attributes.end(),
            [](const auto& a, const auto& b) { return a.name < b.name; });
  for (const ValueSpec& result : spec->results) result_slots.push_back(rule->Slot(result.name));
}

}  // namespace pir::forward
