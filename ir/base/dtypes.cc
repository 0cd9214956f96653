#include "ir/base/dtypes.h"

#include <utility>

namespace pir {
namespace {

constexpr std::pair<int32_t, DataType> kDataTypeCodes[] = {
    {5, DataType::kFloat32},   {3, DataType::kInt64},         {2, DataType::kInt32},
    {0, DataType::kBool},      {1, DataType::kInt16},         {4, DataType::kFloat16},
    {6, DataType::kFloat64},   {20, DataType::kUInt8},        {21, DataType::kInt8},
    {22, DataType::kBFloat16}, {23, DataType::kComplex64},    {24, DataType::kComplex128},
    {29, DataType::kString},   {32, DataType::kFloat8E4M3FN}, {33, DataType::kFloat8E5M2},
};

}  // namespace

std::optional<DataType> DataTypeOfCode(int64_t code) {
  for (const auto& [known, dtype] : kDataTypeCodes) {
    if (known == code) return dtype;
  }
  return std::nullopt;
}

std::optional<int32_t> CodeOfDataType(DataType dtype) {
  for (const auto& [code, known] : kDataTypeCodes) {
    if (known == dtype) return code;
  }
  return std::nullopt;
}

}  // namespace pir
