// The type rules of ops that exchange tensors between processes. None has a kernel.
#include "semantics/family.h"

namespace pir::semantics::distributed {
namespace {

// The rows of all processes follow each other. A single number stays one.
void Gathered(Query& op) {
  Sizes shape = op.Shape(0);
  if (!shape.empty()) shape[0] = shape[0] * op.Int("nranks");
  op.Set(shape);
}

void Received(Query& op) {
  Sizes shape = op.Ints("out_shape");
  if (shape.empty() || op.Flag("dynamic_shape")) return;
  for (Size& size : shape) size = size < 0 ? Size() : size;
  op.Set(shape);
}

constexpr TypeFunction kTypeRules[] = {{"gathered", Gathered}, {"received", Received}};

}  // namespace

Family GetFamily() { return {kTypeRules, {}}; }

}  // namespace pir::semantics::distributed
