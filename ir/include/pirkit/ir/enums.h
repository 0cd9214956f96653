#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace pir {

/// The type of a tensor's elements.
enum class DataType : uint8_t {
  kUndefined,
  kBool,
  kUInt8,
  kInt8,
  kUInt16,
  kInt16,
  kUInt32,
  kInt32,
  kUInt64,
  kInt64,
  kFloat8E4M3FN,
  kFloat8E5M2,
  kFloat16,
  kBFloat16,
  kFloat32,
  kFloat64,
  kComplex64,
  kComplex128,
  kString,
  kIndex,
};

/// "float32", as an attribute prints it.
std::string_view Name(DataType type);
/// "f32", as a type prints it.
std::string_view ShortName(DataType type);
/// Bytes per element, or 0 if that is not fixed.
size_t ByteSize(DataType type);
std::optional<DataType> FindDataType(std::string_view name);
std::optional<DataType> FindDataTypeByShortName(std::string_view short_name);

/// The order of a tensor's dimensions in memory.
enum class Layout : uint8_t {
  kUndefined,
  kNHWC,
  kNCHW,
  kNCDHW,
  kNDHWC,
  kOneDNN,
  kSparseCoo,
  kSparseCsr,
  kStringUnion,
  kStrided,
};

std::string_view Name(Layout layout);
std::optional<Layout> FindLayout(std::string_view name);

/// A kind of device, numbered as in PIR JSON.
enum class Device : uint8_t {
  kUndefined = 0,
  kCPU = 1,
  kGPU = 2,
  kGPUPinned = 3,
  kXPU = 4,
  kXPUPinned = 5,
  kIPU = 7,
  kCustom = 9,
};

/// "cpu", or nothing for a number that is no device.
std::string_view Name(Device device);
std::optional<Device> FindDevice(std::string_view name);

}  // namespace pir
