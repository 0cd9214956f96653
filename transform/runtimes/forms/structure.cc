// Uses of inputs, outputs, branches and loops that some runtime gets wrong.
#include <algorithm>

#include "ir/core/ports.h"
#include "ir/core/structure.h"
#include "transform/runtimes/lowerings/regions.h"
#include "transform/runtimes/use.h"

namespace pir::transform {
namespace {

bool FetchesPort(const OpUse& use) {
  const Operation* const maker =
      use.op().num_operands() == 1 ? use.op().operand(0).defining_op() : nullptr;
  return maker != nullptr && maker->naming() != Naming::kNone;
}

bool FetchesAgain(const OpUse& use) {
  if (use.op().num_operands() != 1) return false;
  const auto uses = use.op().operand(0).uses();
  return std::count_if(uses.begin(), uses.end(), [](const Use& other) {
           return other.owner()->naming() == Naming::kFetch;
         }) > 1;
}

bool HaveUnlikeShapes(Value a, Value b) {
  return a.type() && b.type() &&
         !std::ranges::equal(a.type().dims(), b.type().dims(), [](int64_t x, int64_t y) {
           return x == y || x == kDynamic || y == kDynamic;
         });
}

bool ChoosesBetweenShapes(const OpUse& use) {
  const Operation& op = use.op();
  if (op.num_regions() != 2)
    return op.num_operands() > 2 && HaveUnlikeShapes(op.operand(1), op.operand(2));
  const Operation* const first = structure::YieldOf(op.region(0).block());
  const Operation* const second = structure::YieldOf(op.region(1).block());
  return first != nullptr && second != nullptr &&
         !std::ranges::equal(first->operands(), second->operands(), std::not_fn(HaveUnlikeShapes));
}

bool ReadsFirstValue(const OpUse& use) {
  const Operation& loop = use.op();
  return std::ranges::any_of(SharedFirstValues(loop), [&](size_t i) {
    const auto uses = loop.operand(i).uses();
    return std::any_of(uses.begin(), uses.end(),
                       [&](const Use& other) { return loop.Holds(*other.owner()->parent()); });
  });
}

// To OpenVINO a copy is the tensor itself.
Value BeforeCopies(Value value) {
  while (value.defining_op() != nullptr && value.defining_op()->name() == structure::kCopy &&
         value.defining_op()->num_operands() == 1)
    value = value.defining_op()->operand(0);
  return value;
}

// Whether the body yields an argument at its own place, or else at another.
bool YieldsArgument(const OpUse& use, bool at_own_place) {
  const Block& body = use.op().region(0).block();
  return std::ranges::any_of(BorrowedYields(body), [&](size_t i) {
    const Value source = BeforeCopies(body.last()->operand(i));
    const bool is_own = i > 0 && i <= body.args().size() && source == body.args()[i - 1];
    return at_own_place ? is_own && source == body.last()->operand(i)
                        : source.is_argument() && !is_own;
  });
}

}  // namespace

std::vector<OperandPlace> WeightReadings(const Operation& holder) {
  std::vector<OperandPlace> readings;
  for (size_t i = 0; i < holder.num_regions(); ++i) {
    holder.region(i).block().Walk([&](Operation& op) {
      for (size_t j = 0; j < op.num_operands(); ++j) {
        const Operation* const maker = op.operand(j).defining_op();
        if (maker != nullptr && IsStored(*maker) && !holder.Holds(*maker->parent()))
          readings.emplace_back(&op, j);
      }
    });
  }
  return readings;
}

std::vector<size_t> SharedFirstValues(const Operation& loop) {
  std::vector<size_t> shared;
  for (size_t i = 1; i < loop.num_operands(); ++i) {
    const Value first = loop.operand(i);
    const auto is_other_reading = [&](const Use& use) {
      return use.owner() == &loop ? use.index() != i : loop.Holds(*use.owner()->parent());
    };
    if (first.type().is(TypeKind::kTensor) &&
        std::any_of(first.uses().begin(), first.uses().end(), is_other_reading))
      shared.push_back(i);
  }
  return shared;
}

std::vector<size_t> BorrowedYields(const Block& body) {
  const Operation* const yield = structure::YieldOf(body);
  std::vector<Value> values = yield != nullptr ? yield->operands() : std::vector<Value>();
  for (Value& value : values) value = BeforeCopies(value);
  std::vector<size_t> borrowed;
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i].type().is(TypeKind::kTensor) &&
        (values[i].is_argument() || values[i].block() != &body ||
         std::ranges::count(values, values[i]) > 1))
      borrowed.push_back(i);
  }
  return borrowed;
}

std::vector<OperandPlace> ArgumentSettings(const Operation& loop, const ProgramSpecs& specs) {
  std::vector<OperandPlace> settings;
  for (const Value argument : loop.region(0).block().args()) {
    for (const Use& use : argument.uses()) {
      const OpSpec* const spec = specs.Of(*use.owner());
      if (spec != nullptr && use.index() < spec->operands.size() &&
          spec->operands[use.index()].is_mutable_attribute())
        settings.emplace_back(use.owner(), use.index());
    }
  }
  return settings;
}

Forms StructureForms() {
  return {
      {"port-as-output", "fetch", "where an input or a weight is an output", FetchesPort},
      {"repeated-output", "fetch", "where two outputs are one tensor", FetchesAgain},
      {"unlike-sides", "if select_input", "where its sides differ in shape", ChoosesBetweenShapes},
      {"weight-inside", "if", "where a side reads a weight",
       [](const OpUse& use) { return !WeightReadings(use.op()).empty(); }},
      {"shared-start", "while", "where its body reads the first value of a variable",
       ReadsFirstValue},
      {"idle-variable", "while", "where a variable stays as it is",
       [](const OpUse& use) { return YieldsArgument(use, true); }},
      {"handed-variable", "while", "where a variable takes the value of another",
       [](const OpUse& use) { return YieldsArgument(use, false); }},
      {"variable-as-setting", "while", "where a variable stands for an attribute",
       [](const OpUse& use) { return !ArgumentSettings(use.op(), use.specs()).empty(); }},
  };
}

}  // namespace pir::transform
