// Which legacy variable holds each PIR value.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_set.h>
#include <pirkit/ir/program.h>

#include "translate/backward/faults.h"
#include "translate/backward/plan.h"
#include "translate/legacy/program.h"

namespace pir::backward {

using VarId = uint32_t;

/// Positions count the ops from 1, each before those that it holds.
struct Variable {
  Type type;
  /// The block that declares it.
  const Block* home = nullptr;
  /// The value that it starts with.
  Value origin = {};
  /// The name that callers know it by. Without one, it gets a made-up name.
  std::optional<std::string_view> label = {};
  uint32_t last_use = 0;
  /// Of the last op that overwrites it, or 0.
  uint32_t last_write = 0;
  bool persistable = false;
  /// Set once it is declared, and so only if some legacy op mentions it.
  legacy::Name name = {};
};

/// A tensor has one variable and a vector has one for each element. An in-place result shares its
/// operand's. So do the values of a loop or a branch, where a copy would change nothing.
class Variables {
 public:
  Variables(const Program& program, Plans& plans, Faults& faults);

  /// None for a value without a type.
  std::vector<VarId> Of(Value value);
  std::vector<VarId> Of(std::span<const Value> values);
  /// Throws unless there is exactly one.
  VarId Only(Value value);
  Variable& operator[](VarId id) { return variables_[id]; }

  /// The op whose result the variable always holds, if that is a constant.
  const Operation* ConstantIn(VarId id);
  /// Whether a loop tests the variable of its condition operand, instead of a copy.
  bool KeepsCondition(const Operation& loop) const { return kept_conditions_.contains(&loop); }
  /// Whether an `if` needs only one legacy branch: the other would leave every variable as it was.
  bool IsOneSided(const Operation& branch) const { return one_sided_.contains(&branch); }
  /// Whether the variable of an output or a store is overwritten later on.
  bool IsOverwrittenAfter(const Operation& op) const { return overwritten_.contains(&op); }

 private:
  struct Run {
    uint32_t first = 0;
    uint32_t size = 0;
  };
  struct Spot {
    const Operation* op;
    uint32_t first;
    uint32_t last;
  };

  void Scan(const Block& block);
  void ScanOp(const Operation& op, const Plan& plan);
  void Define(Value value, const Block& home);
  void DefineNamed(const Operation& op, bool persistable);
  Run RunOf(Value value) const { return value ? runs_[value.id()] : Run(); }
  VarId Find(VarId id);
  void Merge(VarId from, VarId into, uint32_t written_at);
  bool IsLocal(VarId id, const Block& block);
  void JoinLoop(const Spot& spot);
  void JoinBranches(const Spot& spot);
  void Label(const Spot& spot);

  const Block& top_;
  Plans& plans_;
  Faults& faults_;
  std::vector<Variable> variables_;
  std::vector<VarId> parents_;
  /// For each value, a run of `members_`.
  std::vector<Run> runs_;
  std::vector<VarId> members_;
  absl::flat_hash_map<std::string_view, Run> labelled_;
  std::vector<Spot> controls_;
  std::vector<Spot> namings_;
  absl::flat_hash_set<const Operation*> kept_conditions_;
  absl::flat_hash_set<const Operation*> one_sided_;
  absl::flat_hash_set<const Operation*> overwritten_;
  uint32_t position_ = 0;
};

/// The operands of the `cf.yield` that ends a region. None if it has no such op.
std::vector<Value> Yielded(const Operation& op, size_t region);

}  // namespace pir::backward
