// Takes needless in-place writes out of a program.
#include <algorithm>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "ir/core/structure.h"
#include "transform/loaders/loaders.h"

namespace pir::transform {
namespace {

class Writers {
 public:
  explicit Writers(const Program& program) {
    program.block()->Walk([&](const Operation& op) { positions_.emplace(&op, positions_.size()); });
  }

  void MakePlain(Rewriter& e) {
    const Operation& op = e.op();
    const OpSpec& spec = *e.specs().Of(op);
    const std::optional<size_t> written = spec.UpdatedBy(0);
    if (op.num_results() != 1 || !written || *written >= op.num_operands()) return;
    const Value old = op.operand(*written);
    Results operands = op.operands();
    const bool is_assign = spec.short_name() == "assign_out";
    if (is_assign) operands.pop_back();
    const std::string_view name =
        is_assign ? structure::kCopy : op.name().substr(0, op.name().size() - 1);
    const OpSpec* const plain = e.specs().table().Find(name, e.specs().release());
    if (plain == nullptr || plain->operands.size() != operands.size() ||
        !old.type().is(TypeKind::kTensor) || aliases_.contains(old.id()) || IsSeenLater(old, op)) {
      aliases_.insert(op.result(0).id());
      return;
    }
    const size_t position = positions_.at(&op);
    positions_.emplace(e.Become(name, operands), position);
  }

 private:
  bool IsSeenLater(Value old, const Operation& writer) const {
    const Operation* const maker = old.defining_op();
    if (maker != nullptr && maker->naming() == Naming::kParameter) return true;
    // The sides of a branch that hold the writer, whose other sides never run after it.
    std::vector<const Block*> sides;
    for (const Block* block = writer.parent(); block != old.block();
         block = block->parent_op()->parent()) {
      // The next turn of a loop sees the write.
      if (block->parent_op() == nullptr || block->parent_op()->name() != structure::kIf)
        return true;
      sides.push_back(block);
    }
    return std::any_of(old.uses().begin(), old.uses().end(), [&](const Use& use) {
      return positions_.at(use.owner()) > positions_.at(&writer) &&
             !IsOnOtherSide(*use.owner(), sides);
    });
  }

  static bool IsOnOtherSide(const Operation& user, const std::vector<const Block*>& sides) {
    for (const Block* block = user.parent(); block->parent_op() != nullptr;
         block = block->parent_op()->parent()) {
      const auto side = std::ranges::find(sides, block->parent_op(), &Block::parent_op);
      if (side != sides.end()) return *side != block;
    }
    return false;
  }

  absl::flat_hash_map<const Operation*, size_t> positions_;
  // The results of the writes that stay. They stand for the tensor that was written.
  absl::flat_hash_set<uint32_t> aliases_;
};

// The passes put in-place ops into a loop's body, which then write its first values.
void CopyFirstValues(Rewriter& e) {
  const Operation& loop = e.op();
  for (size_t i = 1; i < loop.num_operands(); ++i) {
    const Value value = loop.operand(i);
    const Operation* const maker = value.defining_op();
    if (!value.type().is(TypeKind::kTensor)) continue;
    const bool is_private = maker != nullptr && maker->naming() == Naming::kNone &&
                            maker->parent() == loop.parent() &&
                            value.first_use()->next() == nullptr;
    if (!is_private)
      e.SetOperand(
          i, Builder::Before(e.op()).Create(structure::kCopy, {value}, {value.type()})->result(0));
  }
}

}  // namespace

void WriteOutOfPlace(Driver& driver) {
  Writers writers(driver.program());
  const auto updates = [](std::string_view /*name*/, const OpSpec* spec) {
    return spec != nullptr && spec->UpdatedBy(0);
  };
  driver.Apply(
      {Editing("plain-write", {.test = updates}, [&](Rewriter& e) { writers.MakePlain(e); })});
  driver.Apply({Editing("loop-copies", Ops("while"), CopyFirstValues)});
}

}  // namespace pir::transform
