// Needless writes, dead ops and repeated ops. These patterns go by effects, and fit any op.
#include <algorithm>
#include <memory>

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <absl/hash/hash.h>

#include "ir/core/structure.h"
#include "transform/simplify/patterns.h"

namespace pir::transform::simplify {
namespace {

// Whether `value` is a fresh tensor that only `reader` sees.
bool IsOwnedBy(Value value, const Operation& reader, const ProgramSpecs& specs) {
  const Operation* const maker = value.defining_op();
  const OpSpec* const spec = maker != nullptr ? specs.Of(*maker) : nullptr;
  if (spec == nullptr || !HasOneUse(value) || maker->parent() != reader.parent() ||
      maker->naming() != Naming::kNone || maker->num_regions() > 0 || spec->Has(Effect::kHint) ||
      !value.type().is(TypeKind::kTensor))
    return false;
  for (size_t i = 0; i < maker->num_operands(); ++i) {
    // What comes out of an array or a stack may still lie in it.
    if (spec->Aliases(value.index(), i) || specs.Writes(*maker, i) ||
        maker->operand(i).type().is(TypeKind::kTensorArray))
      return false;
  }
  return true;
}

Results MakePlain(Rewriter& e) {
  const Operation& op = e.op();
  const OpSpec* const plain =
      e.specs().table().Find(op.name().substr(0, op.name().size() - 1), e.specs().release());
  const Value old = op.operand(0);
  if (plain == nullptr || plain->results.size() != op.num_results() ||
      !IsOwnedBy(old, op, e.specs()) || Dtype(old) != Dtype(op.result(0)))
    return {};
  // A constant that is written over a tensor needs none in its plain form.
  const Results operands = plain->Has(Effect::kConstant) ? Results() : op.operands();
  if (plain->operands.size() == operands.size()) e.Become(plain->name, operands);
  return {};
}

// Paddle loads a list only if its type is exactly that of its items, which may have changed.
void RetypeList(Operation& list) {
  std::vector<Type> types;
  for (const Value item : list.operands()) types.push_back(item.type());
  if (list.num_results() == 1 && std::ranges::all_of(types, &Type::is_shaped))
    list.result(0).set_type(Type::Vector(list.context(), types));
}

bool HasOutputs(const Block& top) {
  return std::any_of(top.begin(), top.end(), [](const Operation& op) {
    return op.naming() == Naming::kFetch || op.naming() == Naming::kShadowOutput;
  });
}

// Equal for two ops of one block that compute the same. Lists count by their items.
using Signature = absl::InlinedVector<uint32_t, 24>;
Signature SignatureOf(const Operation& op) {
  constexpr uint32_t kAbsent = ~uint32_t{0};
  constexpr std::string_view kLabels[] = {"struct_name", "stop_gradient", "persistable"};
  Signature signature = {op.op_name().id(), op.num_results(), op.num_operands()};
  const auto add = [&](Value value) { signature.push_back(value ? value.id() : kAbsent); };
  for (size_t i = 0; i < op.num_operands(); ++i) {
    const Operation* const maker = op.operand(i).defining_op();
    const bool is_list =
        maker != nullptr && maker->name() == structure::kCombine && HasOneUse(op.operand(i));
    signature.push_back(is_list ? maker->num_operands() : kAbsent);
    if (is_list) std::ranges::for_each(maker->operands(), add);
    if (!is_list) add(op.operand(i));
  }
  for (const NamedAttribute& entry : op.attributes()) {
    if (std::ranges::count(kLabels, entry.name.str()) == 0)
      signature.insert(signature.end(), {entry.name.id(), entry.value.id()});
  }
  return signature;
}

// By block and by the hash of a signature. An op may have been edited or erased since.
using FirstOps = absl::flat_hash_map<std::pair<const Block*, size_t>, const Operation*>;

void MergeRepeat(Rewriter& e, Sweep& sweep, FirstOps& firsts) {
  const Operation& op = e.op();
  if (op.use_empty() || !sweep.sharing().IsPlain(op)) return;
  for (size_t i = 0; i < op.num_operands(); ++i) {
    if (!sweep.sharing().IsSteady(op.operand(i))) return;
  }
  const Signature signature = SignatureOf(op);
  const Operation*& first = firsts[{op.parent(), absl::HashOf(signature)}];
  const auto may_stand_in = [&](Value source) {
    return sweep.sharing().IsSteady(source) && !sweep.sharing().IsCrossing(source);
  };
  if (first == nullptr || first->erased() || SignatureOf(*first) != signature ||
      !may_stand_in(first->result(0))) {
    first = &op;
    return;
  }
  for (size_t i = 0; i < op.num_results(); ++i) {
    if (!op.result(i).use_empty() && !sweep.MayForward(op.result(i), first->result(i))) return;
  }
  sweep.Replace(e, first->results());
}

}  // namespace

Pattern PlainWrites() {
  const auto updates_first = [](std::string_view name, const OpSpec* spec) {
    return spec != nullptr && name.ends_with('_') && spec->UpdatedBy(0) == 0;
  };
  return {"plain-write", {.test = updates_first}, "no longer run in place", MakePlain};
}

Patterns Upkeep(Sweep& sweep) {
  // In a program that names no outputs, any result may be what a caller fetches.
  const bool drops_dead = HasOutputs(*sweep.program().block());
  const auto visit = [&sweep, drops_dead](Rewriter& e) {
    if (drops_dead && sweep.EraseIfDead(e.op())) {
      e.Edited();
    } else {
      if (e.op().name() == structure::kCombine) RetypeList(e.op());
      for (size_t i = 0; i < e.op().num_results(); ++i) sweep.types().Of(e.op().result(i));
    }
    return Results();
  };
  return {{"dead-op", {}, "removed, since no output needs the result", visit}};
}

Patterns Repeats(Sweep& sweep) {
  return {{"repeated-op",
           {},
           "replaced by an earlier op that computes the same",
           [&sweep, firsts = std::make_shared<FirstOps>()](Rewriter& e) {
             MergeRepeat(e, sweep, *firsts);
             return Results();
           }}};
}

}  // namespace pir::transform::simplify
