#include "transform/loaders/interface.h"

#include <algorithm>

#include <pirkit/ir/builder.h>

#include "transform/releases/constants.h"

namespace pir::transform {
namespace {

// Whether the block lists `ops` in this order.
bool StandInOrder(const Program& program, const std::vector<Operation*>& ops) {
  auto next = ops.begin();
  for (const Operation& op : *program.block()) {
    if (next != ops.end() && *next == &op) ++next;
  }
  return next == ops.end();
}

bool HasSortedOutputs(const Program& program) { return StandInOrder(program, Outputs(program)); }

bool IsReplaceableFeed(const Operation* op) {
  return op->naming() == Naming::kFeed && op->num_results() == 1 &&
         op->result(0).type().is(TypeKind::kTensor);
}

Operation* ReplaceFeed(Operation& feed) {
  Context& context = feed.context();
  const Type type = feed.result(0).type();
  const AttributeSet attributes =
      AttributeSet::Get(context, {{"name", feed.attribute("name")},
                                  {"shape", Attribute::IntArray(context, type.dims())},
                                  {"dtype", Attribute::Of(context, type.dtype())},
                                  {"place", Attribute::Of(context, Place{})},
                                  {"stop_gradient", feed.attribute("stop_gradient")}});
  Operation* const data = Builder::Before(feed).Create("pd_op.data", {}, {type}, attributes);
  feed.result(0).ReplaceAllUsesWith(data->result(0));
  feed.Erase();
  return data;
}

// The operand of the op that gives `value`, if that only copies it for this one reader.
Value CopiedValue(Value value) {
  const Operation* const op = value.defining_op();
  if (op == nullptr || op->num_operands() == 0 || value.first_use()->next() != nullptr) return {};
  const Attribute bias = op->attribute("bias");
  const bool copies =
      op->name() == "pd_op.assign" ||
      (op->name() == "pd_op.scale" && op->num_operands() == 2 &&
       NumberIn(op->operand(1)) == 1 && bias.is_real() && bias.as_double() == 0);
  return copies && !IsOverwritten(op->operand(0)) ? op->operand(0) : Value();
}

bool HasName(Value value) {
  const auto names = [](const Use& use) { return use.owner()->naming() != Naming::kNone; };
  return value.is_argument() || value.defining_op()->naming() != Naming::kNone ||
         std::any_of(value.uses().begin(), value.uses().end(), names);
}

}  // namespace

bool NeedsOutputScale(const Operation& op) {
  return op.naming() == Naming::kFetch && op.num_operands() == 1 &&
         op.given_name().value_or("").starts_with("save_infer_model/scale_") &&
         op.operand(0).type().is(TypeKind::kTensor) &&
         op.operand(0).type().dtype() != DataType::kBool;
}

void DropOutputScales(Program& program, bool keeps_apart) {
  for (Operation* const fetch : Outputs(program)) {
    while (NeedsOutputScale(*fetch)) {
      Operation* const copy = fetch->operand(0).defining_op();
      const Value source = CopiedValue(fetch->operand(0));
      if (!source || (keeps_apart && HasName(source))) break;
      const Value last = copy->operands().back();
      fetch->set_operand(0, source);
      copy->Erase();
      EraseIfUnusedConstant(last);
    }
  }
}

bool ArrangePorts(Program& program) {
  if (std::ranges::none_of(Inputs(program), IsReplaceableFeed) && HasSortedOutputs(program))
    return false;
  Block& block = *program.block();
  if (std::vector<Operation*> inputs = Inputs(program); !inputs.empty()) {
    const auto is_input = [](const Operation& op) { return op.naming() == Naming::kFeed || op.naming() == Naming::kData; };
    Operation* after = std::find_if(block.begin(), block.end(), is_input)->prev();
    for (Operation* input : inputs) {
      if (IsReplaceableFeed(input)) input = ReplaceFeed(*input);
      input->Detach();
      input->MoveTo(block, after != nullptr ? after->next() : block.first());
      after = input;
    }
  }
  if (HasSortedOutputs(program)) return true;
  for (Operation* fetch : Outputs(program)) {
    if (fetch->use_empty()) fetch->MoveTo(block);
  }
  return true;
}

}  // namespace pir::transform
