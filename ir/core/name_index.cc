#include "ir/core/name_index.h"

#include <algorithm>

namespace pir::detail {

void NameIndex::Add(std::string_view name, Operation* op) {
  if (const auto ops = shared_.empty() ? shared_.end() : shared_.find(name); ops != shared_.end()) {
    ops->second.push_back(op);
    return;
  }
  const HashedText key(name);
  const auto entry =
      unique_.lazy_emplace(key, [&](const auto& construct) { construct(Entry{op, key.hash}); });
  if (entry->op == op) return;
  shared_[name] = {entry->op, op};
  unique_.erase(entry);
}

void NameIndex::Remove(std::string_view name, Operation* op) {
  if (unique_.erase(Entry{op, TextHash()(name)}) != 0) return;
  const auto entry = shared_.find(name);
  std::vector<Operation*>& ops = entry->second;
  *std::find(ops.rbegin(), ops.rend(), op) = ops.back();
  ops.pop_back();
  if (ops.empty()) shared_.erase(entry);
}

std::span<Operation* const> NameIndex::Find(std::string_view name) const {
  if (const auto entry = unique_.find(HashedText(name)); entry != unique_.end()) {
    return {&entry->op, 1};
  }
  const auto entry = shared_.find(name);
  if (entry == shared_.end()) return {};
  return entry->second;
}

size_t NameIndex::memory_bytes() const {
  size_t bytes = sizeof(*this) + TableBytes(unique_) + TableBytes(shared_) + TableBytes(kwargs);
  for (const auto& entry : shared_) bytes += entry.second.capacity() * sizeof(void*);
  return bytes;
}

}  // namespace pir::detail
