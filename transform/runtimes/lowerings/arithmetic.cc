// Lowerings of elementwise ops, reductions and products.
#include "transform/runtimes/lowerings.h"
#include "transform/runtimes/lowerings/term.h"

namespace pir::transform {

Term Operand(Rewriter& e, std::string_view name) {
  if (IsComplex(Dtype(e.Input(name)))) throw Error("it works on complex numbers");
  return {e, e.Input(name)};
}

Pattern Formula(std::string_view name, Root root, std::string_view change,
                Term (*formula)(Rewriter& e, Term x)) {
  return {name, std::move(root), change, [formula](Rewriter& e) {
            // Paddle 3 gives floats from integers.
            const DataType dtype = e.ResultType().dtype();
            if (!IsFloat(dtype)) return Results();
            return Results{formula(e, Operand(e, "x").As(dtype)).value()};
          }};
}

Patterns ArithmeticLowerings() {
  return Joined({ActivationLowerings(), FunctionLowerings(), OperatorLowerings(),
                 ReductionLowerings(), ProductLowerings()});
}

}  // namespace pir::transform
