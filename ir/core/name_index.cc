#include "ir/core/name_index.h"

#include <algorithm>
#include <utility>

#include "ir/core/storage.h"

namespace pir::detail {

const Node* NameIndex::NameOf(const Operation& op) {
  const Attribute name = op.name_attribute();
  if (!name) return nullptr;
  return &Storage::NodeOf(
      name.is(AttrKind::kString) ? name : Attribute::String(op.context(), name.as_string()));
}

std::vector<Operation*>* NameIndex::Listed(const Block& block, const Node* name) {
  if (!block.index_) return nullptr;
  const auto entry = block.index_->ops_.find(name);
  return entry == block.index_->ops_.end() ? nullptr : &entry->second;
}

void NameIndex::Add(Operation& op) {
  const Node* const name = NameOf(op);
  if (name == nullptr) return;
  Block& block = *op.parent();
  if (name->namer == nullptr && Listed(block, name) == nullptr) {
    name->namer = &op;
    return;
  }
  NameIndex& index = block.index();
  std::vector<Operation*>& ops = index.ops_[name];
  if (name->namer != nullptr && name->namer->parent() == &block) {
    ops.push_back(std::exchange(name->namer, nullptr));
  }
  if (ops.size() >= kSearched) index.positions_[&op] = ops.size();
  ops.push_back(&op);
}

void NameIndex::Remove(Operation& op) {
  const Node* const name = NameOf(op);
  if (name == nullptr) return;
  if (name->namer == &op) {
    name->namer = nullptr;
    return;
  }
  NameIndex& index = op.parent()->index();
  std::vector<Operation*>& ops = index.ops_[name];
  const auto noted = index.positions_.extract(&op);
  const size_t position = noted ? noted.mapped() : std::ranges::find(ops, &op) - ops.begin();
  // The last op fills the gap.
  Operation* const last = ops[position] = ops.back();
  ops.pop_back();
  if (last != &op && position >= kSearched) {
    index.positions_[last] = position;
  } else {
    index.positions_.erase(last);
  }
  if (ops.empty()) index.ops_.erase(name);
}

std::span<Operation* const> NameIndex::Find(const Block& block, std::string_view name) {
  const Node* const node =
      Storage::Of(block.context())
          .Find(Family::kAttribute, static_cast<uint8_t>(AttrKind::kString), name);
  if (node == nullptr) return {};
  if (node->namer != nullptr && node->namer->parent() == &block) return {&node->namer, 1};
  const std::vector<Operation*>* const ops = Listed(block, node);
  return ops != nullptr ? *ops : std::span<Operation* const>();
}

size_t NameIndex::memory_bytes() const {
  size_t bytes = sizeof(*this) + TableBytes(ops_) + TableBytes(positions_) + TableBytes(kwargs);
  for (const auto& entry : ops_) bytes += entry.second.capacity() * sizeof(void*);
  return bytes;
}

}  // namespace pir::detail
