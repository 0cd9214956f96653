#include "transform/runtimes/flow/editor.h"

#include <optional>

namespace pir::transform::flow {
namespace {

// A loop's operands and yields start with its condition.
size_t Offset(const Operation& holder) { return IsLoop(holder) ? 1 : 0; }

void EraseAt(Results& values, std::optional<size_t> index, size_t offset) {
  if (index) values.erase(values.begin() + static_cast<std::ptrdiff_t>(*index + offset));
}

// With one variable more if `first` is given, and one less if `dropped` is.
Operation& Rebuilt(Operation& old, Value first, Type type, std::optional<size_t> dropped) {
  Results operands = old.operands();
  Results kept = old.results();
  if (IsLoop(old)) EraseAt(operands, dropped, 1);
  if (IsLoop(old) && first) operands.push_back(first);
  EraseAt(kept, dropped, 0);
  std::vector<Type> types;
  for (const Value result : kept) types.push_back(result.type());
  if (first) types.push_back(type);
  Operation& made = *Builder::Before(old).Create(old.name(), operands, types, old.attributes(),
                                                 old.num_regions());
  for (const std::string_view flags : {"stop_gradient", "persistable"}) {
    if (old.attribute(flags))
      made.set_attribute(flags, ResultFlags(old.context(), types.size(), flags != "persistable"));
  }
  for (size_t side = 0; side < old.num_regions(); ++side) {
    Block& from = old.region(side).block();
    Block& to = made.region(side).block();
    Results arguments(from.args().begin(), from.args().end());
    if (IsLoop(old)) EraseAt(arguments, dropped, 0);
    for (const Value argument : arguments) {
      const Value successor = to.AddArg(argument.type());
      successor.set_attributes(argument.attributes());
      argument.ReplaceAllUsesWith(successor);
    }
    const Operation* const yield = structure::YieldOf(from);
    Results yielded = yield != nullptr ? yield->operands() : Results();
    EraseAt(yielded, dropped, Offset(old));
    if (first) yielded.push_back(IsLoop(old) ? to.AddArg(type) : first);
    while (from.first() != yield) from.first()->MoveTo(to);
    Builder(to).Create(structure::kYield, yielded, {});
  }
  for (size_t i = 0; i < kept.size(); ++i) kept[i].ReplaceAllUsesWith(made.result(i));
  old.Erase();
  return made;
}

}  // namespace

bool IsHolder(const Operation& op) {
  const bool is_loop = IsLoop(op);
  const size_t carried = is_loop ? op.num_results() : 0;
  if ((!is_loop && op.name() != structure::kIf) || op.num_regions() != (is_loop ? 1 : 2) ||
      op.num_operands() != carried + 1 || op.attribute("fake_false_branch"))
    return false;
  for (size_t side = 0; side < op.num_regions(); ++side) {
    const Block& body = op.region(side).block();
    const Operation* const yield = structure::YieldOf(body);
    if (body.args().size() != carried || !body.kwargs().empty() ||
        (yield != nullptr ? yield->num_operands() : 0) != op.num_results() + Offset(op))
      return false;
  }
  return true;
}

std::vector<Operation*> OpsIn(Block& block) {
  std::vector<Operation*> ops;
  for (Operation& op : block) ops.push_back(&op);
  return ops;
}

std::vector<Operation*> HoldersIn(Block& block) {
  std::vector<Operation*> holders;
  block.Walk([&](Operation& op) {
    if (IsHolder(op)) holders.push_back(&op);
  });
  return {holders.rbegin(), holders.rend()};
}

Operation& WithVariable(Operation& holder, Value first, Type type) {
  return Rebuilt(holder, first, type, std::nullopt);
}

Operation& WithoutVariable(Operation& holder, size_t index) {
  return Rebuilt(holder, {}, {}, index);
}

void PeelTurn(Operation& loop) {
  const Block& body = loop.region(0).block();
  ValueMap copies;
  for (size_t i = 0; i < body.args().size(); ++i) copies[body.args()[i]] = loop.operand(i + 1);
  Builder builder = Builder::Before(loop);
  for (const Operation& op : body) builder.Clone(op, copies);
  Operation& yield = *loop.prev();
  for (size_t i = 0; i < yield.num_operands(); ++i) loop.set_operand(i, yield.operand(i));
  yield.Erase();
}

}  // namespace pir::transform::flow
