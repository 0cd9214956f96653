// Makes branches and loops smaller, or does without them.
#include <algorithm>
#include <cmath>
#include <optional>
#include <unordered_map>

#include "transform/runtimes/flow/editor.h"

namespace pir::transform::flow {
namespace {

// Beyond these, a loop is better than its copies.
constexpr size_t kMostTurns = 512;
constexpr size_t kMostUnrolledOps = 20000;

bool IsIdle(const Operation& holder, size_t index) {
  if (!holder.result(index).use_empty()) return false;
  if (!IsLoop(holder)) return true;
  const Block& body = holder.region(0).block();
  const auto uses = body.args()[index].uses();
  return std::all_of(uses.begin(), uses.end(), [&](const Use& use) {
    return use.owner() == body.last() && use.index() == index + 1;
  });
}

// A write to a tensor array gives back the same array.
Value BeforeWrites(Value value) {
  while (value.type().is(TypeKind::kTensorArray) && value.defining_op() != nullptr &&
         value.defining_op()->name() == "pd_op.array_write_")
    value = value.defining_op()->operand(0);
  return value;
}

// If the variable is always one value from outside, its readers get that.
void BypassIfSteady(const Editor& editor, const Operation& holder, size_t index) {
  const Value result = holder.result(index);
  const Block& body = holder.region(0).block();
  const Value yielded = BeforeWrites(body.last()->operand(index + (IsLoop(holder) ? 1 : 0)));
  const Value partner = IsLoop(holder)
                            ? body.args()[index]
                            : BeforeWrites(holder.region(1).block().last()->operand(index));
  const Value outer = IsLoop(holder) ? holder.operand(index + 1) : yielded;
  const auto is_overwritten = [&](Value value) {
    return value.type().is(TypeKind::kTensor) && editor.specs().IsOverwritten(value);
  };
  if (!yielded || yielded != partner || is_overwritten(yielded) || is_overwritten(result) ||
      is_overwritten(outer))
    return;
  result.ReplaceAllUsesWith(outer);
  if (IsLoop(holder)) partner.ReplaceAllUsesWith(outer);
}

// Follows the counters and conditions of a loop from turn to turn.
class Counting {
 public:
  explicit Counting(const Editor& editor) : editor_(editor) {}

  std::optional<size_t> TurnsOf(const Operation& loop) {
    const Block& body = loop.region(0).block();
    const Operation* source = &loop;
    for (size_t turn = 0; turn <= kMostTurns; ++turn, source = body.last()) {
      std::vector<std::optional<double>> numbers;
      for (const Value value : source->operands()) numbers.push_back(NumberOf(value, 0));
      if (!numbers[0]) break;
      if (*numbers[0] == 0) return turn;
      known_.clear();
      for (size_t i = 1; i < numbers.size(); ++i) known_[body.args()[i - 1]] = numbers[i];
    }
    return std::nullopt;
  }

 private:
  // Only of a bool or an integer with one element.
  std::optional<double> NumberOf(Value value, int depth) {
    constexpr int kMostDepth = 16;
    if (known_.contains(value)) return known_.at(value);
    Operation* const op = value.defining_op();
    if (op == nullptr || editor_.specs().Of(*op) == nullptr || depth > kMostDepth ||
        !value.type().is(TypeKind::kTensor) || !HasOneElement(value.type()) || HoldsFloats(value) ||
        editor_.specs().IsOverwritten(value))
      return std::nullopt;
    return known_[value] = Compute(editor_.At(*op), depth + 1);
  }

  std::optional<double> Compute(const Rewriter& e, int depth) {
    const Operation& op = e.op();
    if (op.num_operands() == 0) return e.NumberIn(op.result(0));
    const std::string_view name = e.specs().Of(op)->short_name();
    const std::optional<double> x = NumberOf(op.operand(0), depth);
    if (!x || e.specs().WritesAny(op)) return std::nullopt;
    if (name == "assign" || name == "reshape" || name == "cast")
      return Dtype(op.result(0)) == DataType::kBool ? *x != 0 : *x;
    if (name == "logical_not") return *x == 0;
    if (name == "increment") return *x + std::trunc(e.Get("value").as_double());
    if (name == "scale" && e.NumberIn(e.Optional("scale")) == 1)
      return *x + std::trunc(e.Get("bias").as_double());
    const auto y = op.num_operands() == 2 ? NumberOf(op.operand(1), depth) : std::nullopt;
    if (!y) return std::nullopt;
    if (name == "add") return *x + *y;
    if (name == "subtract") return *x - *y;
    if (name == "less_than") return *x < *y;
    if (name == "less_equal") return *x <= *y;
    if (name == "greater_than") return *x > *y;
    if (name == "greater_equal") return *x >= *y;
    if (name == "logical_and") return *x != 0 && *y != 0;
    return std::nullopt;
  }

