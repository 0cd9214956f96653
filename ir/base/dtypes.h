// Kinds of dtypes, and Paddle's numbers for them.
#pragma once

#include <cstdint>
#include <optional>

#include <pirkit/ir/enums.h>

namespace pir {

constexpr bool IsInteger(DataType dtype) {
  return dtype >= DataType::kUInt8 && dtype <= DataType::kInt64;
}
constexpr bool IsFloat(DataType dtype) {
  return dtype >= DataType::kFloat8E4M3FN && dtype <= DataType::kFloat64;
}
constexpr bool IsComplex(DataType dtype) {
  return dtype == DataType::kComplex64 || dtype == DataType::kComplex128;
}

/// Between dtypes and the codes that declarations, `dtype` attributes and weight files use.
std::optional<DataType> DataTypeOfCode(int64_t code);
std::optional<int32_t> CodeOfDataType(DataType dtype);

}  // namespace pir
