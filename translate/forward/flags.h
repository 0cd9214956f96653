// The attributes `persistable` and `stop_gradient`, which list a variable's flag for each result.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <pirkit/ir/operation.h>

#include "translate/legacy/program.h"

namespace pir::forward {

class Flags {
 public:
  using Lists = std::array<NamedAttribute, 2>;

  explicit Flags(Context& context);

  /// For an op whose only result is `var`.
  Lists Of(const legacy::Var& var) const { return Of(var.persistable, var.stop_gradient); }
  /// `vars` has each result's variable, or null. An op that defines none is left alone.
  void Set(Operation& op, std::span<const legacy::Var* const> vars);

 private:
  Lists Of(bool persistable, bool stop_gradient) const;
  Lists Of(const Operation& op, std::span<const legacy::Var* const> vars) const;
  AttributeSet Joined(const Operation& op, std::span<const legacy::Var* const> vars) const;

  Context& context_;
  Symbol persistable_;
  Symbol stop_gradient_;
  std::array<Attribute, 2> truth_;
  std::array<Attribute, 2> single_;
  /// From the id of a set and three bits for each result, to the set with the flags. Few differ in
  /// a model.
  absl::flat_hash_map<std::pair<uint32_t, uint64_t>, AttributeSet> joined_;
};

}  // namespace pir::forward
