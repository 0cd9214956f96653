#include "analysis/extract/liveness.h"

#include <algorithm>
#include <numeric>

#include <absl/container/flat_hash_map.h>

namespace pir {
namespace {

std::vector<Value> WrittenBy(const Operation& op, const ProgramSpecs& specs) {
  std::vector<Value> written;
  for (size_t i = 0; i < op.num_operands() && specs.WritesAny(op); ++i) {
    if (op.operand(i) && specs.Writes(op, i)) written.push_back(op.operand(i));
  }
  return written;
}

// Calls `visit` on `op` and on all the ops inside it.
template <typename Visit>
void WalkFrom(const Operation& op, const Visit& visit) {
  visit(op);
  for (size_t i = 0; i < op.num_regions(); ++i) std::as_const(op.region(i)).block().Walk(visit);
}

// For each value id, that of one value among those that may share its memory.
std::vector<uint32_t> FindBuffers(const Program& program, const ProgramSpecs& specs,
                                  const std::vector<bool>& is_given) {
  std::vector<uint32_t> buffers(is_given.size());
  std::iota(buffers.begin(), buffers.end(), 0);
  const auto root = [&](uint32_t id) {
    while (buffers[id] != id) id = buffers[id] = buffers[buffers[id]];
    return id;
  };
  const auto share = [&](Value value, Value with) {
    if (with && !is_given[value.id()]) buffers[root(value.id())] = root(with.id());
  };
  program.block()->Walk([&](const Operation& op) {
    const OpSpec* const spec = specs.Of(op);
    for (const Value result : op.results()) {
      if (op.result(0).type().is(TypeKind::kStack)) share(result, op.result(0));
      for (size_t i = 0; spec != nullptr && i < op.num_operands(); ++i) {
        if (spec->Aliases(result.index(), i)) share(result, op.operand(i));
      }
    }
  });
  for (uint32_t id = 0; id < buffers.size(); ++id) buffers[id] = root(id);
  return buffers;
}

}  // namespace

Liveness::Liveness(const Program& program, const ProgramSpecs& specs, std::span<const Value> given,
                   std::span<const Demand> demands,
                   absl::FunctionRef<bool(const Operation&)> is_wanted)
    : needed_(program.context().value_count()), overwritten_(demands.size()) {
  std::vector<bool> is_given(needed_.size());
  for (const Value value : given) is_given[value.id()] = true;
  const std::vector<uint32_t> buffers = FindBuffers(program, specs, is_given);
  absl::flat_hash_map<const Operation*, std::vector<size_t>> demands_after;
  for (size_t i = 0; i < demands.size(); ++i) demands_after[demands[i].after].push_back(i);

  // By buffer: whether a needed op further on reads it, and whether one writes it.
  std::vector<bool> is_read(needed_.size());
  std::vector<bool> is_written(needed_.size());
  const auto read = [&](Value value) {
    if (value) needed_[value.id()] = is_read[buffers[value.id()]] = true;
  };
  const auto meet_demands = [&](const Operation* after) {
    const auto found = demands_after.find(after);
    if (found == demands_after.end()) return;
    for (const size_t i : found->second) {
      read(demands[i].value);
      overwritten_[i] = is_written[buffers[demands[i].value.id()]];
    }
  };

  for (const Operation* op = program.block()->last(); op != nullptr; op = op->prev()) {
    meet_demands(op);
    bool is_needed = std::ranges::any_of(
        op->results(), [&](Value result) { return IsNeeded(result) && !is_given[result.id()]; });
    WalkFrom(*op, [&](const Operation& inner) {
      is_needed |= is_wanted(inner);
      for (const Value value : WrittenBy(inner, specs)) is_needed |= is_read[buffers[value.id()]];
    });
    if (!is_needed) continue;
    ops_.push_back(op);
    WalkFrom(*op, [&](const Operation& inner) {
      std::ranges::for_each(inner.operands(), read);
      for (const Value value : WrittenBy(inner, specs)) is_written[buffers[value.id()]] = true;
    });
  }
  meet_demands(nullptr);
  std::ranges::reverse(ops_);
}

}  // namespace pir