  const Editor& editor_;
  std::unordered_map<Value, std::optional<double>> known_;
};

size_t CountOps(const Block& block) {
  size_t count = 0;
  block.Walk([&](const Operation& /*op*/) { ++count; });
  return count;
}

// Whether the side may run though it is not taken, and gives tensors that `where` can choose from.
bool MayRunAnyway(const Editor& editor, const Operation& branch, const Block& side) {
  for (const Operation& op : side) {
    const OpSpec* const spec = editor.specs().Of(op);
    // The condition may be what keeps an index in range.
    if (spec == nullptr || op.num_regions() > 0 || spec->Has(Effect::kExternal) ||
        spec->FindOperand("index") || (op.num_operands() > 0 && editor.specs().Writes(op, 0)))
      return false;
  }
  return std::ranges::all_of(branch.results(), [&](Value result) {
    return result.type().is(TypeKind::kTensor) &&
           std::ranges::count(result.type().dims(), kDynamic) == 0 &&
           side.last()->operand(result.index()).type() == result.type();
  });
}

}  // namespace

bool DropIdleVariables(const Editor& editor) {
  bool has_changed = false;
  for (Operation* holder : HoldersIn(editor.top())) {
    for (size_t i = holder->num_results(); i-- > 0;) {
      BypassIfSteady(editor, *holder, i);
      if (!IsIdle(*holder, i)) continue;
      holder = &WithoutVariable(*holder, i);
      has_changed = true;
    }
  }
  return has_changed;
}

// `to_static` starts a variable that is first set in the loop as a constant of any type.
bool ShapePlaceholders(const Editor& editor) {
  bool has_changed = false;
  for (Operation* const loop : HoldersIn(editor.top())) {
    for (size_t i = 1; i < loop->num_operands(); ++i) {
      const Block& body = loop->region(0).block();
      const Type wanted = body.last()->operand(i).type();
      const Value first = loop->operand(i);
      if (!wanted.is(TypeKind::kTensor) || !body.args()[i - 1].use_empty() ||
          !editor.specs().ConstantOf(first) || !first.defining_op()->attribute("shape"))
        continue;
      const Rewriter maker = editor.At(*first.defining_op());
      if (maker.GetIntegers("shape").size() == wanted.dims().size() &&
          maker.Get("dtype").as_dtype() == wanted.dtype())
        continue;
      Dims shape(wanted.dims().begin(), wanted.dims().end());
      std::ranges::replace(shape, kDynamic, 1);
      const Value zeros =
          editor.At(*loop).Emit("full", {}, {{"shape", shape}, {"dtype", wanted.dtype()}});
      for (const Value value : {zeros, body.args()[i - 1], loop->result(i - 1)})
        value.set_type(wanted);
      loop->set_operand(i, zeros);
      has_changed = true;
    }
  }
  return has_changed;
}

bool UnrollLoops(const Editor& editor) {
  bool has_changed = false;
  size_t room = kMostUnrolledOps;
  for (Operation* const loop : HoldersIn(editor.top())) {
    const std::optional<size_t> turns =
        IsLoop(*loop) ? Counting(editor).TurnsOf(*loop) : std::nullopt;
    const size_t size = turns.value_or(0) * CountOps(loop->region(0).block());
    if (!turns || size > room) continue;
    room -= size;
    for (size_t turn = 0; turn < *turns; ++turn) PeelTurn(*loop);
    for (const Value result : loop->results())
      result.ReplaceAllUsesWith(loop->operand(result.index() + 1));
    loop->Erase();
    has_changed = true;
  }
  return has_changed;
}

bool ComputeBothSides(const Editor& editor) {
  bool has_changed = false;
  for (Operation* const branch : HoldersIn(editor.top())) {
    if (IsLoop(*branch) || branch->num_results() == 0) continue;
    Block& taken = branch->region(0).block();
    Block& other = branch->region(1).block();
    if (!MayRunAnyway(editor, *branch, taken) || !MayRunAnyway(editor, *branch, other)) continue;
    for (Block* const side : {&taken, &other}) {
      while (side->size() > 1) side->first()->MoveTo(*branch->parent(), branch);
    }
    Rewriter e = editor.At(*branch);
    for (const Value result : branch->results()) {
      const Dims dims(result.type().dims().begin(), result.type().dims().end());
      Value condition =
          Reshaped(e, e.Cast(branch->operand(0), DataType::kBool), Dims(dims.size(), 1));
      if (!HasOneElement(result.type()))
        condition = e.Emit("expand", {condition, e.Integers(dims)});
      result.ReplaceAllUsesWith(e.Emit("where", {condition, taken.last()->operand(result.index()),
                                                 other.last()->operand(result.index())}));
    }
    branch->Erase();
    has_changed = true;
  }
  return has_changed;
}

}  // namespace pir::transform::flow
