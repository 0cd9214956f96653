// Lowerings of outputs, branches and loops, and of ops that compute nothing.
#include <absl/container/flat_hash_map.h>

#include "transform/runtimes/lowerings.h"
#include "transform/runtimes/lowerings/regions.h"

namespace pir::transform {
namespace {

// To OpenVINO an `assign` is the same tensor under another name, and its loops go by names.
Value Recomputed(Rewriter& e, Value x) {
  const Value copy = Dtype(x) == DataType::kBool ? e.Emit("logical_or", {x, x})
                                                 : e.Emit("add", {x, e.Number(0, Dtype(x))});
  copy.set_type(x.type());
  return copy;
}

Rewriter AheadOf(Operation& op, const Rewriter& e) { return {op, e.goal(), e.specs(), e.ranges()}; }

Results FetchCopy(Rewriter& e) {
  if (IsObstacle(e, "form=port-as-output") || IsObstacle(e, "form=repeated-output"))
    e.SetOperand(0, Recomputed(e, e.Input("x")));
  return {};
}

Results CopyWeightsAhead(Rewriter& e) {
  if (!IsObstacle(e, "form=weight-inside")) return {};
  absl::flat_hash_map<uint32_t, Value> copies;
  for (const auto& [reader, index] : WeightReadings(e.op())) {
    const Value weight = reader->operand(index);
    Value& copy = copies[weight.id()];
    if (!copy) copy = e.Emit("assign", {weight});
    reader->set_operand(index, copy);
  }
  e.Edited();
  return {};
}

Results SeparateVariables(Rewriter& e) {
  Operation& loop = e.op();
  Block& body = loop.region(0).block();
  for (const size_t i : SharedFirstValues(loop)) e.SetOperand(i, Recomputed(e, loop.operand(i)));
  for (const size_t i : BorrowedYields(body)) {
    Rewriter last = AheadOf(*body.last(), e);
    body.last()->set_operand(i, Recomputed(last, body.last()->operand(i)));
    e.Edited();
  }
  for (const auto& [reader, index] : ArgumentSettings(loop, e.specs())) {
    Rewriter inner = AheadOf(*reader, e);
    reader->set_operand(index, Recomputed(inner, reader->operand(index)));
    e.Edited();
  }
  return {};
}

Results DropAssertion(Rewriter& e) {
  e.op().Erase();
  e.Edited();
  return {};
}

Results IncrementByAdding(Rewriter& e) {
  const Value x = e.Input("x");
  return {e.Emit("add", {x, e.Number(e.Get("value").as_double(), Dtype(x))})};
}

}  // namespace

Patterns StructureLowerings() {
  return {
      {"output-copy", Refused("fetch"), "given a tensor of its own", FetchCopy},
      {"weights-ahead", Refused("if"), "given copies of the weights that it reads",
       CopyWeightsAhead},
      {"separate-variables", Refused("while"), "given a tensor of its own for each variable",
       SeparateVariables},
      {"plain-copy", Refused("memcpy memcpy_d2h memcpy_h2d print share_data"),
       "rewritten as assign",
       [](Rewriter& e) { return Results{e.Emit("assign", {e.op().operand(0)})}; }},
      {"no-assertion", Refused("assert"), "dropped, so its condition is not checked",
       DropAssertion},
      {"increment-by-add", Refused("increment"), "rewritten as add", IncrementByAdding},
  };
}

}  // namespace pir::transform
