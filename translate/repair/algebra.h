// Tensor expressions for repairs. Each function emits current legacy ops and returns a new
// variable with the result, declared with the sizes that follow from those of its operands. C++
// leaves the order of arguments open, so at most one argument of a call may emit ops.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "translate/repair/editor.h"

namespace pir::repair {

/// An op from `X` to an `Out` of the same type.
Name Unary(Editor& r, std::string_view type, Name x, Settings settings = {});
/// A broadcasting op from `X` and `Y` to an `Out` of their dtype.
Name Binary(Editor& r, std::string_view type, Name x, Name y);
inline Name Add(Editor& r, Name x, Name y) { return Binary(r, "elementwise_add", x, y); }
inline Name Sub(Editor& r, Name x, Name y) { return Binary(r, "elementwise_sub", x, y); }
inline Name Mul(Editor& r, Name x, Name y) { return Binary(r, "elementwise_mul", x, y); }
inline Name Div(Editor& r, Name x, Name y) { return Binary(r, "elementwise_div", x, y); }
/// A comparison, such as "less_than".
Name Compare(Editor& r, std::string_view type, Name x, Name y);
Name Compare(Editor& r, std::string_view type, Name x, double y);
/// `factor * x + bias`.
Name Scale(Editor& r, Name x, double factor, double bias = 0);
Name Clip(Editor& r, Name x, double least, double most);
Name Cast(Editor& r, Name x, DataType dtype);
Name Where(Editor& r, Name condition, Name x, Name y);
/// The sum over one axis, or with "reduce_max" and the like another reduction.
Name Reduce(Editor& r, Name x, int64_t axis, bool keep, std::string_view type = "reduce_sum");

Name Full(Editor& r, DataType dtype, const Dims& dims, double value);
Name FullLike(Editor& r, Name x, double value);
Name Int32s(Editor& r, const Dims& values);
Name Float32s(Editor& r, const std::vector<double>& values);
/// 0, 1, … up to `count`, which has one element.
Name Iota(Editor& r, Name count);

/// The sizes of `x` at run time: all, or those from `first` up to `last`.
Name Shape(Editor& r, Name x);
Name Shape(Editor& r, Name x, int64_t first, int64_t last);
/// In `shape`, 0 keeps a size and -1 takes the rest.
Name Reshape(Editor& r, Name x, const Dims& shape);
/// To the shape that `model` has at run time.
Name ReshapeLike(Editor& r, Name x, Name model);
/// Joins the axes from `first` to `last`, inclusive. Returns `x` itself if they are one.
Name Flatten(Editor& r, Name x, int64_t first, int64_t last);
Name Unsqueeze(Editor& r, Name x, int64_t axis);
Name Squeeze(Editor& r, Name x, int64_t axis);
Name Slice(Editor& r, Name x, int64_t axis, int64_t start, int64_t end);
Name Concat(Editor& r, const std::vector<Name>& pieces, int64_t axis);
/// The rows of `x` that a vector lists.
Name Gather(Editor& r, Name x, Name rows);

/// `x` with the sequence offsets of `source`, or with those that `source` holds as int32 values.
Name WithOffsets(Editor& r, Name x, Name source);
/// From a vector of lengths to the int32 offsets 0, l0, l0 + l1, …
Name OffsetsOf(Editor& r, Name lengths);

/// The op on `x` that this one is the gradient of, or null. `slot` is its main output.
const Op* ForwardOp(Editor& r, Name x, std::string_view slot);
/// The input of the op whose `XShape` output a gradient op reads, as it was then; null if that op
/// is gone or out of reach.
Name ForwardInput(Editor& r, Name xshape);

}  // namespace pir::repair
