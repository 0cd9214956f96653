#include "model/run/destinations.h"

#include <algorithm>

#include <absl/container/flat_hash_set.h>

#include "ir/core/structure.h"

namespace pir::model {
namespace {

bool PassesOn(const Destination& reached, size_t operand) {
  const std::string_view name = reached.op->name();
  if (name == structure::kCombine || name == structure::kSplit || name == structure::kSlice)
    return true;
  const OpSpec& spec = *reached.spec;
  return operand == 0 && (spec.Has(Trait::kMoves) || spec.Has(Effect::kHint) ||
                          spec.short_name() == "cast" || reached.IsQuantiser());
}

}  // namespace

Value Destination::Table() const {
  if (spec->FindAttribute("padding_idx") == nullptr) return {};
  const std::optional<size_t> table = spec->FindOperand(spec->FindOperand("w") ? "w" : "weight");
  return table && *table < op->num_operands() ? op->operand(*table) : Value();
}

std::vector<Destination> DestinationsOf(Value value, const ProgramSpecs& specs) {
  constexpr size_t kMostFollowed = 256;
  std::vector<Destination> found;
  std::vector<Value> carriers = {value};
  for (size_t i = 0; i < std::min(carriers.size(), kMostFollowed); ++i) {
    for (const Use& use : carriers[i].uses()) {
      const Operation& op = *use.owner();
      const OpSpec* const spec = specs.Of(op);
      if (spec == nullptr || spec->operands.empty()) continue;
      const Destination reached{
          &op, spec, spec->operands[std::min<size_t>(use.index(), spec->operands.size() - 1)].name,
          use.value()};
      if (!PassesOn(reached, use.index())) {
        found.push_back(reached);
        continue;
      }
      const size_t passed =
          op.name() == structure::kSplit ? op.num_results() : std::min(op.num_results(), 1U);
      for (size_t k = 0; k < passed; ++k) carriers.push_back(op.result(k));
    }
  }
  return found;
}

bool ReachesSequenceOp(Value value, const ProgramSpecs& specs) {
  absl::flat_hash_set<const Operation*> seen;
  for (std::vector<Value> open = {value}; !open.empty();) {
    const Value next = open.back();
    open.pop_back();
    for (const Use& use : next.uses()) {
      if (!seen.insert(use.owner()).second) continue;
      const OpSpec* const spec = specs.Of(*use.owner());
      if (spec != nullptr && spec->Has(Trait::kSequences)) return true;
      std::ranges::copy(use.owner()->results(), std::back_inserter(open));
    }
  }
  return false;
}

}  // namespace pir::model
