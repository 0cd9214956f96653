// Ops and attributes that Paddle 3 added, in terms of what Paddle 2 has.
#include <vector>

#include "translate/backward/lower.h"

namespace pir::backward {
namespace {

using releases::Expansion;
using Results = std::vector<Value>;
using enum DataType;

DataType Dtype(Value value) { return value.type().dtype(); }

Results ThresholdedRelu(Expansion& e) {
  const Value x = e.Input("x");
  const Value threshold = e.Number(e.Get("threshold").as_double(), Dtype(x));
  return {e.Map("where", {e.Map("greater_than", {x, threshold}, kBool), x,
                          e.FullLike(x, e.Get("value").as_double(), Dtype(x))})};
}

constexpr Lowering kLowerings[] = {
    {{"thresholded-relu", "thresholded_relu", "where", ThresholdedRelu}},
};

}  // namespace

std::span<const Lowering> AllLowerings() { return kLowerings; }

}  // namespace pir::backward
