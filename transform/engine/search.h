// Applies patterns on trial, and keeps only those that lead to ops that the goal takes.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "transform/engine/driver.h"

namespace pir::transform {

/// At each op that the goal refuses, it tries the `lowerings` in order, and then again at the new
/// ops that the goal refuses. A dead end is undone, so an op is either replaced in full, or stays.
/// Only a pattern that edits its op instead of giving results cannot be undone.
class Search {
 public:
  /// The `preparations` are applied to each new op before it is judged.
  Search(Program& program, const Goal& goal, const Patterns& lowerings,
         const Patterns& preparations, Log& log);

  void Run();

 private:
  struct Step {
    const Pattern* pattern;
    OpName op;
    /// A loop inside a loop is no circle.
    const Operation* holder;
    bool operator==(const Step&) const = default;
  };

  void LowerEach(Block& block);
  /// These tell whether the goal takes all that is left.
  bool Lower(Operation& op);
  bool Attempt(const Pattern& pattern, Operation& op);
  bool LowerBetween(Operation& start, const Operation& end, const Operation& replaced);

  /// Erases the ops after `start`, and before `end`, that nothing needs. Null is a block's edge.
  void EraseDead(Block& block, const Operation* start, const Operation* end,
                 const Operation* spared = nullptr) const;

  Log& log_;
  /// A preparation's notes are of ops that may not stay.
  Log unheard_;
  Driver lowering_;
  Driver preparing_;
  // Of the search at one op of the program.
  std::vector<Step> trail_;
  std::vector<std::pair<std::string_view, std::string>> warnings_;
  int attempts_left_ = 0;
};

}  // namespace pir::transform
