// How a block finds its naming ops. Only Operation's and Block's mutators change this, so it cannot
// go stale.
//
// Nearly every name is given by one op in the whole program, which the interned string itself
// points to. So most names need no table, and a block's table holds only the others.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <pirkit/ir/block.h>

#include "ir/base/hash.h"

namespace pir::detail {

class NameIndex {
 public:
  /// These do nothing unless `op`, which is in a block, gives a name.
  static void Add(Operation& op);
  static void Remove(Operation& op);
  static std::span<Operation* const> Find(const Block& block, std::string_view name);

  size_t memory_bytes() const;

  /// Keys are views of interned text, which lives as long as the program.
  TextMap<Value> kwargs;

 private:
  // So many ops at the front of a list are found by a search, and the others by `positions_`.
  static constexpr size_t kSearched = 16;

  static const Node* NameOf(const Operation& op);
  static std::vector<Operation*>* Listed(const Block& block, const Node* name);

  absl::flat_hash_map<const Node*, std::vector<Operation*>> ops_;
  absl::flat_hash_map<const Operation*, size_t> positions_;
};

}  // namespace pir::detail
