// Replaces a tensor array by its items, or by one tensor in which they are stacked.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include <absl/container/flat_hash_set.h>

#include "transform/runtimes/flow/editor.h"

namespace pir::transform::flow {
namespace {

constexpr std::string_view kCreate = "pd_op.create_array";
constexpr std::string_view kWrite = "pd_op.array_write_";
constexpr std::string_view kRead = "pd_op.array_read";
constexpr std::string_view kLength = "pd_op.array_length";
constexpr std::string_view kJoin = "pd_op.array_to_tensor";
constexpr std::string_view kPick = "pd_op.slice_array_dense";

// The ops that use one array, under any of its names, in the program's order.
struct ArrayUses {
  Operation* creation;
  std::vector<Operation*> ops = {};
};

// Nothing if some op does more with the array than to write and read it.
std::optional<ArrayUses> UsesOfArray(Operation& creation) {
  absl::flat_hash_set<const Operation*> users;
  for (Results names = creation.results(); !names.empty();) {
    const Value name = names.back();
    names.pop_back();
    for (const Use& use : name.uses()) {
      const Operation& op = *use.owner();
      const bool is_known = op.name() == kWrite || op.name() == kRead || op.name() == kLength ||
                            op.name() == kPick || (op.name() == kJoin && op.result(1).use_empty());
      if (!is_known || use.index() != 0) return std::nullopt;
      if (op.name() == kWrite) names.push_back(op.result(0));
      users.insert(&op);
    }
  }
  ArrayUses uses{&creation};
  creation.parent()->Walk([&](Operation& op) {
    if (users.contains(&op)) uses.ops.push_back(&op);
  });
  return uses;
}

Value PlaceOf(const Operation& op) { return op.operand(op.num_operands() - 1); }

void EraseAll(const ArrayUses& uses) {
  for (auto op = uses.ops.rbegin(); op != uses.ops.rend(); ++op) (*op)->Erase();
  uses.creation->Erase();
}

void GiveInstead(const Operation& op, Value value) { op.result(0).ReplaceAllUsesWith(value); }

// For each op, the place that it reads or writes, or else the array's length. Nothing unless all
// are known, and no region writes.
std::optional<std::vector<size_t>> KnownPlaces(const Editor& editor, const ArrayUses& uses) {
  std::vector<size_t> places;
  double length = 0;
  for (Operation* const op : uses.ops) {
    const bool writes = op->name() == kWrite;
    const Operation* const counter = op->num_operands() > 1 ? PlaceOf(*op).defining_op() : nullptr;
    const auto counted = std::ranges::find(uses.ops, counter);
    std::optional<double> place = length;
    if (counted != uses.ops.end() && counter->name() == kLength) {
      place = static_cast<double>(places[counted - uses.ops.begin()]);
    } else if (op->name() != kLength && op->name() != kJoin) {
      place = editor.At(*op).NumberIn(PlaceOf(*op));
    }
    if (place && *place < 0 && op->name() == kPick) *place += length;
    const bool reads = op->name() == kRead || op->name() == kPick;
    if (!place || std::isnan(*place) || *place < 0 || *place > length - (reads ? 1 : 0) ||
        (op->name() == kJoin && length == 0) ||
        (writes &&
         (op->parent() != uses.creation->parent() || editor.specs().IsOverwritten(op->operand(1)))))
      return std::nullopt;
    if (writes) length = std::max(length, *place + 1);
    places.push_back(static_cast<size_t>(*place));
  }
  return places;
}

Value Stacked(Rewriter& e, const Results& items, int64_t axis) {
  return e.Emit("stack", {e.List(items)}, {{"axis", axis}});
}

Value Concatenated(Rewriter& e, const Results& items, int64_t axis) {
  return e.Emit("concat", {e.List(items), e.Scalar(static_cast<double>(axis), DataType::kInt32)});
}

void ReplaceByItems(const Editor& editor, const ArrayUses& uses,
                    const std::vector<size_t>& places) {
  Results items;
  for (size_t i = 0; i < places.size(); ++i) {
    Operation& op = *uses.ops[i];
    Rewriter e = editor.At(op);
    if (op.name() == kWrite) {
      items.resize(std::max(items.size(), places[i] + 1));
      items[places[i]] = op.operand(1);
    } else if (op.name() == kLength) {
      GiveInstead(op, e.Scalar(static_cast<double>(places[i]), DataType::kInt64));
    } else if (op.name() == kJoin) {
      const int64_t axis = e.Get("axis").as_int();
      GiveInstead(op, e.Get("use_stack").as_bool() ? Stacked(e, items, axis)
                                                   : Concatenated(e, items, axis));
    } else {
      GiveInstead(op, e.Emit("assign", {items[places[i]]}));
    }
  }
  EraseAll(uses);
}

// The outermost op that holds `op` and stands in `block`, which may be `op` itself.
Operation* AncestorIn(const Block* block, Operation* op) {
  while (op->parent() != block) op = op->parent()->parent_op();
  return op;
}

// Whether the first write to an empty array leaves no gap.
bool WritesAtStart(const Editor& editor, Operation& write) {
  Value place = PlaceOf(write);
  const Operation* const loop = place.is_argument() ? place.block()->parent_op() : nullptr;
  if (loop != nullptr && IsLoop(*loop)) place = loop->operand(place.index() + 1);
  const Operation* const maker = place.defining_op();
  return editor.At(write).NumberIn(place) == 0 || (maker != nullptr && maker->name() == kLength);
}

// Whether the items must have one shape, and each write finds a stack to add to. The array may be
// empty at a loop, if a loop without a turn would make the program fail.
bool MayStack(const Editor& editor, const ArrayUses& uses) {
  const Block* const home = uses.creation->parent();
  const auto stacks = [](const Operation* op) {
    const Attribute flag = op->attribute("use_stack");
    return op->name() == kJoin && flag && flag.as_bool();
  };
  const auto first = std::ranges::find(uses.ops, kWrite, &Operation::name);
  if (first == uses.ops.end() || std::any_of(uses.ops.begin(), first, [](const Operation* op) {
        return op->name() != kLength;
      }))
    return false;
  const Operation* const start = AncestorIn(home, *first);
  const std::span<const int64_t> dims = (*first)->operand(1).type().dims();
  bool is_joined = false;
  bool is_uniform = true;
  for (Operation* const op : uses.ops) {
    is_joined = is_joined || (op->name() == kJoin && op->parent() == home);
    if (op->name() != kWrite) continue;
    const Type item = op->operand(1).type();
    if (item.dims().size() != dims.size() || (start != *first && AncestorIn(home, op) != start))
      return false;
    is_uniform = is_uniform && std::ranges::equal(item.dims(), dims) &&
                 std::ranges::count(dims, kDynamic) == 0;
    for (const Block* block = op->parent(); block != home; block = block->parent_op()->parent()) {
      if (!IsHolder(*block->parent_op())) return false;
    }
  }
  const bool starts_well =
      start == *first || (is_joined && IsLoop(*start) && (*first)->parent()->parent_op() == start);
  return starts_well && WritesAtStart(editor, **first) &&
         (is_uniform || std::ranges::any_of(uses.ops, stacks));
}

// Rebuilds the ops of one array on a tensor whose first axis counts the items.
class Stacker {
 public:
  Stacker(const Editor& editor, const ArrayUses& uses) : editor_(editor), uses_(uses) {}

