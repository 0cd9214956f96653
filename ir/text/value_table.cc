#include "ir/text/value_table.h"

#include <string>

#include <fmt/format.h>

#include <pirkit/ir/text.h>

#include "ir/base/strings.h"

namespace pir::text {

ValueTable::Entry& ValueTable::Find(std::string_view name) {
  const std::string_view digits = name.substr(1);
  const std::optional<size_t> number = ParseNumber<size_t>(digits);
  // The bound keeps the table in proportion to the text.
  if (number && *number < most_numbers_ && (digits.size() == 1 || digits.front() != '0')) {
    if (*number >= numbered_.size()) numbered_.resize(*number + 1);
    return numbered_[*number];
  }
  Entry*& entry = named_[name];
  if (entry == nullptr) entry = &others_.emplace_back();
  return *entry;
}

void ValueTable::Define(const Mention& mention, Value value) {
  Entry& entry = Find(mention.name);
  if (entry.value) {
    faults_.push_back({mention.offset, Quote(mention.name) + " is already defined"});
    entry.excused = true;
  } else {
    entry.value = value;
    entry.typed = true;
  }
}

void ValueTable::DefineUntyped(const Mention& mention, Value value, const Operation* source,
                               size_t index) {
  Define(mention, value);
  Entry& entry = Find(mention.name);
  entry.typed = false;
  if (source != nullptr && index < source->num_operands()) {
    untyped_.push_back({&entry, source, index});
  }
}

void ValueTable::CheckType(Entry& entry, const Operand& operand) {
  if (!operand.type || entry.excused) return;
  if (!entry.typed) {
    entry.value.set_type(*operand.type);
    entry.typed = true;
  } else if (entry.value.type() != *operand.type) {
    faults_.push_back(
        {operand.type_offset, fmt::format("{} has the type {}, not {}", Quote(operand.mention.name),
                                          Quote(ToExactString(entry.value.type())),
                                          Quote(ToExactString(*operand.type)))});
    entry.excused = true;
  }
}

void ValueTable::Connect(Operation& op, size_t index, const Operand& operand) {
  if (operand.mention.name.empty()) {
    if (operand.type && *operand.type) {
      faults_.push_back(
          {operand.type_offset, "the type of the null value is " + std::string(kNullType)});
    }
    return;
  }
  Entry& entry = Find(operand.mention.name);
  if (!entry.value) return pending_.push_back({&op, index, operand});
  CheckType(entry, operand);
  op.set_operand(index, entry.value);
}

void ValueTable::Finish(Block* inputs) {
  for (const auto& [op, index, operand] : pending_) {
    Entry& entry = Find(operand.mention.name);
    if (!entry.value && inputs != nullptr) entry.value = inputs->AddArg({});
    if (entry.value) {
      CheckType(entry, operand);
      op->set_operand(index, entry.value);
    } else if (!entry.excused) {
      faults_.push_back({operand.mention.offset, Quote(operand.mention.name) + " is not defined"});
      entry.excused = true;
    }
  }
  for (const auto& [entry, source, index] : untyped_) {
    if (!entry->typed) entry->value.set_type(source->operand(index).type());
  }
}

}  // namespace pir::text
