// Applies patterns to a program.
#pragma once

#include <absl/container/flat_hash_set.h>
#include <absl/container/node_hash_map.h>
#include <pirkit/ir/builder.h>

#include "transform/engine/log.h"
#include "transform/engine/rewriter.h"

namespace pir::transform {

class Driver {
 public:
  Driver(Program& program, Goal goal, Log& log)
      : program_(program),
        goal_(std::move(goal)),
        log_(log),
        specs_(program, goal_.specs),
        ranges_(program, specs_) {}

  Program& program() const { return program_; }
  const Goal& goal() const { return goal_; }
  Log& log() const { return log_; }
  const ProgramSpecs& specs() const { return specs_; }
  /// From now on, `replaced` gains each result that goes, with its successor.
  void Track(ValueMap* replaced) { replaced_ = replaced; }

  /// One pass: tries the patterns in order on each op, inner ops first. A refusal goes to the log.
  void Apply(const Patterns& patterns);

 private:
  friend class Search;

  void Choose(const Patterns& patterns);
  const std::vector<const Pattern*>& PatternsFor(const Operation& op);
  Rewriter RewriterFor(Operation& op) { return {op, goal_, specs_, ranges_}; }
  Ranges& ranges() { return ranges_; }
  bool IsRoot(const Root& root, std::string_view name, const OpSpec* spec) const;
  bool IsRefused(const Root& root, const Operation& op) const;
  void Visit(Operation& op, int depth = 0);
  void Try(const Pattern& pattern, Operation& op, int depth);

  Program& program_;
  Goal goal_;
  Log& log_;
  ProgramSpecs specs_;
  Ranges ranges_;
  ValueMap* replaced_ = nullptr;
  /// The ops that have the target's form already.
  absl::flat_hash_set<const Operation*> finished_;
  // Of the current pass: its patterns, and those for each name of an op.
  const Patterns* patterns_ = nullptr;
  absl::node_hash_map<uint32_t, std::vector<const Pattern*>> candidates_;
};

/// The error of an op that cannot be written as `.pdmodel`.
void RefuseExport(Log& log, const Operation& op, const Error& cause);

}  // namespace pir::transform
