// Expressions that several rewrites and remedies build.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "transform/releases/expansion.h"

namespace pir::transform {

using Results = std::vector<Value>;

inline DataType Dtype(Value value) {
  return value.type() ? value.type().dtype() : DataType::kUndefined;
}
inline int64_t Rank(Value value) { return std::ssize(value.type().dims()); }
inline bool IsFloat(Value value) {
  return Dtype(value) >= DataType::kFloat16 && Dtype(value) <= DataType::kFloat64;
}
/// Counted from the front. Throws if `x` has no such axis.
size_t AxisOf(Value x, int64_t axis);

/// The sizes of `x` at run time, as int32.
Value ShapeOf(Expansion& e, Value x);
/// The elements of a vector from `start` up to `end`.
Value Span(Expansion& e, Value vector, int64_t start, int64_t end);
/// One element of a vector, with rank 0.
Value Element(Expansion& e, Value vector, int64_t index);
/// `factor * x + bias`.
Value Scaled(Expansion& e, Value x, double factor, double bias = 0);
Value Reshaped(Expansion& e, Value x, const std::vector<int64_t>& shape);

/// These two give the same in every release, with oneDNN or without.
Value RoundHalfToEven(Expansion& e, Value x);
Value RoundHalfAway(Expansion& e, Value x);
/// Rounds the op's `x` to its `decimals`, with one of those.
Value Round(Expansion& e, Value (*to_integer)(Expansion&, Value));

}  // namespace pir::transform
