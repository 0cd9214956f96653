#include "transform/loaders/in_place.h"

#include <algorithm>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <pirkit/ir/builder.h>

#include "ir/spec/op_spec.h"

namespace pir::transform {
namespace {

class Writers {
 public:
  Writers(Program& program, const SpecTable& specs) : program_(program), specs_(specs) {
    program.block()->Walk([&](Operation& op) {
      positions_.emplace(&op, positions_.size());
      if (op.name().ends_with('_') && op.num_operands() > 0 && op.num_results() == 1)
        writers_.push_back(&op);
    });
  }

  void MakePlain() {
    // The results of the writes that stay. They stand for the tensor that was written.
    absl::flat_hash_set<uint32_t> aliases;
    for (Operation* const op : writers_) {
      const bool is_assign = op->name() == "pd_op.assign_out_" && op->num_operands() == 2;
      const Value old = op->operand(is_assign ? 1 : 0);
      const std::string_view plain =
          is_assign ? "pd_op.assign" : op->name().substr(0, op->name().size() - 1);
      const OpSpec* const spec = specs_.Find(plain, program_.release());
      std::vector<Value> operands = op->operands();
      if (is_assign) operands.pop_back();
      if (spec == nullptr || spec->operands.size() != operands.size() ||
          !old.type().is(TypeKind::kTensor) || aliases.contains(old.id()) ||
          IsSeenLater(old, *op)) {
        aliases.insert(op->result(0).id());
        continue;
      }
      const Operation* const made =
          Builder::Before(*op).Create(plain, operands, op->result_types(), op->attributes());
      positions_.emplace(made, size_t{positions_.at(op)});
      op->result(0).ReplaceAllUsesWith(made->result(0));
      op->Erase();
    }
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
      if (block->parent_op() == nullptr || block->parent_op()->name() != "pd_op.if") return true;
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

  Program& program_;
  const SpecTable& specs_;
  absl::flat_hash_map<const Operation*, size_t> positions_;
  std::vector<Operation*> writers_;
};

// The passes put in-place ops into a loop's body, which then write its first values.
void CopyFirstValues(Operation& loop) {
  for (size_t i = 1; i < loop.num_operands(); ++i) {
    const Value value = loop.operand(i);
    const Operation* const maker = value.defining_op();
    if (!value.type().is(TypeKind::kTensor)) continue;
    const bool is_private = maker != nullptr && maker->naming() == Naming::kNone &&
                            maker->parent() == loop.parent() &&
                            value.first_use()->next() == nullptr;
    if (!is_private)
      loop.set_operand(
          i, Builder::Before(loop).Create("pd_op.assign", {value}, {value.type()})->result(0));
  }
}

}  // namespace

void WriteOutOfPlace(Program& program, const SpecTable& specs) {
  Writers(program, specs).MakePlain();
  program.block()->Walk([](Operation& op) {
    if (op.name() == "pd_op.while") CopyFirstValues(op);
  });
}

}  // namespace pir::transform
