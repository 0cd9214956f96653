// Builds ops that move elements, from the few that every runtime has. Sizes may be open.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "transform/engine/algebra.h"
#include "transform/engine/integer.h"

namespace pir::transform::layout {

using Sizes = std::vector<Integer>;

/// Those from `first` up to `end`, or to the last.
Sizes Part(const Sizes& sizes, size_t first, size_t end = SIZE_MAX);
Sizes operator+(Sizes front, const Sizes& back);

/// What a mutable attribute holds. These throw if it is not a constant.
Dims KnownIntegers(const Rewriter& e, std::string_view operand);
int64_t KnownInteger(const Rewriter& e, std::string_view operand);

/// Positions are tensors of int32, which have at least one axis. So that every compiler builds the
/// ops in one order, at most one argument of a call may build any, unless they stand in braces.
class Mover : public Integers {
 public:
  explicit Mover(Rewriter& e) : Integers(e), e_(e) {}

  Integer Subtract(Integer a, Integer b) { return Add(a, Negate(b)); }
  Integer Multiply(Integer a, Integer b);
  /// Neither may be negative.
  Integer Divide(Integer a, Integer b);
  Integer Product(const Sizes& sizes);
  /// A vector of int32.
  Value Vector(const Sizes& numbers);
  /// The same for a mutable attribute, which is a constant where it can be.
  Value ShapeOperand(const Sizes& sizes);
  /// The items of the op's operand, of which there are `count`.
  Sizes Items(std::string_view operand, size_t count);
  Sizes Items(std::string_view operand);

  Sizes SizesOf(Value x);
  Sizes Broadcast(Sizes a, Sizes b);

  Value Reshape(Value x, const Sizes& sizes);
  Value Flatten(Value x) { return Reshape(x, {Product(SizesOf(x))}); }
  /// The vector `x`, laid along one axis of that many.
  Value Along(Value x, size_t axis, size_t rank);
  /// Broadcasts `x`. It drops the leading axes of size 1 that `sizes` lacks.
  Value Expand(Value x, const Sizes& sizes);
  Value Filled(const Sizes& sizes, double number, DataType dtype);
  Value MoveAxis(Value x, size_t from, size_t to);
  Value Join(const Results& parts, size_t axis);
  /// The part must lie within the axis.
  Value Cut(Value x, size_t axis, Integer first, Integer count);
  /// The shape of `positions` takes the place of the axis.
  Value Take(Value x, size_t axis, Value positions);
  /// `where`, whose operands broadcast to `sizes`.
  Value Select(Value mask, Value then, Value otherwise, const Sizes& sizes);

  /// `count` positions.
  Value Range(Integer count, Integer first = {0}, int64_t step = 1);
  /// An elementwise op, such as `add` or `less_than`, between positions and a number.
  Value Apply(std::string_view name, Value positions, Integer number);
  /// The same between two tensors, of which `y` broadcasts to `x`.
  Value Apply(std::string_view name, Value x, Value y);
  /// An index as positions on an axis of that size. A negative one counts from the end.
  Value Positions(Value index, Integer size);
  /// The items along the last axis of `tuples`, each as a vector.
  Results Coordinates(Value tuples);
  /// The positions in a flattened tensor of `sizes` that one index for each axis names.
  Value FlatPositions(const Results& indices, const Sizes& sizes);
  /// For each place of `index`, the position in the flattened `x` of the element that is at the
  /// same place but for `axis`, where the index says.
  Value PositionsAlong(Value x, Value index, size_t axis);
  /// The places along the axis, as int64, in the order of their integer `keys` and then their own.
  Value StableOrder(Value keys, size_t axis);
  /// `x` with the parts of `values` at `positions` along the axis. Where several name one position,
  /// `counts` is 1 for the one that counts, and 0 for the others.
  Value Overwrite(Value x, size_t axis, Value positions, Value values, Value counts = {});

  /// `x`, or a copy if the op has not made it: a runtime may lose an output that is its input.
  Value Own(Value x);
  /// The op's list result.
  Results AsList(Results items);

 private:
  Value Sized(Value x, Sizes sizes);

  Rewriter& e_;
  /// Open sizes are read once, so that equal ones are seen to be equal.
  std::vector<std::pair<Value, Sizes>> sizes_;
};

}  // namespace pir::transform::layout
