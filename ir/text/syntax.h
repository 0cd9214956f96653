// The spellings that the printer and the parser share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <pirkit/ir/attribute.h>
#include <pirkit/ir/release.h>
#include <pirkit/ir/type.h>

namespace pir::text {

/// A plain syntax, or exact text.
enum class Style : uint8_t { kJune2023, kPaddle2, kPaddle3, kExact };

constexpr Style StyleOf(Syntax syntax) {
  switch (syntax) {
    case Syntax::kJune2023: return Style::kJune2023;
    case Syntax::kPaddle2: return Style::kPaddle2;
    case Syntax::kPaddle3: break;
  }
  return Style::kPaddle3;
}

/// Exact text starts with "pir exact 1 release 3.3". Every version stays readable.
inline constexpr int kExactVersion = 1;

inline constexpr std::string_view kNullType = "<<NULL TYPE>>";
inline constexpr std::string_view kNullValue = "<<NULL VALUE>>";

inline constexpr std::string_view kOpDialect = "pd_op.";
inline constexpr std::string_view kJuneOpDialect = "pd.";
inline constexpr std::string_view kKernelDialect = "pd_kernel.";
inline constexpr std::string_view kIf = "pd_op.if";
inline constexpr std::string_view kWhile = "pd_op.while";
inline constexpr std::string_view kPyLayer = "pd_op.pylayer";

inline constexpr std::string_view kPersistable = "persistable";
inline constexpr std::string_view kPaddle2Persistable = "is_persisable";  // Paddle's own typo.

/// Whether "pd_kernel.KIND" prints as "name(KIND)".
constexpr bool IsKernelKind(std::string_view kind) {
  return kind == "phi_kernel" || kind == "legacy_kernel" || kind == "custom_kernel";
}

/// The "relu_" of "relu_(phi_kernel)", if the attributes of a lowered op name a kernel.
inline std::optional<std::string> KernelName(AttributeSet attributes) {
  const Attribute kernel = attributes.Find("kernel_name");
  if (!kernel.is(AttrKind::kString)) return std::nullopt;
  const Attribute in_place = attributes.Find("is_inplace");
  return std::string(kernel.as_string()) +
         (in_place.is_integer() && in_place.as_int() != 0 ? "_" : "");
}

/// The word in parentheses that gives an attribute's kind, as in `(Float)1`.
struct Tag {
  AttrKind kind;
  std::string_view word;
  bool exact_only = false;
};

inline constexpr Tag kTags[] = {
    {AttrKind::kInt32, "Int32"},
    {AttrKind::kInt64, "Int64"},
    {AttrKind::kIndex, "Index"},
    {AttrKind::kFloat32, "Float"},
    {AttrKind::kFloat64, "Double"},
    {AttrKind::kComplex64, "Complex64"},
    {AttrKind::kComplex128, "Complex128"},
    {AttrKind::kPointer, "Pointer"},
    {AttrKind::kIntArray, "pd_op.IntArray"},
    {AttrKind::kDataType, "pd_op.DataType"},
    {AttrKind::kPlace, "pd_op.Place"},
    {AttrKind::kLayout, "pd_op.DataLayout"},
    {AttrKind::kTensorName, "TensorName", true},
    {AttrKind::kType, "Type", true},
    {AttrKind::kOpaque, "Opaque", true},
};

/// The word that starts a type.
struct TypeWord {
  TypeKind kind;
  std::string_view word;
  /// What follows "cpu_" in a lowered program, and whether the dimensions are printed.
  std::string_view lowered = {};
  bool lowered_dims = false;
};

inline constexpr TypeWord kTypeWords[] = {
    {TypeKind::kTensor, "tensor", "tensor", true},
    {TypeKind::kSelectedRows, "pd_op.selectedrows", "tensor", true},
    {TypeKind::kTensorArray, "pd_op.tensor_array", "tensor_array"},
    {TypeKind::kSparseCoo, "pd_op.sparsecootensor", "sparse_coo_tensor_type"},
    {TypeKind::kSparseCsr, "pd_op.sparsecsrtensor", "sparse_csr_tensor_type"},
    {TypeKind::kStack, "cf.stack"},
    {TypeKind::kInlet, "cf.inlet"},
    {TypeKind::kOutlet, "cf.outlet"},
};

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
/// The characters of words, value names and unquoted attribute names.
constexpr bool IsWordChar(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || IsDigit(c) || c == '_' || c == '.';
}

}  // namespace pir::text
