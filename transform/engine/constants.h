// Between attributes of different types, and between attributes and constant operands.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <pirkit/ir/builder.h>

#include "ir/spec/program_specs.h"

namespace pir::transform {

/// The attribute of `type` with the same value. A float may lose digits, as it would have on its
/// way into the older release; throws if the value is out of range.
Attribute Coerce(Context& context, Attribute attribute, AttrType type);

bool HasOneElement(Type type);

/// What a constant holds, unless an op may overwrite it. One number may stand for all elements.
std::optional<std::vector<double>> NumbersIn(const ProgramSpecs& specs, Value value);

/// Also erases a list of constants, with its items.
void EraseIfUnusedConstant(const ProgramSpecs& specs, Value value);

/// `full` and `full_int_array`, as Paddle makes them for a mutable attribute.
Value MakeScalar(Builder& builder, double number, DataType dtype, std::span<const int64_t> dims);
Value MakeIntegers(Builder& builder, std::span<const int64_t> integers);

/// One bool for each of `count` results.
Attribute ResultFlags(Context& context, size_t count, bool flag);

}  // namespace pir::transform
