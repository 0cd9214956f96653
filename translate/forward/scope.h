// Which value each legacy variable stands for, at the op being translated.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <pirkit/ir/value.h>

#include "translate/legacy/program.h"

namespace pir::forward {

struct Definition {
  Value value;
  /// If not negative, `value` is a vector and the variable is this element of it.
  int32_t element = -1;
};

/// One table for all blocks: a sub-block logs what it overwrites, and undoes that as it ends.
class Scope {
 public:
  explicit Scope(size_t name_count) : current_(name_count) { history_.reserve(name_count); }

  /// Its value is null if the variable has none.
  const Definition& Find(legacy::Name name) const { return current_[name.id()]; }
  bool Has(legacy::Name name) const { return static_cast<bool>(Find(name).value); }
  bool is_top() const { return marks_.empty(); }

  void Define(legacy::Name name, Definition definition) {
    if (is_top()) return DefineInTop(name, definition);
    undo_.emplace_back(name, std::exchange(current_[name.id()], definition));
  }
  /// From a sub-block, only for a variable without a value.
  void DefineInTop(legacy::Name name, Definition definition) {
    current_[name.id()] = definition;
    history_.emplace_back(name, definition.value);
  }

  void Enter() { marks_.push_back(undo_.size()); }
  void Leave() {
    for (; undo_.size() > marks_.back(); undo_.pop_back())
      current_[undo_.back().first.id()] = undo_.back().second;
    marks_.pop_back();
  }

  /// Every definition made in the top block, oldest first.
  const SideTable<std::pair<legacy::Name, Value>>& history() const { return history_; }

 private:
  SideTable<Definition> current_;
  std::vector<std::pair<legacy::Name, Definition>> undo_;
  std::vector<size_t> marks_;
  SideTable<std::pair<legacy::Name, Value>> history_;
};

}  // namespace pir::forward
