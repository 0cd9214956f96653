#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <pirkit/ir/enums.h>
#include <pirkit/ir/interned.h>

namespace pir {

enum class TypeKind : uint8_t {
  kTensor,
  kSelectedRows,
  kTensorArray,
  kSparseCoo,
  kSparseCsr,
  kElement,  ///< A bare element type, such as `f32`.
  kVector,
  kStack,
  kInlet,
  kOutlet,  ///< The results of `cf.stack_create`.
  kOpaque,  ///< A type that pirkit does not know, kept as its text.
};

/// The size of a dimension that is only known at run time.
inline constexpr int64_t kDynamic = -1;

/// Level-of-detail offsets, one list per level.
using Lod = std::vector<std::vector<uint64_t>>;

/// The parts of a shaped type.
struct TensorDesc {
  TypeKind kind = TypeKind::kTensor;
  DataType dtype = DataType::kFloat32;
  std::span<const int64_t> dims = {};
  Layout layout = Layout::kNCHW;
  Lod lod = {};
  uint64_t offset = 0;
  /// Set in lowered programs, whose types print as `cpu_tensor<…>`.
  std::optional<Device> device = {};
};

/// The type of a value. The null type marks a result that an op does not produce.
class Type : public detail::Interned<Type> {
 public:
  Type() = default;

  static Type Tensor(Context& context, DataType dtype, std::span<const int64_t> dims);
  static Type Shaped(Context& context, const TensorDesc& desc);
  static Type Element(Context& context, DataType dtype);
  /// Elements may be null.
  static Type Vector(Context& context, std::span<const Type> elements);
  /// For the kinds without parts: stack, inlet and outlet.
  static Type Unit(Context& context, TypeKind kind);
  static Type Opaque(Context& context, std::string_view text);

  TypeKind kind() const { return static_cast<TypeKind>(node().kind); }
  /// False for the null type.
  bool is(TypeKind wanted) const { return *this && kind() == wanted; }
  /// Whether this is a dense or sparse tensor, SelectedRows or a tensor array. False for null.
  bool is_shaped() const { return *this && kind() <= TypeKind::kSparseCsr; }

  /// Of a shaped or element type; undefined for any other.
  DataType dtype() const;
  /// Of a shaped type; empty for any other.
  std::span<const int64_t> dims() const;
  /// Of a shaped type; throws for any other.
  TensorDesc desc() const;
  /// Of a vector; empty for any other.
  std::span<const Type> elements() const;
  /// Of an opaque type; empty for any other.
  std::string_view text() const;

  /// The equal type of another program.
  Type CopyTo(Context& context) const;
};

}  // namespace pir
