#include <pirkit/ir/enums.h>

#include <functional>
#include <iterator>

namespace pir {
namespace {

struct DataTypeInfo {
  std::string_view name;
  std::string_view short_name;
  size_t size;
};

// Each table is indexed by its enum.
constexpr DataTypeInfo kDataTypes[] = {
    {"Undefined", "undefined", 0},
    {"bool", "b", 1},
    {"uint8", "u8", 1},
    {"int8", "i8", 1},
    {"uint16", "u16", 2},
    {"int16", "i16", 2},
    {"uint32", "u32", 4},
    {"int32", "i32", 4},
    {"uint64", "u64", 8},
    {"int64", "i64", 8},
    {"float8_e4m3fn", "f8e4m3fn", 1},
    {"float8_e5m2", "f8e5m2", 1},
    {"float16", "f16", 2},
    {"bfloat16", "bf16", 2},
    {"float32", "f32", 4},
    {"float64", "f64", 8},
    {"complex64", "c64", 8},
    {"complex128", "c128", 16},
    {"pstring", "pstring", 0},
    {"index", "index", 8},
};
constexpr std::string_view kLayouts[] = {
    "Undefined(AnyLayout)", "NHWC",       "NCHW",          "NCDHW",   "NDHWC", "ONEDNN",
    "SPARSE_COO",           "SPARSE_CSR", "PSTRING_UNION", "STRIDED",
};
constexpr std::string_view kDevices[] = {
    "undefined", "cpu", "gpu", "gpu_pinned", "xpu", "xpu_pinned", "", "ipu", "", "custom_device",
};

template <typename Enum, typename Table, typename Field = std::identity>
std::optional<Enum> Find(const Table& table, std::string_view name, Field field = {}) {
  for (size_t i = 0; i < std::size(table) && !name.empty(); ++i) {
    if (std::invoke(field, table[i]) == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace

std::string_view Name(DataType type) { return kDataTypes[static_cast<size_t>(type)].name; }
std::string_view ShortName(DataType type) {
  return kDataTypes[static_cast<size_t>(type)].short_name;
}
size_t ByteSize(DataType type) { return kDataTypes[static_cast<size_t>(type)].size; }

std::optional<DataType> FindDataType(std::string_view name) {
  return Find<DataType>(kDataTypes, name, &DataTypeInfo::name);
}
std::optional<DataType> FindDataTypeByShortName(std::string_view short_name) {
  return Find<DataType>(kDataTypes, short_name, &DataTypeInfo::short_name);
}

std::string_view Name(Layout layout) { return kLayouts[static_cast<size_t>(layout)]; }
std::optional<Layout> FindLayout(std::string_view name) { return Find<Layout>(kLayouts, name); }

std::string_view Name(Device device) {
  const auto index = static_cast<size_t>(device);
  return index < std::size(kDevices) ? kDevices[index] : "";
}
std::optional<Device> FindDevice(std::string_view name) { return Find<Device>(kDevices, name); }

}  // namespace pir
