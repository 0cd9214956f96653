// What stands behind a Context.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <absl/container/flat_hash_set.h>
#include <pirkit/ir/program.h>

#include "ir/base/arena.h"
#include "ir/base/hash.h"
#include "ir/base/memory.h"

namespace pir::detail {

enum class Family : uint8_t { kSymbol, kType, kAttribute, kAttributeSet };

struct ArgumentImpl : ValueImpl {
  Symbol keyword;
  AttributeSet attributes;
  bool erased = false;
};

class Storage : public Context {
 public:
  Storage() = default;
  ~Storage();
  static Storage& Of(Context& context) { return static_cast<Storage&>(context); }
  static const Storage& Of(const Context& context) { return static_cast<const Storage&>(context); }

  /// The one node with this content. Names, types and attributes all reduce to bytes, because the
  /// handles inside them are themselves unique.
  const Node* Intern(Family family, uint8_t kind, std::string_view bytes);
  template <typename T>
  const Node* Intern(Family family, uint8_t kind, std::span<const T> items) {
    return Intern(family, kind, {reinterpret_cast<const char*>(items.data()), items.size_bytes()});
  }

  /// For the entries of an `AttributeSet`, which are sorted, and not empty.
  const Node* InternSet(std::span<const NamedAttribute> entries);
  /// Null if there is none yet. Not for sets.
  const Node* Find(Family family, uint8_t kind, std::string_view bytes) const;
  /// Starts to fetch from memory what interning this will need.
  void Prefetch(Family family, uint8_t kind, std::string_view bytes) const {
    PrefetchKey(nodes_, KeyOf(family, kind, bytes));
  }
  static const Node& NodeOf(Attribute attribute) { return attribute.node(); }

  const OpInfo* InternOp(std::string_view name);
  Region& NewRegion(Operation* parent_op);
  uint32_t NewValueId() { return value_count_++; }
  Arena& arena() { return arena_; }
  /// Makes room for this many names, types and attributes.
  void ReserveNodes(size_t count) { nodes_.reserve(count); }

 private:
  friend class pir::Context;

  struct Key {
    uint32_t hash;
    uint8_t family;
    uint8_t kind;
    std::string_view bytes;
  };
  struct NodeHash {
    using is_transparent = void;
    // The set takes bits from both ends of a hash, so the stored 32 are spread over 64.
    static size_t Spread(uint32_t hash) { return static_cast<size_t>(hash * 0x9E3779B97F4A7C15); }
    size_t operator()(const Key& key) const { return Spread(key.hash); }
    size_t operator()(const Node* node) const { return Spread(node->hash); }
  };
  struct NodeEqual {
    using is_transparent = void;
    bool operator()(const Node* a, const Node* b) const { return a == b; }
    bool operator()(const Node* node, const Key& key) const {
      return node->family == key.family && node->kind == key.kind && node->text() == key.bytes;
    }
    bool operator()(const Key& key, const Node* node) const { return (*this)(node, key); }
  };

  static Key KeyOf(Family family, uint8_t kind, std::string_view bytes);
  const Node* NewNode(const Key& key);

  Arena arena_;
  absl::flat_hash_set<const Node*, NodeHash, NodeEqual, TableAllocator<const Node*>> nodes_;
  TextMap<const OpInfo*> ops_;
  SideTable<Region*> regions_;  // They lie in the arena, which runs no destructors.
  uint32_t node_count_ = 0;
  uint32_t value_count_ = 0;
};

}  // namespace pir::detail
