#include "transform/simplify/sweep.h"

#include <algorithm>

#include "ir/core/structure.h"

namespace pir::transform::simplify {
namespace {

// A list's type must be that of its items, and the ops that unpack it declare those once more.
bool IsUnpackedList(const Operation& op) {
  if (op.name() != structure::kCombine || op.num_results() != 1 || op.use_empty()) return false;
  const Operation& reader = *op.result(0).first_use()->owner();
  return !HasOneUse(op.result(0)) || !reader.name().starts_with("pd_op.") ||
         reader.num_regions() > 0;
}

bool MayRetype(Value value) {
  return std::none_of(value.uses().begin(), value.uses().end(),
                      [](const Use& use) { return IsUnpackedList(*use.owner()); });
}

}  // namespace

bool UsesOnlyFirst(const Operation& op) {
  for (size_t i = 1; i < op.num_results(); ++i) {
    if (!op.result(i).use_empty()) return false;
  }
  return true;
}

Sweep::Sweep(Program& program, const SpecTable& specs, WeightValues& weights,
             const FoldOptions& options)
    : program_(program),
      specs_(program, specs),
      sharing_(program, specs_),
      ranges_(program, specs_),
      types_(program, specs_, sharing_),
      weights_(weights),
      options_(options) {}

Pattern Sweep::Rule(std::string_view name, Root root, std::string_view change,
                    void (*apply)(Rewriter& e, Sweep& sweep)) {
  return {name, std::move(root), change, [this, apply](Rewriter& e) {
            if (!e.op().use_empty() && sharing_.IsPlain(e.op())) apply(e, *this);
            return Results();
          }};
}

Operation* Sweep::MakerOf(Value value, std::initializer_list<std::string_view> names) const {
  Operation* const op = value.defining_op();
  const OpSpec* const spec = op != nullptr && value.index() == 0 ? specs_.Of(*op) : nullptr;
  const bool is_named = spec != nullptr && std::ranges::count(names, spec->short_name()) != 0;
  return is_named && sharing_.IsSteady(value) && sharing_.IsPlain(*op) ? op : nullptr;
}

bool Sweep::IsConstant(Value value) {
  const Operation* const op = value.defining_op();
  if (op == nullptr || op->num_operands() > 0 || !sharing_.IsSteady(value) ||
      sharing_.IsCrossing(value))
    return false;
  if (!specs_.Has(*op, Effect::kConstant)) return weights_.IsWeight(value);
  return sharing_.IsPlain(*op) && types_.IsAsDeclared(value) &&
         CountOf(types_.Of(value)).value_or(kMostComputed + 1) <= kMostComputed;
}

Tensor Sweep::Read(Value constant) {
  constexpr size_t kMostKept = 256;
  if (weights_.IsWeight(constant)) return weights_.Read(constant);
  if (const auto kept = literals_.find(constant.id()); kept != literals_.end()) return kept->second;
  if (literals_.size() == kMostKept) literals_.clear();
  const Tensor tensor = Compute(*constant.defining_op()).at(0).tensor;
  return literals_[constant.id()] = tensor;
}

std::vector<semantics::Datum> Sweep::Compute(const Operation& op) {
  constexpr uint64_t kLeastMemory = 16 << 20;
  constexpr uint64_t kMemoryPerByte = 16;
  uint64_t memory = kLeastMemory;
  const auto read = [&](Value constant) {
    Tensor tensor = Read(constant);
    memory += kMemoryPerByte * tensor.bytes().size();
    return tensor;
  };
  std::vector<semantics::Datum> data(op.num_operands());
  std::vector<semantics::Datum*> operands(data.size());
  for (size_t i = 0; i < data.size(); ++i) {
    const Value operand = op.operand(i);
    if (!operand.type()) continue;
    operands[i] = &data[i];
    if (operand.type().is(TypeKind::kVector)) {
      data[i].items.emplace();
      for (const Value item : operand.defining_op()->operands())
        data[i].items->push_back(read(item));
    } else {
      data[i].tensor = read(operand);
    }
  }
  const auto prepared = dispatcher_.Prepare(op, *specs_.Of(op), specs_.release());
  if (prepared.kernel == nullptr) throw Error("it has no kernel");
  machine_.memory = semantics::Memory(memory);
  return dispatcher_.Run(op, prepared, operands, machine_);
}

bool Sweep::MayReplace(Value result) { return types_.IsAsDeclared(result) && MayRetype(result); }

bool Sweep::MayForward(Value result, Value source) {
  if (!types_.IsAsDeclared(result) || !types_.IsAsDeclared(source) || !sharing_.IsSteady(result) ||
      !sharing_.IsSteady(source) || sharing_.IsCrossing(source) || Dtype(result) != Dtype(source) ||
      Rank(result) != Rank(source))
    return false;
  const bool is_alike = result.type() == source.type();
  if (!sharing_.IsHandedOn(result)) return is_alike || MayRetype(result);
  // It must not become an input, a weight, a shared constant or another output.
  const Operation* const maker = source.defining_op();
  if (maker == nullptr || maker->parent() != result.block() || !sharing_.IsPlain(*maker) ||
      maker->num_operands() == 0 || specs_.Of(*maker)->Aliases(source.index(), 0) ||
      sharing_.IsNamed(source))
    return false;
  // Only if the result's own op is the one reader is the source free to take on its type.
  const bool is_private = HasOneUse(source) && source.first_use()->owner() == result.defining_op();
  return is_private || (is_alike && !sharing_.IsCrossing(result));
}

void Sweep::Replace(Rewriter& e, const Results& successors) {
  Operation& op = e.op();
  for (size_t i = 0; i < successors.size(); ++i) {
    const Value result = op.result(i);
    if (result.use_empty()) continue;
    if (sharing_.IsHandedOn(result)) successors[i].set_type(result.type());
    sharing_.Inherit(successors[i], result);
    ranges_.Inherit(successors[i], result);
    if (!sharing_.IsSteady(result)) types_.Forget(successors[i]);
    result.ReplaceAllUsesWith(successors[i]);
  }
  Erase(op);
  e.Edited();
}

bool Sweep::Forward(Rewriter& e, Value source) {
  if (!UsesOnlyFirst(e.op()) || !MayForward(e.op().result(0), source)) return false;
  Replace(e, {source});
  return true;
}

void Sweep::SetOperand(Operation& op, size_t index, Value value) {
  Operation* const maker = op.operand(index).defining_op();
  op.set_operand(index, value);
  if (maker != nullptr) EraseIfDead(*maker);
}

bool Sweep::IsDead(const Operation& op) const {
  if (op.erased() || !op.use_empty()) return false;
  // Without weights, the program must still fit the file that holds them.
  if (op.naming() == Naming::kParameter) return weights_.has_store() && op.num_results() == 1;
  return sharing_.IsHarmless(op);
}

bool Sweep::EraseIfDead(Operation& op) {
  if (!IsDead(op)) return false;
  Erase(op);
  return true;
}

void Sweep::Erase(Operation& op) {
  std::vector<Operation*> makers;
  const auto note_makers = [&](const Operation& reader) {
    for (size_t i = 0; i < reader.num_operands(); ++i) {
      if (Operation* const maker = reader.operand(i).defining_op()) makers.push_back(maker);
    }
  };
  const auto erase = [&](Operation& dead) {
    note_makers(dead);
    for (size_t i = 0; i < dead.num_regions(); ++i) dead.region(i).block().Walk(note_makers);
    if (dead.naming() == Naming::kParameter) weights_.Forget(dead.result(0));
    dead.Erase();
  };
  erase(op);
  while (!makers.empty()) {
    Operation& maker = *makers.back();
    makers.pop_back();
    if (IsDead(maker)) erase(maker);
  }
}

}  // namespace pir::transform::simplify
