#pragma once

#include <complex>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>

#include <pirkit/ir/enums.h>
#include <pirkit/ir/interned.h>
#include <pirkit/ir/type.h>

namespace pir {

enum class AttrKind : uint8_t {
  kBool,
  kInt32,
  kInt64,
  kIndex,
  kFloat32,
  kFloat64,
  kComplex64,
  kComplex128,
  kString,
  kTensorName,  ///< The name of a `builtin.constant` tensor. Prints like a string.
  kType,
  kArray,     ///< A list of attributes.
  kIntArray,  ///< A list of bare integers, such as a shape.
  kDataType,
  kPlace,
  kLayout,
  kPointer,
  kOpaque,  ///< Any other attribute, such as a kernel key, kept as its text.
};

struct Place {
  Device device = Device::kUndefined;
  int32_t id = 0;
  /// The name of a custom device.
  std::string_view custom = {};
};

/// A constant attached to an op. Floats keep every bit, so `0.0` and `-0.0` differ.
/// An accessor throws `Error` if the attribute is null or of another kind.
class Attribute : public detail::Interned<Attribute> {
 public:
  Attribute() = default;

  static Attribute Bool(Context& context, bool value);
  static Attribute Int32(Context& context, int32_t value);
  static Attribute Int64(Context& context, int64_t value);
  static Attribute Index(Context& context, int64_t value);
  static Attribute Float32(Context& context, float value);
  static Attribute Float64(Context& context, double value);
  static Attribute Complex64(Context& context, std::complex<float> value);
  static Attribute Complex128(Context& context, std::complex<double> value);
  static Attribute String(Context& context, std::string_view value);
  static Attribute TensorName(Context& context, std::string_view name);
  static Attribute Array(Context& context, std::span<const Attribute> elements);
  static Attribute IntArray(Context& context, std::span<const int64_t> values);
  static Attribute Pointer(Context& context, uint64_t address);
  static Attribute Opaque(Context& context, std::string_view text);
  static Attribute Of(Context& context, Type type);
  static Attribute Of(Context& context, DataType dtype);
  static Attribute Of(Context& context, const Place& place);
  static Attribute Of(Context& context, Layout layout);

  AttrKind kind() const { return static_cast<AttrKind>(node().kind); }
  /// These three are false for the null attribute.
  bool is(AttrKind wanted) const { return *this && kind() == wanted; }
  bool is_integer() const { return *this && kind() <= AttrKind::kIndex; }
  bool is_real() const { return *this && kind() <= AttrKind::kFloat64; }

  bool as_bool() const;
  /// Of a bool, an integer of any width or a pointer.
  int64_t as_int() const;
  /// Of a float32.
  float as_float() const;
  /// Of a bool, an integer or a float.
  double as_double() const;
  /// Of a complex64.
  std::complex<float> as_complex64() const;
  /// Of a complex number of either width.
  std::complex<double> as_complex() const;
  /// Of a string, a tensor name or an opaque attribute.
  std::string_view as_string() const;
  std::span<const Attribute> as_array() const;
  std::span<const int64_t> as_int_array() const;
  Type as_type() const;
  DataType as_dtype() const;
  Place as_place() const;
  Layout as_layout() const;

  /// The equal attribute of another program.
  Attribute CopyTo(Context& context) const;

 private:
  template <typename T>
  static Attribute Make(Context& context, AttrKind kind, std::span<const T> items);
  template <typename T>
  static Attribute MakeOne(Context& context, AttrKind kind, const T& item);
  template <typename T>
  std::span<const T> Items(AttrKind wanted) const;
};

struct NamedAttribute {
  Symbol name;
  Attribute value;
  bool operator==(const NamedAttribute&) const = default;
};

/// An op's attributes, sorted by name. Ops with equal attributes share one. The empty set is null.
class AttributeSet : public detail::Interned<AttributeSet> {
 public:
  AttributeSet() = default;

  /// Of entries with one name the last counts. Null values are left out.
  static AttributeSet Get(Context& context, std::span<const NamedAttribute> entries);
  static AttributeSet Get(Context& context,
                          std::initializer_list<std::pair<std::string_view, Attribute>> entries);

  std::span<const NamedAttribute> entries() const {
    return *this ? node().items<NamedAttribute>() : std::span<const NamedAttribute>();
  }
  auto begin() const { return entries().begin(); }
  auto end() const { return entries().end(); }

  /// The attribute so named, or null.
  Attribute Find(std::string_view name) const;
  /// This set with one entry added or replaced, or removed if `value` is null.
  AttributeSet With(Context& context, std::string_view name, Attribute value) const;
  /// The equal set of another program.
  AttributeSet CopyTo(Context& context) const;
};

}  // namespace pir
