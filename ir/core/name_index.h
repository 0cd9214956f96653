// A block's index by name. Only Operation's and Block's mutators change it, so it cannot go stale.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_set.h>
#include <pirkit/ir/operation.h>

#include "ir/base/hash.h"
#include "ir/base/memory.h"

namespace pir::detail {

/// Names are views of interned text, which lives as long as the program.
class NameIndex {
 public:
  void Add(std::string_view name, Operation* op);
  void Remove(std::string_view name, Operation* op);
  std::span<Operation* const> Find(std::string_view name) const;
  size_t memory_bytes() const;

  TextMap<Value> kwargs;

 private:
  // The op holds the name. With the hash beside it, the table grows without visiting any op.
  struct Entry {
    Operation* op;
    size_t hash;
  };
  struct Equal {
    using is_transparent = void;
    bool operator()(const Entry& a, const Entry& b) const { return a.op == b.op; }
    bool operator()(const Entry& entry, const HashedText& name) const {
      return entry.hash == name.hash && entry.op->given_name() == name.text;
    }
    bool operator()(const HashedText& name, const Entry& entry) const {
      return (*this)(entry, name);
    }
  };

  // A name is in one of these. It is rare that several ops give the same.
  absl::flat_hash_set<Entry, StoredHash, Equal, TableAllocator<Entry>> unique_;
  TextMap<std::vector<Operation*>> shared_;
};

}  // namespace pir::detail
