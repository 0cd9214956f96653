#include "translate/forward/step.h"

#include <algorithm>

#include <fmt/format.h>

#include "ir/base/strings.h"
#include "translate/forward/attributes.h"

namespace pir::forward {

using SlotArgs = std::span<const legacy::Name>;

Value Step::Tensor(std::string_view slot) const {
  const Value value = translator_.Read(op_.OnlyInput(slot));
  if (!value.type().is(TypeKind::kTensor))
    throw Error("the input " + Quote(slot) + " must be a dense tensor");
  return value;
}

Value Step::Combine(SlotArgs names) const {
  absl::InlinedVector<Value, 8> values;
  for (const legacy::Name name : names) values.push_back(translator_.Read(name));
  return builder().Combine(values);
}

void Step::SliceInputs() const {
  for (const legacy::Slot& slot : op_.inputs) {
    for (const legacy::Name name : slot.args) {
      if (translator_.scope().Find(name).element >= 0) translator_.Read(name);
    }
  }
}

std::string_view Step::NextOperand() const {
  return operands_.size() < plan_.operands.size() ? plan_.operands[operands_.size()].spec->name
                                                  : "";
}

void Step::ReadOperands(std::string_view name) {
  if (operands_.empty()) SliceInputs();
  while (!NextOperand().empty() && NextOperand() != name) {
    operands_.push_back(ReadOperand(plan_.operands[operands_.size()]));
  }
}

Value Step::ReadOperand(OperandPlan& operand) {
  const ValueSpec& spec = *operand.spec;
  const legacy::Attr* attr = FindAttr(operand.attribute);
  if (attr != nullptr && legacy::IsVariable(attr->kind)) return ReadVariableAttribute(spec, *attr);
  for (const std::string& slot : operand.slots) {
    const SlotArgs names = operand.is_old_value ? op_.Output(slot) : op_.Input(slot);
    if (!names.empty()) return ReadVariables(spec, names);
  }
  if (spec.optional) return {};
  if (operand.is_attribute)
    return emit().Constant(builder(), ReadAttribute(operand.attribute, attr));
  if (spec.kind == ValueKind::kList || spec.kind == ValueKind::kInts) return Combine({});
  throw Error(fmt::format("the {} {} is missing", operand.is_old_value ? "output" : "input",
                          Quote(operand.slots[0])));
}

Value Step::ReadVariables(const ValueSpec& spec, SlotArgs names) {
  const bool is_list = spec.kind == ValueKind::kList || spec.kind == ValueKind::kInts;
  if (names.size() > 1) {
    if (is_list) return Combine(names);
    throw Error(fmt::format("the operand {} takes one variable, but has {}", Quote(spec.name),
                            names.size()));
  }
  // The first write to an array makes it, on the spot.
  if (spec.kind == ValueKind::kArray && !translator_.scope().Has(names[0])) {
    return emit().CreateArray(builder(), translator_.TypeOf(names[0]).dtype());
  }
  if (translator_.IsEmpty(names[0])) return {};
  const Value value = translator_.ReadData(names[0]);
  // A tensor array is a list already.
  return is_list && !value.type().is(TypeKind::kTensorArray) ? Combine(names) : value;
}

Value Step::ReadVariableAttribute(const ValueSpec& spec, const legacy::Attr& attr) {
  std::vector<legacy::Name> names;
  for (const std::string_view text : attr.Decode().texts) {
    if (!names.emplace_back(translator_.source().FindName(text)))
      throw Error("the variable " + Quote(text) + " is not declared");
  }
  if (names.empty()) throw Error("the attribute " + Quote(attr.name) + " names no variable");
  return ReadVariables(spec, names);
}

const legacy::Attr* Step::FindAttr(const AttributeSource& source) const {
  const legacy::Attr* found = nullptr;
  for (const std::string_view name : source.legacy_names) {
    const legacy::Attr* const attr = op_.FindAttr(name);
    if (attr == nullptr) continue;
    found = attr;
    if (source.legacy_names.size() == 1 || !attr->Decode().numbers.empty()) break;
  }
  return found;
}

Attribute Step::ReadAttribute(AttributeSource& source, const legacy::Attr* attr) {
  if (attr == nullptr) {
    if (source.fallback || source.optional) return source.fallback;
    throw Error("the attribute " +
                Quote(source.legacy_names.empty() ? source.name : source.legacy_names[0]) +
                " is missing");
  }
  if (attr->encoded != source.last_encoded) {
    attr->Decode(translator_.scratch());
    source.last_converted = Convert(context(), translator_.scratch(), source.type, attr->name);
    source.last_encoded = attr->encoded;
  }
  return source.last_converted;
}

AttributeSet Step::ReadAttributes() {
  bool is_new = false;
  for (AttributeSource& source : plan_.attributes) {
    const auto given = std::find_if(given_.begin(), given_.end(),
                                    [&](const auto& entry) { return entry.first == source.name; });
    const Attribute value =
        given != given_.end() ? given->second : ReadAttribute(source, FindAttr(source));
    is_new |= std::exchange(source.last_value, value) != value;
  }
  if (!is_new) return plan_.last_attributes;
  absl::InlinedVector<NamedAttribute, 16> attributes;
  for (const AttributeSource& source : plan_.attributes) {
    if (source.last_value) attributes.push_back({source.symbol, source.last_value});
  }
  return plan_.last_attributes = AttributeSet::Get(context(), attributes);
}

Type Step::ResultType(const ValueSpec& spec, SlotArgs names) const {
  absl::InlinedVector<Type, 8> elements;
  for (const legacy::Name name : names)
    translator_.CheckIsData(name, elements.emplace_back(translator_.TypeOf(name)));
  if (spec.kind != ValueKind::kList) return elements.empty() ? Type() : elements[0];
  if (elements.size() == 1 && elements[0].is(TypeKind::kTensorArray)) return elements[0];
  return Type::Vector(context(), elements);
}

// That of the op's in-place form, if it has one and the legacy op overwrites an input.
OpName Step::ChooseName() const {
  if (!plan_.rule->inplace || !translator_.WritesOwnInput(op_)) return plan_.name;
  if (!plan_.inplace_name) {
    const TranslateOptions& options = translator_.options();
    const OpSpec* const twin =
        options.definitions.specs().Find(std::string(spec().name) + "_", options.target);
    const bool fits = twin != nullptr && twin->operands.size() == spec().operands.size();
    plan_.inplace_name = fits ? OpName::Get(context(), twin->name) : plan_.name;
  }
  return plan_.inplace_name;
}

Operation* Step::Create() {
  ReadOperands();
  absl::InlinedVector<SlotArgs, 8> outputs;
  absl::InlinedVector<Type, 8> types;
  for (size_t i = 0; i < plan_.result_slots.size(); ++i) {
    const auto slot =
        std::find_if(op_.outputs.begin(), op_.outputs.end(),
                     [&](const legacy::Slot& s) { return s.name == plan_.result_slots[i]; });
    const bool is_absent = slot == op_.outputs.end();
    outputs.push_back(is_absent ? SlotArgs() : slot->args);
    if (i == 0 && first_type_) {
      types.push_back(*first_type_);
    } else {
      types.push_back(is_absent ? Type() : ResultType(spec().results[i], outputs[i]));
    }
  }

  Operation* const made = builder().Create(ChooseName(), operands_, types, ReadAttributes());
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (!types[i].is(TypeKind::kVector)) {
      if (types[i] && !outputs[i].empty())
        translator_.scope().Define(outputs[i][0], {made->result(i)});
      continue;
    }
    for (size_t element = 0; element < outputs[i].size(); ++element) {
      translator_.scope().Define(outputs[i][element],
                                 {made->result(i), static_cast<int32_t>(element)});
    }
  }
  return made;
}

}  // namespace pir::forward