  // `stack` is null while the array is empty.
  void Rewrite(Block& block, Value& stack) {
    for (Operation* const op : OpsIn(block)) {
      if (op->num_regions() > 0) RewriteRegions(*op, stack);
      if (std::ranges::count(uses_.ops, op) == 0) continue;
      Rewriter e = editor_.At(*op);
      if (op->name() == kWrite) {
        stack = Written(e, stack);
      } else if (op->name() == kLength) {
        const Value length = stack ? e.Cast(Span(e, ShapeOf(e, stack), 0, 1), DataType::kInt64)
                                   : e.Scalar(0, DataType::kInt64);
        lengths_.emplace_back(length, stack);
        GiveInstead(*op, length);
      } else {
        GiveInstead(*op, op->name() == kJoin ? Join(e, stack) : Item(e, stack));
      }
    }
  }

 private:
  void RewriteRegions(Operation& original, Value& stack) {
    const bool writes = std::ranges::any_of(uses_.ops, [&](const Operation* op) {
      return op->name() == kWrite && original.Holds(*op->parent());
    });
    Operation& holder = writes ? WithVariable(original, stack, stack.type()) : original;
    for (size_t side = 0; side < holder.num_regions(); ++side) {
      Block& body = holder.region(side).block();
      Value inner = writes && IsLoop(holder) ? body.args().back() : stack;
      Rewrite(body, inner);
      if (writes) body.last()->set_operand(body.last()->num_operands() - 1, inner);
    }
    if (writes) stack = holder.results().back();
  }

