// Expressions that several patterns build.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "transform/engine/rewriter.h"

namespace pir::transform {

inline DataType Dtype(Value value) {
  return value.type() ? value.type().dtype() : DataType::kUndefined;
}
inline int64_t Rank(Value value) { return std::ssize(value.type().dims()); }
inline bool HoldsFloats(Value value) { return IsFloat(Dtype(value)); }
/// Counted from the front. Throws if `x` has no such axis.
size_t AxisOf(Value x, int64_t axis);

/// The sizes of `x` at run time, as int32.
Value ShapeOf(Rewriter& e, Value x);
/// The elements of a vector from `start` up to `end`.
Value Span(Rewriter& e, Value vector, int64_t start, int64_t end);
/// One element of a vector, with rank 0.
Value Element(Rewriter& e, Value vector, int64_t index);
/// `sum`, `mean`, `max` or `min`. No axes stand for all.
Value Reduce(Rewriter& e, std::string_view name, Value x, const Dims& axes, bool keepdim);
Value FullLike(Rewriter& e, Value x, double number, DataType dtype);
/// `factor * x + bias`.
Value Scaled(Rewriter& e, Value x, double factor, double bias = 0);
/// A size of -1 stays open in the type.
Value Reshaped(Rewriter& e, Value x, const std::vector<int64_t>& shape);

/// These two give the same in every release, with oneDNN or without.
Value RoundHalfToEven(Rewriter& e, Value x);
Value RoundHalfAway(Rewriter& e, Value x);
/// Rounds the op's `x` to its `decimals`, with one of those.
Value Round(Rewriter& e, Value (*to_integer)(Rewriter&, Value));

}  // namespace pir::transform
