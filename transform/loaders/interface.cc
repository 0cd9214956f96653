#include "transform/loaders/interface.h"

#include <algorithm>

#include "ir/core/structure.h"

namespace pir::transform {
namespace {

// Whether the block lists `ops` in this order.
bool StandInOrder(const Block& block, const std::vector<Operation*>& ops) {
  auto next = ops.begin();
  for (const Operation& op : block) {
    if (next != ops.end() && *next == &op) ++next;
  }
  return next == ops.end();
}

void ReplaceFeed(Rewriter& e) {
  const Operation& feed = e.op();
  if (!feed.given_name() || feed.num_results() != 1 || !e.ResultType().is(TypeKind::kTensor))
    return;
  Context& context = e.context();
  e.op().set_attributes(
      AttributeSet::Get(context, {{"name", feed.attribute("name")},
                                  {"shape", Attribute::IntArray(context, e.ResultType().dims())},
                                  {"dtype", Attribute::Of(context, e.ResultType().dtype())},
                                  {"place", Attribute::Of(context, Place{})},
                                  {"stop_gradient", feed.attribute("stop_gradient")}}));
  e.Become(structure::kData, {});
}

// The operand of the op that gives `value`, if that only copies it for this one reader.
Value CopiedValue(const Rewriter& e, Value value) {
  const Operation* const op = value.defining_op();
  if (op == nullptr || op->num_operands() == 0 || value.first_use()->next() != nullptr) return {};
  const Attribute bias = op->attribute("bias");
  const bool copies = op->name() == structure::kCopy ||
                      (op->name() == "pd_op.scale" && op->num_operands() == 2 &&
                       e.NumberIn(op->operand(1)) == 1 && bias.is_real() && bias.as_double() == 0);
  return copies && !e.specs().IsOverwritten(op->operand(0)) ? op->operand(0) : Value();
}

bool HasName(Value value) {
  const auto names = [](const Use& use) { return use.owner()->naming() != Naming::kNone; };
  return value.is_argument() || value.defining_op()->naming() != Naming::kNone ||
         std::any_of(value.uses().begin(), value.uses().end(), names);
}

}  // namespace

bool HasFeeds(const Program& program) {
  return std::ranges::count(Inputs(program), Naming::kFeed, &Operation::naming) != 0;
}

bool NeedsOutputScale(const Operation& op) {
  return op.naming() == Naming::kFetch && op.num_operands() == 1 &&
         op.given_name().value_or("").starts_with("save_infer_model/scale_") &&
         op.operand(0).type().is(TypeKind::kTensor) &&
         op.operand(0).type().dtype() != DataType::kBool;
}

Pattern DropOutputScales(bool keeps_apart) {
  return Editing("output-scale", Ops("fetch"), [keeps_apart](Rewriter& e) {
    while (NeedsOutputScale(e.op())) {
      Operation* const copy = e.op().operand(0).defining_op();
      const Value source = CopiedValue(e, e.op().operand(0));
      if (!source || (keeps_apart && HasName(source))) break;
      const Value last = copy->operands().back();
      e.SetOperand(0, source);
      copy->Erase();
      EraseIfUnusedConstant(e.specs(), last);
    }
  });
}

void ArrangePorts(Driver& driver) {
  constexpr std::string_view kHarm =
      "paddle.jit.load needs data ops, and ports in the order of their columns";
  Block& block = *driver.program().block();
  if (const std::vector<Operation*> inputs = Inputs(driver.program()); HasFeeds(driver.program())) {
    const auto is_input = [](const Operation& op) {
      return op.naming() == Naming::kFeed || op.naming() == Naming::kData;
    };
    Operation* after = std::find_if(block.begin(), block.end(), is_input)->prev();
    for (Operation* const input : inputs) {
      input->Detach();
      input->MoveTo(block, after != nullptr ? after->next() : block.first());
      after = input;
    }
    driver.Apply({Editing("data-for-feed", Ops("feed"), ReplaceFeed, kHarm)});
  }
  const std::vector<Operation*> outputs = Outputs(driver.program());
  if (StandInOrder(block, outputs)) return;
  for (Operation* const fetch : outputs) {
    if (fetch->use_empty()) fetch->MoveTo(block);
  }
  driver.log().Add(Severity::kNote, "output-order", *outputs[0], "", kHarm);
}

}  // namespace pir::transform
