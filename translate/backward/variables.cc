#include "translate/backward/variables.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "transform/loaders/interface.h"

namespace pir::backward {
namespace {

absl::flat_hash_map<VarId, int> Count(const std::vector<VarId>& ids) {
  absl::flat_hash_map<VarId, int> counts;
  for (const VarId id : ids) ++counts[id];
  return counts;
}

void CheckCount(size_t count, size_t wanted, std::string_view what) {
  if (count != wanted) throw Error(fmt::format("it has {} {}, but needs {}", count, what, wanted));
}

}  // namespace

std::vector<Value> Yielded(const Operation& op, size_t region) {
  const Operation* const last = op.region(region).block().last();
  return last != nullptr && last->name() == "cf.yield" ? last->operands() : std::vector<Value>();
}

Variables::Variables(const Program& program, Plans& plans, Faults& faults)
    : top_(*program.block()),
      plans_(plans),
      faults_(faults),
      runs_(program.context().value_count()) {
  Scan(top_);
  // Inner ops come first, so that each sees its own block's variables before they are merged away.
  for (const Spot& spot : controls_) {
    const bool is_loop = plans_.For(*spot.op).role == Role::kWhile;
    faults_.Guard(*spot.op, [&] { is_loop ? JoinLoop(spot) : JoinBranches(spot); });
  }
  for (const Spot& spot : namings_) faults_.Guard(*spot.op, [&] { Label(spot); });
}

VarId Variables::Find(VarId id) {
  while (parents_[id] != id) id = parents_[id] = parents_[parents_[id]];
  return id;
}

std::vector<VarId> Variables::Of(Value value) { return Of(std::span(&value, 1)); }

std::vector<VarId> Variables::Of(std::span<const Value> values) {
  std::vector<VarId> ids;
  for (const Value value : values) {
    const Run run = RunOf(value);
    for (uint32_t i = 0; i < run.size; ++i) ids.push_back(Find(members_[run.first + i]));
  }
  return ids;
}

VarId Variables::Only(Value value) {
  const Run run = RunOf(value);
  CheckCount(run.size, 1, "tensors in one operand");
  return Find(members_[run.first]);
}

const Operation* Variables::ConstantIn(VarId id) {
  const Operation* const op = variables_[id].origin.defining_op();
  return op != nullptr && variables_[id].last_write == 0 && plans_.For(*op).role == Role::kConstant
             ? op
             : nullptr;
}

void Variables::Define(Value value, const Block& home) {
  const Type whole = value.type();
  if (!whole) return;
  const auto types = whole.is(TypeKind::kVector) ? whole.elements() : std::span(&whole, 1);
  runs_[value.id()] = {static_cast<uint32_t>(members_.size()), static_cast<uint32_t>(types.size())};
  for (const Type type : types) {
    members_.push_back(parents_.emplace_back(static_cast<VarId>(variables_.size())));
    variables_.push_back({.type = type, .home = &home, .origin = value});
  }
}

// Ops that give one name give one variable.
void Variables::DefineNamed(const Operation& op, bool persistable) {
  CheckCount(op.num_results(), 1, "results");
  if (!op.given_name()) throw Error("it has no name");
  const Value value = op.result(0);
  const auto known = labelled_.find(*op.given_name());
  if (known != labelled_.end()) {
    const Variable& other = variables_[members_[known->second.first]];
    if (other.persistable != persistable || other.type != value.type())
      throw Error("another input or parameter is named " + Quote(*op.given_name()));
    runs_[value.id()] = known->second;
    return;
  }
  Define(value, top_);
  Variable& variable = variables_[Only(value)];
  variable.label = op.given_name();
  variable.persistable = persistable;
  labelled_[*variable.label] = RunOf(value);
}

void Variables::Scan(const Block& block) {
  for (const Value argument : block.args()) Define(argument, block);
  for (const Value argument : block.kwargs()) {
    Define(argument, block);
    if (&block != &top_ || RunOf(argument).size != 1) continue;
    variables_.back().label = argument.keyword();
    labelled_[*argument.keyword()] = RunOf(argument);
  }
  for (const Operation& op : block) {
    const uint32_t first = ++position_;
    const Plan& plan = plans_.For(op);
    faults_.Guard(op, [&] { ScanOp(op, plan); });
    for (size_t i = 0; i < op.num_results(); ++i) {
      if (RunOf(op.result(i)).size == 0) Define(op.result(i), block);
    }
    for (size_t i = 0; i < op.num_regions(); ++i) Scan(op.region(i).block());
    if (plan.role == Role::kIf || plan.role == Role::kWhile)
      controls_.push_back({&op, first, position_});
    if (plan.role == Role::kOutput || plan.role == Role::kStore)
      namings_.push_back({&op, first, first});
  }
}

// Notes what the op reads and overwrites, and places the results that need no new variable.
void Variables::ScanOp(const Operation& op, const Plan& plan) {
  switch (plan.role) {
    case Role::kParameter:
    case Role::kInput: return DefineNamed(op, IsStored(op));
    case Role::kCombine: {
      // Vectors of vectors would double with each op.
      for (const Value part : op.operands()) {
        if (RunOf(part).size > 1) throw Error("a slot cannot hold a list of lists");
      }
      const std::vector<VarId> ids = Of(op.operands());
      runs_[op.result(0).id()] = {static_cast<uint32_t>(members_.size()),
                                  static_cast<uint32_t>(ids.size())};
      members_.insert(members_.end(), ids.begin(), ids.end());
      return;
    }
    case Role::kSlice:
    case Role::kSplit: {
      const Run vector = RunOf(op.operand(0));
      const int64_t first = plan.role == Role::kSlice ? op.attribute("index").as_int() : 0;
      if (first < 0 || first > int64_t{vector.size} - op.num_results())
        throw Error(fmt::format("its vector has only {} elements", vector.size));
      for (uint32_t i = 0; i < op.num_results(); ++i)
        runs_[op.result(i).id()] = {vector.first + static_cast<uint32_t>(first) + i, 1};
      return;
    }
    default: break;
  }
  for (const VarId id : Of(op.operands())) variables_[id].last_use = position_;
  if (plan.role == Role::kOutput && op.num_results() == 1)
    runs_[op.result(0).id()] = RunOf(op.operand(0));
  for (size_t i = 0; i < plan.results.size(); ++i) {
    if (!plan.results[i].updates || !op.result(i).type()) continue;
    const Value updated = op.operand(*plan.results[i].updates);
    runs_[op.result(i).id()] = RunOf(updated);
    for (const VarId id : Of(updated)) variables_[id].last_write = position_;
  }
}

void Variables::Merge(VarId from, VarId into, uint32_t written_at) {
  const Variable& gone = variables_[Find(from)];
  Variable& kept = variables_[Find(into)];
  kept.last_use = std::max(kept.last_use, gone.last_use);
  kept.last_write = std::max({kept.last_write, gone.last_write, written_at});
  parents_[Find(from)] = Find(into);
}

// Whether the variable gets its value anew on each run of `block`, and nobody outside sees it.
bool Variables::IsLocal(VarId id, const Block& block) {
  return variables_[id].home == &block && !variables_[id].label;
}

void Variables::JoinLoop(const Spot& spot) {
  const Operation& op = *spot.op;
  const VarId condition = Only(op.operand(0));
  const std::vector<VarId> operands = Of(op.operands());
  const std::vector<VarId> arguments = Of(op.region(0).block().args());
  const std::vector<VarId> results = Of(op.results());
  const std::vector<VarId> yielded = Of(Yielded(op, 0));
  CheckCount(arguments.size(), operands.size() - 1, "block arguments");
  CheckCount(results.size(), operands.size() - 1, "results");
  CheckCount(yielded.size(), operands.size(), "yielded values");

  auto counts = Count(operands);
  const auto ends_here = [&](VarId id) {
    return IsLocal(id, *op.parent()) && variables_[id].last_use == spot.first && counts[id] == 1;
  };
  if (yielded[0] == condition) {
    kept_conditions_.insert(&op);
  } else if (ends_here(condition)) {
    kept_conditions_.insert(&op);
    variables_[condition].last_write = spot.last;
  }
  for (size_t i = 0; i < results.size(); ++i) {
    if (ends_here(operands[i + 1])) Merge(results[i], operands[i + 1], spot.last);
    Merge(arguments[i], results[i], spot.last);
  }
}

void Variables::JoinBranches(const Spot& spot) {
  const Operation& op = *spot.op;
  const std::vector<VarId> results = Of(op.results());
  const Block* const blocks[] = {&op.region(0).block(), &op.region(1).block()};
  const std::vector<VarId> yielded[] = {Of(Yielded(op, 0)), Of(Yielded(op, 1))};
  for (const auto& ids : yielded) CheckCount(ids.size(), results.size(), "yielded values");
  // An array starts empty only because its block declares it, so it must stay there.
  const auto can_leave = [&](VarId id, size_t side) {
    return IsLocal(id, *blocks[side]) && !variables_[id].type.is(TypeKind::kTensorArray);
  };

  const Attribute fake = op.attribute("fake_false_branch");
  const auto is_placeholder = [&](const Operation& inner) {
    const Role role = plans_.For(inner).role;
    return role == Role::kConstant || role == Role::kCreateArray || role == Role::kYield;
  };
  if (!fake.is(AttrKind::kBool) || !fake.as_bool() ||
      !std::all_of(blocks[1]->begin(), blocks[1]->end(), is_placeholder)) {
    for (const size_t side : {0, 1}) {
      for (const VarId id : yielded[side]) {
        if (can_leave(id, side)) variables_[id].home = op.parent();
      }
    }
    return;
  }

  one_sided_.insert(&op);
  auto counts = Count(yielded[1]);
  for (size_t i = 0; i < results.size(); ++i) {
    const VarId before = yielded[1][i];
    if (variables_[before].home == blocks[1]) {
      if (can_leave(Find(yielded[0][i]), 0)) Merge(yielded[0][i], results[i], spot.last);
    } else if (IsLocal(before, *op.parent()) && variables_[before].last_use <= spot.last &&
               counts[before] == 1) {
      Merge(results[i], before, spot.last);
    }
  }
}

// The variable takes the op's name if it can. Otherwise the exporter copies it to one that does.
void Variables::Label(const Spot& spot) {
  const Operation& op = *spot.op;
  if (!op.given_name()) throw Error("it has no name");
  const VarId id = Only(op.operand(0));
  Variable& variable = variables_[id];
  if (variable.last_write > spot.first) {
    overwritten_.insert(&op);
  } else if (!transform::NeedsOutputScale(op) && IsLocal(id, top_) &&
             labelled_.emplace(*op.given_name(), Run()).second) {
    variable.label = op.given_name();
    variable.persistable = op.naming() == Naming::kSetParameter;
  }
}

}  // namespace pir::backward
