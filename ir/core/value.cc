#include <pirkit/ir/value.h>

#include "ir/core/storage.h"

namespace pir {

using detail::ArgumentImpl;

static_assert(sizeof(Value) == sizeof(void*) && sizeof(Type) == sizeof(void*) &&
              sizeof(Attribute) == sizeof(void*));
static_assert(sizeof(Use) <= 32 && sizeof(detail::ValueImpl) <= 32);

void Value::set_type(Type type) const {
  if (impl_ == nullptr) throw Error("the null value cannot have a type");
  impl_->type = type;
}

Block* Value::block() const {
  if (impl_ == nullptr) return nullptr;
  return is_argument() ? static_cast<Block*>(impl_->owner) : defining_op()->parent();
}

std::optional<std::string_view> Value::keyword() const {
  if (!is_argument()) return std::nullopt;
  const Symbol keyword = static_cast<ArgumentImpl*>(impl_)->keyword;
  if (!keyword) return std::nullopt;
  return keyword.str();
}

AttributeSet Value::attributes() const {
  return is_argument() ? static_cast<ArgumentImpl*>(impl_)->attributes : AttributeSet();
}

void Value::set_attributes(AttributeSet attributes) const {
  if (!is_argument()) throw Error("only a block argument has attributes of its own");
  static_cast<ArgumentImpl*>(impl_)->attributes = attributes;
}

bool Value::erased() const {
  if (impl_ == nullptr) return false;
  if (!is_argument()) return defining_op()->erased();
  const Operation* const holder = block()->parent_op();
  return static_cast<ArgumentImpl*>(impl_)->erased || (holder != nullptr && holder->erased());
}

void Value::ReplaceAllUsesWith(Value other) const {
  if (other == *this) return;
  while (Use* const use = first_use()) use->Set(other);
}

uint32_t Use::index() const { return static_cast<uint32_t>(this - owner_->uses()); }

void Use::Set(Value value) {
  owner_->CheckUsable();
  Operation::CheckOperand(owner_->context(), value);
  Link(value);
}

void Use::Link(Value value) {
  if (value_) {
    *link_to_this_ = next_;
    if (next_ != nullptr) next_->link_to_this_ = link_to_this_;
  }
  value_ = value;
  next_ = value.first_use();
  if (!value) return;
  link_to_this_ = &value.impl_->first_use;
  if (next_ != nullptr) next_->link_to_this_ = &next_;
  *link_to_this_ = this;
}

}  // namespace pir
