#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include <pirkit/ir/release.h>

namespace pir {

struct OpSpec;
namespace detail {
template <typename Entry>
class PackedTable;
}

/// The op definitions of every release. A view: `Definitions` owns one with a user's ops added.
class SpecTable {
 public:
  /// The definitions compiled into pirkit.
  static const SpecTable& Builtin();

  /// `specs` is sorted by name. Its entries hide those of `base` that have the same name.
  constexpr SpecTable(const OpSpec* specs, size_t size, const SpecTable* base)
      : specs_(specs), size_(size), base_(base) {}

  /// The op so named ("pd_op.relu") as `release` defines it, or null if it has no such op.
  const OpSpec* Find(std::string_view name, Release release) const;
  /// The names of all ops, sorted.
  std::vector<std::string_view> Names() const;

 private:
  explicit SpecTable(const detail::PackedTable<OpSpec>& packed) : packed_(&packed) {}

  const OpSpec* specs_ = nullptr;
  size_t size_ = 0;
  const SpecTable* base_ = nullptr;
  const detail::PackedTable<OpSpec>* packed_ = nullptr;  // In place of those three.
};

}  // namespace pir
