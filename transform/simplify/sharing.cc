#include "transform/simplify/sharing.h"

#include <algorithm>
#include <numeric>

#include <absl/container/flat_hash_map.h>

#include "ir/spec/op_view.h"
#include "transform/releases/detours.h"

namespace pir::transform::simplify {
namespace {

bool HasCount(std::span<const ValueSpec> fields, size_t count) {
  return !fields.empty() && fields.back().variadic ? count + 1 >= fields.size()
                                                   : count == fields.size();
}

}  // namespace

bool IsQuantiser(const ProgramSpecs& specs, const Operation* op) {
  return op != nullptr && specs.Of(*op) != nullptr && specs.Of(*op)->family == "quantization";
}

// The sets of values that may share memory.
class Sharing::Buffers {
 public:
  explicit Buffers(size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  uint32_t Find(uint32_t id) {
    while (parents_[id] != id) id = parents_[id] = parents_[parents_[id]];
    return id;
  }
  void Join(Value a, Value b) {
    if (a && b) parents_[Find(a.id())] = Find(b.id());
  }
  void JoinNamesake(std::string_view name, Value value) {
    Join(named_.try_emplace(name, value).first->second, value);
  }

 private:
  std::vector<uint32_t> parents_;
  absl::flat_hash_map<std::string_view, Value> named_;
};

Sharing::Sharing(const Program& program, const ProgramSpecs& specs)
    : specs_(specs), flags_(program.context().value_count()) {
  Buffers buffers(flags_.size());
  Scan(*program.block(), buffers);
  constexpr uint8_t kOfBuffer = kWritten | kCrossing;
  for (uint32_t id = 0; id < flags_.size(); ++id)
    flags_[buffers.Find(id)] |= flags_[id] & kOfBuffer;
  for (uint32_t id = 0; id < flags_.size(); ++id)
    flags_[id] |= flags_[buffers.Find(id)] & kOfBuffer;
}

bool Sharing::IsPlain(const Operation& op) const {
  const OpSpec* const spec = specs_.Of(op);
  if (spec == nullptr || op.naming() != Naming::kNone || op.num_regions() > 0 ||
      op.num_results() == 0 || !HasCount(spec->operands, op.num_operands()) ||
      !HasCount(spec->results, op.num_results()) || spec->Has(Effect::kExternal) ||
      spec->Has(Effect::kHint) || IsQuantiser(specs_, &op) || IsDetour(op))
    return false;
  // Even an unread random op moves the generator on for the others.
  if (spec->Has(Effect::kRandom) &&
      !OpView(*spec, op.attributes(), specs_.release()).Flag("is_test"))
    return false;
  for (size_t i = 0; i < op.num_operands(); ++i) {
    if (specs_.Writes(op, i)) return false;
  }
  return true;
}

bool Sharing::IsHarmless(const Operation& op) const {
  return op.num_regions() > 0 ? harmless_holders_.contains(&op) : IsPlain(op);
}

void Sharing::Inherit(Value successor, Value value) {
  if (successor.id() >= flags_.size()) flags_.resize(successor.id() + 1);
  flags_[successor.id()] |= FlagsOf(value);
}

bool Sharing::Scan(const Block& block, Buffers& buffers) {
  bool are_harmless = block.parent_op() != nullptr;
  for (const Operation& op : block) {
    ScanOp(op, buffers);
    bool is_harmless = op.num_regions() > 0 && specs_.Of(op) != nullptr;
    for (size_t i = 0; i < op.num_regions(); ++i) {
      is_harmless &= Scan(op.region(i).block(), buffers);
      ScanRegion(op, op.region(i).block(), buffers);
    }
    if (is_harmless) harmless_holders_.insert(&op);
    are_harmless = are_harmless && (IsHarmless(op) || specs_.Has(op, Effect::kTerminator));
  }
  return are_harmless;
}

void Sharing::ScanOp(const Operation& op, Buffers& buffers) {
  const OpSpec* const spec = specs_.Of(op);
  for (size_t i = 0; i < op.num_operands(); ++i) {
    if (specs_.Writes(op, i)) Mark(op.operand(i), kWritten);
    if (op.naming() != Naming::kNone) Mark(op.operand(i), kNamed);
  }
  for (size_t i = 0; i < op.num_results(); ++i) {
    if (spec == nullptr) Mark(op.result(i), kWritten);
    for (size_t j = 0; spec != nullptr && j < op.num_operands(); ++j) {
      if (spec->Aliases(i, j) || (i + j == 0 && spec->Has(Effect::kHint)))
        buffers.Join(op.result(i), op.operand(j));
    }
  }
  // A stored tensor is one buffer, however many ops name it.
  const std::optional<std::string_view> name = op.given_name();
  if (name && op.naming() == Naming::kParameter && op.num_results() == 1)
    buffers.JoinNamesake(*name, op.result(0));
  if (name && op.naming() == Naming::kSetParameter && op.num_operands() == 1) {
    buffers.JoinNamesake(*name, op.operand(0));
    Mark(op.operand(0), kWritten);
  }
}

// What a loop takes, carries, yields and gives is paired from the end, since a condition is first.
void Sharing::ScanRegion(const Operation& op, const Block& body, Buffers& buffers) {
  const std::vector<Value> results = op.results();
  const auto cross = [&](std::span<const Value> values) {
    for (size_t i = 1; i <= values.size(); ++i) {
      Mark(values[values.size() - i], kCrossing);
      if (i <= results.size()) buffers.Join(values[values.size() - i], results[results.size() - i]);
    }
  };
  if (!body.args().empty() || op.num_regions() == 1) cross(op.operands());
  cross(body.args());
  if (!body.empty() && specs_.Has(*body.last(), Effect::kTerminator))
    cross(body.last()->operands());
}

}  // namespace pir::transform::simplify
