// A block's index by name. Only Operation's and Block's mutators change it, so it cannot go stale.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include <absl/container/inlined_vector.h>
#include <pirkit/ir/operation.h>

#include "ir/base/hash.h"

namespace pir::detail {

/// Keys are views of interned text, which lives as long as the program.
class NameIndex {
 public:
  void Add(std::string_view name, Operation* op) { ops_[name].push_back(op); }

  void Remove(std::string_view name, Operation* op) {
    const auto entry = ops_.find(name);
    auto& ops = entry->second;
    *std::find(ops.rbegin(), ops.rend(), op) = ops.back();
    ops.pop_back();
    if (ops.empty()) ops_.erase(entry);
  }

  std::span<Operation* const> Find(std::string_view name) const {
    const auto entry = ops_.find(name);
    if (entry == ops_.end()) return {};
    return entry->second;
  }

  size_t memory_bytes() const {
    return sizeof(*this) + (ops_.capacity() * (sizeof(decltype(ops_)::value_type) + 1));
  }

  TextMap<Value> kwargs;

 private:
  TextMap<absl::InlinedVector<Operation*, 1>> ops_;
};

}  // namespace pir::detail
