#include <pirkit/ir/block.h>

#include "ir/base/strings.h"
#include "ir/core/name_index.h"
#include "ir/core/storage.h"

namespace pir {

using detail::ArgumentImpl;
using detail::Storage;

Block::Block(Context& context, Operation* parent_op) : context_(&context), parent_op_(parent_op) {}
Block::~Block() = default;

detail::NameIndex& Block::index() {
  if (!index_) index_ = std::make_unique<detail::NameIndex>();
  return *index_;
}

size_t Block::memory_bytes() const {
  return ((args_.capacity() + kwargs_.capacity()) * sizeof(Value)) +
         (index_ ? index_->memory_bytes() : 0);
}

std::span<Operation* const> Block::OpsNamed(std::string_view name) const {
  return detail::NameIndex::Find(*this, name);
}

Value Block::NewArgument(Type type, size_t index, Symbol keyword) {
  Storage& storage = Storage::Of(*context_);
  ArgumentImpl* const argument = storage.arena().New(ArgumentImpl());
  argument->type = type;
  argument->owner = this;
  argument->id = storage.NewValueId();
  argument->index = static_cast<uint32_t>(index);
  argument->is_argument = 1;
  argument->keyword = keyword;
  return Value(argument);
}

Value Block::AddArg(Type type) { return args_.emplace_back(NewArgument(type, args_.size(), {})); }

Value Block::kwarg(std::string_view keyword) const {
  if (!index_) return {};
  const auto found = index_->kwargs.find(keyword);
  return found == index_->kwargs.end() ? Value() : found->second;
}

Value Block::AddKwarg(std::string_view keyword, Type type) {
  if (kwarg(keyword)) throw Error("the block already has the keyword argument " + Quote(keyword));
  const Symbol symbol = Symbol::Get(*context_, keyword);
  return index().kwargs[symbol.str()] = kwargs_.emplace_back(NewArgument(type, 0, symbol));
}

void Block::EraseArg(Value argument) {
  if (!argument.is_argument() || argument.block() != this || argument.erased()) {
    throw Error("the value is not an argument of this block");
  }
  if (!argument.use_empty()) throw Error("cannot erase a block argument that is still used");
  const std::optional<std::string_view> keyword = argument.keyword();
  if (keyword) index().kwargs.erase(*keyword);
  std::erase(keyword ? kwargs_ : args_, argument);
  static_cast<ArgumentImpl*>(argument.impl_)->erased = true;
}

}  // namespace pir
