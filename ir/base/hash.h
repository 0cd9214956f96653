// Hash maps keyed by text.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <string_view>

#include <absl/container/flat_hash_map.h>
#include <absl/hash/hash.h>
#include <absl/strings/string_view.h>

namespace pir {

/// Where Abseil is built with a string_view of its own, it hands the standard one to std::hash,
/// which takes three times as long.
struct TextHash {
  size_t operator()(std::string_view text) const {
    return absl::Hash<absl::string_view>()(absl::string_view(text.data(), text.size()));
  }
};

template <typename T>
using TextMap = absl::flat_hash_map<std::string_view, T, TextHash, std::equal_to<>>;

/// For a set whose items keep their hashes, which is looked up by text.
struct HashedText {
  explicit HashedText(std::string_view of) : text(of), hash(TextHash()(of)) {}
  std::string_view text;
  size_t hash;
};

struct StoredHash {
  using is_transparent = void;
  template <typename T>
  size_t operator()(const T& item) const {
    return item.hash;
  }
  template <typename T>
  size_t operator()(const T* item) const {
    return item->hash;
  }
};

/// Starts to fetch the place of `key` in an Abseil table. As written, so that GCC does not drop the
/// call as having no effect.
template <typename Table, typename Key>
[[gnu::flatten]] void PrefetchKey(const Table& table, const Key& key) {
  table.prefetch(key);
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

/// The memory of an Abseil table's slots, each of which has a control byte.
template <typename Table>
size_t TableBytes(const Table& table) {
  return table.capacity() * (sizeof(typename Table::value_type) + 1);  // NOLINT(bugprone-sizeof-*)
}

}  // namespace pir
