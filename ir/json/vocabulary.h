// The names that PIR JSON gives to dialects, types and attributes. See docs/formats.md.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include <pirkit/ir/attribute.h>

namespace pir::json {

template <typename T>
struct Tagged {
  std::string_view tag;
  T value;
};

template <typename T, size_t N>
std::optional<T> ValueOf(const Tagged<T> (&table)[N], std::string_view tag) {
  for (const Tagged<T>& entry : table) {
    if (entry.tag == tag) return entry.value;
  }
  return std::nullopt;
}

/// Empty if the format has no tag for `value`.
template <typename T, size_t N>
std::string_view TagOf(const Tagged<T> (&table)[N], const T& value) {
  for (const Tagged<T>& entry : table) {
    if (entry.value == value) return entry.tag;
  }
  return {};
}

inline constexpr Tagged<std::string_view> kDialects[] = {
    {"1", "pd_op"}, {"0", "builtin"}, {"2", "cf"}, {"3", "custom_op"}, {"4", "pd_dist"},
};

inline constexpr std::string_view kNullTag = "NULL";

inline constexpr Tagged<TypeKind> kTypes[] = {
    {"0.t_dtensor", TypeKind::kTensor},
    {"0.t_vec", TypeKind::kVector},
    {"1.t_selected_rows", TypeKind::kSelectedRows},
    {"1.t_dense_tensor_array", TypeKind::kTensorArray},
    {"2.t_stack", TypeKind::kStack},
    {"2.t_inlet", TypeKind::kInlet},
    {"2.t_outlet", TypeKind::kOutlet},
};

inline constexpr Tagged<DataType> kElements[] = {
    {"0.t_f32", DataType::kFloat32},
    {"0.t_i64", DataType::kInt64},
    {"0.t_i32", DataType::kInt32},
    {"0.t_bool", DataType::kBool},
    {"0.t_f64", DataType::kFloat64},
    {"0.t_f16", DataType::kFloat16},
    {"0.t_bf16", DataType::kBFloat16},
    {"0.t_i8", DataType::kInt8},
    {"0.t_ui8", DataType::kUInt8},
    {"0.t_i16", DataType::kInt16},
    {"0.t_c64", DataType::kComplex64},
    {"0.t_c128", DataType::kComplex128},
    {"0.t_f8e4m3fn", DataType::kFloat8E4M3FN},
    {"0.t_f8e5m2", DataType::kFloat8E5M2},
    {"0.t_index", DataType::kIndex},
    {"0.t_undefined", DataType::kUndefined},
};

/// Paddle reads a layout in any case, and by any of these names. The first of each is written:
/// no release reads "ONEDNN", which is what Paddle itself writes.
inline constexpr Tagged<Layout> kLayoutNames[] = {
    {"NCHW", Layout::kNCHW},
    {"NHWC", Layout::kNHWC},
    {"NCDHW", Layout::kNCDHW},
    {"NDHWC", Layout::kNDHWC},
    {"Undefined(AnyLayout)", Layout::kUndefined},
    {"ANYLAYOUT", Layout::kUndefined},
    {"MKLDNNLAYOUT", Layout::kOneDNN},
    {"ONEDNNLAYOUT", Layout::kOneDNN},
    {"SPARSE_COO", Layout::kSparseCoo},
    {"SPARSE_CSR", Layout::kSparseCsr},
    {"PSTRING_UNION", Layout::kStringUnion},
    {"STRIDED", Layout::kStrided},
};

/// The one dtype that JSON spells otherwise than text.
inline constexpr std::string_view kUndefinedDtype = "Undefined(ALL_DTYPE)";

inline constexpr Tagged<AttrKind> kAttributes[] = {
    {"0.a_i32", AttrKind::kInt32},      {"0.a_str", AttrKind::kString},
    {"0.a_bool", AttrKind::kBool},      {"0.a_array", AttrKind::kArray},
    {"0.a_i64", AttrKind::kInt64},      {"0.a_f32", AttrKind::kFloat32},
    {"0.a_f64", AttrKind::kFloat64},    {"1.a_intarray", AttrKind::kIntArray},
    {"1.a_dtype", AttrKind::kDataType}, {"1.a_place", AttrKind::kPlace},
    {"1.a_layout", AttrKind::kLayout},  {"0.a_index", AttrKind::kIndex},
    {"0.a_c64", AttrKind::kComplex64},  {"0.a_c128", AttrKind::kComplex128},
    {"0.a_type", AttrKind::kType},      {"0.a_tensorname", AttrKind::kTensorName},
};

/// A dtype and a number. Paddle reads it, and never writes it.
inline constexpr std::string_view kScalarTag = "1.a_scalar";

/// `builtin.parameter` has a short form, in which its flags are bare numbers: three under "A",
/// ahead of its name, and three under "OA".
inline constexpr std::string_view kParameterTag = "p";
inline constexpr std::string_view kParameterOp = "builtin.parameter";
inline constexpr std::string_view kParameterName = "parameter_name";

struct ParameterFlag {
  std::string_view name;
  bool fallback;
};
inline constexpr size_t kFlagsPerList = 3;
inline constexpr ParameterFlag kParameterFlags[2 * kFlagsPerList] = {
    {"is_distributed", false}, {"is_parameter", true},  {"need_clip", false},
    {"persistable", true},     {"stop_gradient", true}, {"trainable", true},
};

}  // namespace pir::json