  static Value Place(Rewriter& e) {
    return Reshaped(e, e.Cast(PlaceOf(e.op()), DataType::kInt64), {1});
  }

  static Value Rows(Rewriter& e, Value stack, Value start, Value end) {
    return e.Emit("slice", {stack, start, end}, {{"axes", Dims{0}}, {"infer_flags", Dims{-1}}});
  }

  Value Written(Rewriter& e, Value stack) const {
    const Value item = e.op().operand(1);
    Value grown = e.Emit("unsqueeze", {item, e.Integers({0})});
    if (stack && std::ranges::count(lengths_, std::pair(PlaceOf(e.op()), stack)) != 0) {
      grown = Concatenated(e, {stack, grown}, 0);
    } else if (stack) {
      const Value place = Place(e);
      const Value next = e.Emit("add", {place, e.Scalar(1, DataType::kInt64)});
      grown = Concatenated(e,
                           {Rows(e, stack, e.Integers({0}), place), grown,
                            Rows(e, stack, next, e.Integers({INT32_MAX}))},
                           0);
    }
    Dims dims = {kDynamic};
    dims.insert(dims.end(), item.type().dims().begin(), item.type().dims().end());
    grown.set_type(stack ? stack.type() : Type::Tensor(e.context(), Dtype(item), dims));
    return grown;
  }

  static Value Item(Rewriter& e, Value stack) {
    Value place = Place(e);
    if (e.op().name() == kPick) {
      const Value length = e.Cast(Span(e, ShapeOf(e, stack), 0, 1), DataType::kInt64);
      place = e.Emit("remainder", {e.Emit("add", {place, length}), length});
    }
    const Value row = e.Emit("gather", {stack, place, e.Scalar(0, DataType::kInt32)});
    return e.Emit("squeeze", {row, e.Integers({0})});
  }

  static Value Join(Rewriter& e, Value stack) {
    const bool stacks = e.Get("use_stack").as_bool();
    int64_t axis = e.Get("axis").as_int();
    if (axis < 0) axis += Rank(stack) - (stacks ? 0 : 1);
    Dims order;
    for (int64_t i = 0; i < Rank(stack); ++i) order.push_back(i == axis ? 0 : i < axis ? i + 1 : i);
    const Value moved = axis == 0 ? stack : e.Emit("transpose", {stack}, {{"perm", order}});
    return stacks ? moved
                  : e.Emit("flatten", {moved}, {{"start_axis", axis}, {"stop_axis", axis + 1}});
  }

  const Editor& editor_;
  const ArrayUses& uses_;
  /// Each length that was asked for, with the stack that has it.
  std::vector<std::pair<Value, Value>> lengths_;
};

void ReplaceByStack(const Editor& editor, ArrayUses uses) {
  Operation& creation = *uses.creation;
  Operation* const first = *std::ranges::find(uses.ops, kWrite, &Operation::name);
  if (first->parent() != creation.parent()) {
    PeelTurn(*first->parent()->parent_op());
    uses = *UsesOfArray(creation);
  }
  Value stack;
  Stacker(editor, uses).Rewrite(*creation.parent(), stack);
  EraseAll(uses);
}

}  // namespace

bool ReplaceArrays(const Editor& editor, bool also_in_regions) {
  std::vector<Operation*> creations;
  editor.top().Walk([&](Operation& op) {
    if (op.name() == kCreate) creations.push_back(&op);
  });
  bool has_changed = false;
  for (Operation* const creation : creations) {
    const std::optional<ArrayUses> uses = UsesOfArray(*creation);
    if (!uses) continue;
    if (const auto places = KnownPlaces(editor, *uses)) {
      ReplaceByItems(editor, *uses, *places);
    } else if (also_in_regions && MayStack(editor, *uses)) {
      ReplaceByStack(editor, *uses);
    }
    has_changed |= creation->erased();
  }
  return has_changed;
}

}  // namespace pir::transform::flow
