#include "transform/loaders/loaders.h"

#include <algorithm>

#include "transform/loaders/in_place.h"
#include "transform/loaders/interface.h"
#include "transform/releases/algebra.h"
#include "transform/releases/constants.h"

namespace pir::transform {
namespace {

bool WidenConstants(Program& program) {
  bool is_changed = false;
  program.block()->Walk([&](Operation& op) {
    if (op.name() != "pd_op.full" && op.name() != "pd_op.full_batch_size_like") return;
    const Attribute value = op.attribute("value");
    if (!value.is_real() || value.is(AttrKind::kFloat64)) return;
    // An int64 beyond a double's digits keeps them. No pass reads such a constant.
    if (value.is_integer() && (value.as_int() > (1LL << 53) || value.as_int() < -(1LL << 53)))
      return;
    op.set_attribute("value", Attribute::Float64(op.context(), value.as_double()));
    is_changed = true;
  });
  return is_changed;
}

// Paddle 3's exporter stacks a list of sizes. The passes do not see that a list still needs its
// items, and overwrite them.
void StackSizes(Operation& op, size_t index, Release release, const SpecTable& specs) {
  const Value list = op.operand(index);
  const Operation* const combine = list.defining_op();
  if (combine == nullptr || combine->name() != "builtin.combine" || combine->num_operands() == 0)
    return;
  std::vector<Value> items = combine->operands();
  const auto is_number = [](Value item) {
    return item.type().is(TypeKind::kTensor) &&
           std::ranges::all_of(item.type().dims(), [](int64_t size) { return size == 1; });
  };
  Expansion e(op, release, release, specs);
  if (items.size() == 1 && items[0].type().is(TypeKind::kTensor) && Rank(items[0]) == 1) {
    op.set_operand(index, items[0]);
  } else if (std::ranges::all_of(items, is_number)) {
    const DataType dtype = Dtype(std::ranges::max(items, {}, Dtype));
    for (Value& item : items)
      item = e.Cast(Rank(item) == 0 ? item : Reshaped(e, item, {}), dtype);
    const int64_t count[] = {std::ssize(items)};
    op.set_operand(index,
                   e.Emit("stack", {e.List(items)}, Type::Tensor(op.context(), dtype, count)));
  }
  EraseIfUnusedConstant(list);
}

void StackAllSizes(Program& program, const SpecTable& specs) {
  program.block()->Walk([&](Operation& op) {
    const OpSpec* const spec = specs.Find(op.name(), program.release());
    if (spec == nullptr || spec->operands.size() != op.num_operands() ||
        spec->results.size() != op.num_results())
      return;
    for (size_t i = 0; i < op.num_operands(); ++i) {
      if (spec->operands[i].kind == ValueKind::kInts) StackSizes(op, i, program.release(), specs);
    }
  });
}

// Quantisation leaves its measurements in persistable variables that nothing loads.
bool DropStores(Program& program) {
  Block& top = *program.block();
  const auto is_gradient = [](const Operation& op) { return op.name().ends_with("_grad"); };
  if (Outputs(program).empty() || std::any_of(top.begin(), top.end(), is_gradient)) return false;
  bool is_changed = false;
  for (Operation& op : top) {
    if (op.naming() != Naming::kSetParameter || op.num_operands() != 1) continue;
    Operation* const maker = op.operand(0).defining_op();
    if (maker != nullptr && maker->naming() == Naming::kNone)
      maker->set_attribute("persistable", {});
    op.Erase();
    is_changed = true;
  }
  return is_changed;
}

}  // namespace

std::vector<std::string> AdaptToLoaders(Program& program, const SpecTable& specs) {
  std::vector<std::string> harms;
  const auto is_feed = [](const Operation* op) { return op->naming() == Naming::kFeed; };
  // Paddle 3's own exports write in place only where the model's author did.
  const bool is_translation = std::ranges::any_of(Inputs(program), is_feed);
  if (is_translation) {
    WriteOutOfPlace(program, specs);
    StackAllSizes(program, specs);
    DropOutputScales(program, /*keeps_apart=*/true);
  }
  if (ArrangePorts(program))
    harms.emplace_back("paddle.jit.load needs data ops, and ports in the order of their columns");
  if (WidenConstants(program))
    harms.emplace_back("pd_op.full: the predictor's passes crash on a value that is not float64");
  if (DropStores(program))
    harms.emplace_back(
        "builtin.set_parameter: the loaders take no such op in an inference program");
  return harms;
}

}  // namespace pir::transform
