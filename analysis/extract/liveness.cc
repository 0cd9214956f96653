#include "analysis/extract/liveness.h"

#include <algorithm>
#include <numeric>
#include <string_view>

#include <absl/container/flat_hash_map.h>

namespace pir {
namespace {

struct Writer {
  std::string_view op;
  uint32_t first;
  uint32_t count;
};

// An op whose name ends in an underscore writes its first operand, unless it is listed here.
constexpr Writer kWriters[] = {
    {"cf.tuple_push", 0, 1},     {"pd_op.array_pop", 0, 1},        {"pd_op.assign_out_", 1, 1},
    {"pd_op.batch_norm_", 1, 2}, {"pd_op.sync_batch_norm_", 1, 2},
};

std::vector<Value> WrittenBy(const Operation& op) {
  Writer writer{op.name(), 0, op.name().ends_with('_') ? 1U : 0U};
  const auto* const listed = std::ranges::find(kWriters, op.name(), &Writer::op);
  if (listed != std::end(kWriters)) writer = *listed;
  std::vector<Value> written;
  for (size_t i = writer.first; i < writer.first + writer.count && i < op.num_operands(); ++i) {
    if (op.operand(i)) written.push_back(op.operand(i));
  }
  return written;
}

// Calls `visit` on `op` and on all the ops inside it.
template <typename Visit>
void WalkFrom(const Operation& op, const Visit& visit) {
  visit(op);
  for (size_t i = 0; i < op.num_regions(); ++i) std::as_const(op.region(i)).block().Walk(visit);
}

// For each value id, that of the first value with the same memory.
std::vector<uint32_t> FindBuffers(const Program& program, const std::vector<bool>& is_given) {
  std::vector<uint32_t> buffers(is_given.size());
  std::iota(buffers.begin(), buffers.end(), 0);
  const auto share = [&](Value value, Value with) {
    if (with && !is_given[value.id()]) buffers[value.id()] = buffers[with.id()];
  };
  program.block()->Walk([&](const Operation& op) {
    if (op.num_results() == 0) return;
    if (op.result(0).type().is(TypeKind::kStack)) {
      for (const Value end : op.results()) share(end, op.result(0));
    } else if (const auto written = WrittenBy(op); written.size() == 1 && op.name().back() == '_') {
      share(op.result(0), written[0]);
    }
  });
  return buffers;
}

}  // namespace

Liveness::Liveness(const Program& program, std::span<const Value> given,
                   std::span<const Demand> demands)
    : needed_(program.context().value_count()), overwritten_(demands.size()) {
  std::vector<bool> is_given(needed_.size());
  for (const Value value : given) is_given[value.id()] = true;
  const std::vector<uint32_t> buffers = FindBuffers(program, is_given);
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
      for (const Value value : WrittenBy(inner)) is_needed |= is_read[buffers[value.id()]];
    });
    if (!is_needed) continue;
    ops_.push_back(op);
    WalkFrom(*op, [&](const Operation& inner) {
      std::ranges::for_each(inner.operands(), read);
      for (const Value value : WrittenBy(inner)) is_written[buffers[value.id()]] = true;
    });
  }
  meet_demands(nullptr);
  std::ranges::reverse(ops_);
}

}  // namespace pir
