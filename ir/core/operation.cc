#include <pirkit/ir/operation.h>

#include <limits>

#include <fmt/format.h>

#include "ir/base/strings.h"
#include "ir/core/name_index.h"
#include "ir/core/storage.h"

namespace pir {

using detail::NameIndex;
using detail::Storage;
using detail::ValueImpl;

static_assert(sizeof(Operation) <= 64);

void Operation::CheckOperand(const Context& context, Value value) {
  if (!value) return;
  const Context& home =
      value.is_argument() ? value.block()->context() : value.defining_op()->context();
  if (&home != &context) throw Error("the operand belongs to another program");
  if (value.erased()) throw Error("the operand has been erased");
}

void Operation::CheckUsable() const {
  if (erased_) throw Error(fmt::format("the op {} has been erased", Quote(name())), location_);
}

void Operation::ThrowOutOfRange(size_t index, const char* what) const {
  throw Error(fmt::format("{} has no {} {}", Quote(name()), what, index), location_);
}

Operation* Operation::Create(OpName name, std::span<const Value> operands,
                             std::span<const Type> result_types, AttributeSet attributes,
                             size_t num_regions) {
  Storage& storage = Storage::Of(*name.info_->context);
  if (num_regions > std::numeric_limits<uint16_t>::max()) {
    throw Error("an op has more than the limit of 65535 regions");
  }
  for (const Value operand : operands) CheckOperand(storage, operand);

  const size_t bytes = sizeof(Operation) + (operands.size() * sizeof(Use)) +
                       (result_types.size() * sizeof(ValueImpl)) + (num_regions * sizeof(Region*));
  auto* const op = new (storage.arena().Allocate(bytes)) Operation();
  op->name_ = name;
  op->attributes_ = attributes;
  op->num_operands_ = static_cast<uint32_t>(operands.size());
  op->num_results_ = static_cast<uint32_t>(result_types.size());
  op->num_regions_ = static_cast<uint16_t>(num_regions);
  for (size_t i = 0; i < operands.size(); ++i) (new (op->uses() + i) Use(op))->Link(operands[i]);
  for (uint32_t i = 0; i < op->num_results_; ++i) {
    new (op->values() + i)
        ValueImpl{.type = result_types[i], .owner = op, .id = storage.NewValueId(), .index = i};
  }
  for (size_t i = 0; i < num_regions; ++i) op->regions()[i] = &storage.NewRegion(op);
  return op;
}

std::vector<Value> Operation::operands() const {
  std::vector<Value> list(num_operands_);
  for (size_t i = 0; i < list.size(); ++i) list[i] = operand(i);
  return list;
}

std::vector<Value> Operation::results() const {
  std::vector<Value> list(num_results_);
  for (size_t i = 0; i < list.size(); ++i) list[i] = result(i);
  return list;
}

std::vector<Type> Operation::result_types() const {
  std::vector<Type> list(num_results_);
  for (size_t i = 0; i < list.size(); ++i) list[i] = result(i).type();
  return list;
}

bool Operation::use_empty() const {
  for (size_t i = 0; i < num_results_; ++i) {
    if (!result(i).use_empty()) return false;
  }
  return true;
}

Attribute Operation::name_attribute() const {
  if (naming() == Naming::kNone) return {};
  const Attribute given = attribute(name_.info_->name_attribute);
  const AttrKind kind = naming() == Naming::kConstant ? AttrKind::kTensorName : AttrKind::kString;
  return given.is(kind) ? given : Attribute();
}

std::optional<std::string_view> Operation::given_name() const {
  const Attribute given = name_attribute();
  return given ? std::optional(given.as_string()) : std::nullopt;
}

void Operation::set_given_name(std::string_view name) {
  if (naming() == Naming::kNone) throw Error(Quote(this->name()) + " gives no name", location_);
  set_attribute(name_.info_->name_attribute, naming() == Naming::kConstant
                                                 ? Attribute::TensorName(context(), name)
                                                 : Attribute::String(context(), name));
}

void Operation::set_attributes(AttributeSet attributes) {
  CheckUsable();
  const bool renames =
      is_indexed() && attributes.Find(name_.info_->name_attribute) != name_attribute();
  if (renames) NameIndex::Remove(*this);
  attributes_ = attributes;
  if (renames) NameIndex::Add(*this);
}

void Operation::set_attribute(std::string_view name, Attribute value) {
  set_attributes(attributes_.With(context(), name, value));
}

// Leaves `next_` alone, so that a loop standing on an erased op can go on.
void Operation::Unlink() {
  if (parent_ == nullptr) return;
  if (is_indexed()) NameIndex::Remove(*this);
  (prev_ != nullptr ? prev_->next_ : parent_->first_) = next_;
  (next_ != nullptr ? next_->prev_ : parent_->last_) = prev_;
  --parent_->size_;
  parent_ = nullptr;
  prev_ = nullptr;
}

bool Operation::Holds(const Block& block) const {
  const Block* inner = num_regions_ > 0 ? &block : nullptr;
  while (inner != nullptr && inner->parent_op() != nullptr) {
    if (inner->parent_op() == this) return true;
    inner = inner->parent_op()->parent_;
  }
  return false;
}

void Operation::Detach() {
  CheckUsable();
  Unlink();
  next_ = nullptr;
}

void Operation::MoveTo(Block& block, Operation* before) {
  CheckUsable();
  if (&block.context() != &context()) throw Error("cannot move an op into another program");
  if (before != nullptr && before->parent_ != &block) {
    throw Error("the insertion point is not in the block");
  }
  if (block.parent_op() != nullptr) block.parent_op()->CheckUsable();
  if (Holds(block)) throw Error("cannot move an op into its own region", location_);
  if (before == this) return;

  Unlink();
  parent_ = &block;
  next_ = before;
  prev_ = before != nullptr ? before->prev_ : block.last_;
  (prev_ != nullptr ? prev_->next_ : block.first_) = this;
  (next_ != nullptr ? next_->prev_ : block.last_) = this;
  ++block.size_;
  if (is_indexed()) NameIndex::Add(*this);
}

void Operation::MarkErased() {
  erased_ = true;
  for (size_t i = 0; i < num_operands_; ++i) uses()[i].Link({});
  for (size_t i = 0; i < num_regions_; ++i) {
    for (Operation& inner : region(i).block()) inner.MarkErased();
  }
}

void Operation::Erase() {
  CheckUsable();
  if (!use_empty()) {
    throw Error(fmt::format("cannot erase {}: a result is still used", Quote(name())), location_);
  }
  Unlink();
  MarkErased();
}

}  // namespace pir
