#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include <pirkit/ir/release.h>

namespace pir {

struct OpSpec;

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
  const OpSpec* specs_;
  size_t size_;
  const SpecTable* base_;
};

}  // namespace pir
