#include <pirkit/ir/attribute.h>

#include <algorithm>
#include <string>

#include <absl/container/inlined_vector.h>
#include <fmt/format.h>

#include "ir/core/storage.h"

namespace pir {
namespace {

using detail::Family;
using detail::Storage;
constexpr size_t kFewEntries = 24;
using Entries = absl::InlinedVector<NamedAttribute, kFewEntries>;

constexpr std::string_view kKindNames[] = {
    "a bool",      "an int32",     "an int64", "an index",      "a float32", "a float64",
    "a complex64", "a complex128", "a string", "a tensor name", "a type",    "an array",
    "an IntArray", "a dtype",      "a place",  "a layout",      "a pointer", "opaque",
};

// A place is stored as these, then the name of a custom device.
struct PlaceHeader {
  int32_t device;
  int32_t id;
};

bool ByName(const NamedAttribute& a, const NamedAttribute& b) {
  const std::string_view first = a.name.str();
  const std::string_view second = b.name.str();
  // Most names differ in their first letter, which saves a call.
  if (first.empty() || second.empty() || first[0] == second[0]) return first < second;
  return static_cast<unsigned char>(first[0]) < static_cast<unsigned char>(second[0]);
}

}  // namespace

template <typename T>
Attribute Attribute::Make(Context& context, AttrKind kind, std::span<const T> items) {
  return Wrap(Storage::Of(context).Intern(Family::kAttribute, static_cast<uint8_t>(kind), items));
}

template <typename T>
Attribute Attribute::MakeOne(Context& context, AttrKind kind, const T& item) {
  return Make(context, kind, std::span<const T>(&item, 1));
}

template <typename T>
std::span<const T> Attribute::Items(AttrKind wanted) const {
  if (is(wanted)) return node().items<T>();
  throw Error(fmt::format("expected {}, but the attribute is {}",
                          kKindNames[static_cast<size_t>(wanted)],
                          *this ? kKindNames[static_cast<size_t>(kind())] : "missing"));
}

Attribute Attribute::Bool(Context& context, bool value) {
  return MakeOne<int64_t>(context, AttrKind::kBool, value ? 1 : 0);
}
Attribute Attribute::Int32(Context& context, int32_t value) {
  return MakeOne<int64_t>(context, AttrKind::kInt32, value);
}
Attribute Attribute::Int64(Context& context, int64_t value) {
  return MakeOne(context, AttrKind::kInt64, value);
}
Attribute Attribute::Index(Context& context, int64_t value) {
  return MakeOne(context, AttrKind::kIndex, value);
}
Attribute Attribute::Float32(Context& context, float value) {
  return MakeOne(context, AttrKind::kFloat32, value);
}
Attribute Attribute::Float64(Context& context, double value) {
  return MakeOne(context, AttrKind::kFloat64, value);
}
Attribute Attribute::Complex64(Context& context, std::complex<float> value) {
  return MakeOne(context, AttrKind::kComplex64, value);
}
Attribute Attribute::Complex128(Context& context, std::complex<double> value) {
  return MakeOne(context, AttrKind::kComplex128, value);
}
Attribute Attribute::String(Context& context, std::string_view value) {
  return Make<char>(context, AttrKind::kString, value);
}
Attribute Attribute::TensorName(Context& context, std::string_view name) {
  return Make<char>(context, AttrKind::kTensorName, name);
}
Attribute Attribute::Array(Context& context, std::span<const Attribute> elements) {
  if (std::find(elements.begin(), elements.end(), Attribute()) != elements.end()) {
    throw Error("an array cannot hold the null attribute");
  }
  return Make(context, AttrKind::kArray, elements);
}
Attribute Attribute::IntArray(Context& context, std::span<const int64_t> values) {
  return Make(context, AttrKind::kIntArray, values);
}
Attribute Attribute::Pointer(Context& context, uint64_t address) {
  return MakeOne(context, AttrKind::kPointer, static_cast<int64_t>(address));
}
Attribute Attribute::Opaque(Context& context, std::string_view text) {
  return Make<char>(context, AttrKind::kOpaque, text);
}
Attribute Attribute::Of(Context& context, Type type) {
  return MakeOne(context, AttrKind::kType, type);
}
Attribute Attribute::Of(Context& context, DataType dtype) {
  return MakeOne(context, AttrKind::kDataType, dtype);
}
Attribute Attribute::Of(Context& context, Layout layout) {
  return MakeOne(context, AttrKind::kLayout, layout);
}
Attribute Attribute::Of(Context& context, const Place& place) {
  const PlaceHeader header{static_cast<int32_t>(place.device), place.id};
  std::string bytes(reinterpret_cast<const char*>(&header), sizeof(header));
  bytes += place.custom;
  return Make<char>(context, AttrKind::kPlace, bytes);
}

bool Attribute::as_bool() const { return Items<int64_t>(AttrKind::kBool)[0] != 0; }

int64_t Attribute::as_int() const {
  return Items<int64_t>(is_integer() || is(AttrKind::kPointer) ? kind() : AttrKind::kInt64)[0];
}

float Attribute::as_float() const { return Items<float>(AttrKind::kFloat32)[0]; }

double Attribute::as_double() const {
  if (is_integer()) return static_cast<double>(as_int());
  return is(AttrKind::kFloat32) ? as_float() : Items<double>(AttrKind::kFloat64)[0];
}

std::complex<float> Attribute::as_complex64() const {
  return Items<std::complex<float>>(AttrKind::kComplex64)[0];
}

std::complex<double> Attribute::as_complex() const {
  if (is(AttrKind::kComplex64)) return as_complex64();
  return Items<std::complex<double>>(AttrKind::kComplex128)[0];
}

std::string_view Attribute::as_string() const {
  const bool is_text = is(AttrKind::kTensorName) || is(AttrKind::kOpaque);
  const auto letters = Items<char>(is_text ? kind() : AttrKind::kString);
  return {letters.data(), letters.size()};
}

std::span<const Attribute> Attribute::as_array() const {
  return Items<Attribute>(AttrKind::kArray);
}
std::span<const int64_t> Attribute::as_int_array() const {
  return Items<int64_t>(AttrKind::kIntArray);
}
Type Attribute::as_type() const { return Items<Type>(AttrKind::kType)[0]; }
DataType Attribute::as_dtype() const { return Items<DataType>(AttrKind::kDataType)[0]; }
Layout Attribute::as_layout() const { return Items<Layout>(AttrKind::kLayout)[0]; }

Place Attribute::as_place() const {
  const PlaceHeader header = Items<PlaceHeader>(AttrKind::kPlace)[0];
  return {static_cast<Device>(header.device), header.id, node().text().substr(sizeof(header))};
}

Attribute Attribute::CopyTo(Context& context) const {
  if (!*this) return {};
  if (kind() == AttrKind::kType) return Of(context, as_type().CopyTo(context));
  if (kind() != AttrKind::kArray) return Make<char>(context, kind(), node().text());
  std::vector<Attribute> copies;
  for (const Attribute element : as_array()) copies.push_back(element.CopyTo(context));
  return Array(context, copies);
}

AttributeSet AttributeSet::Get(Context& context, std::span<const NamedAttribute> entries) {
  bool is_canonical = !entries.empty();
  for (size_t i = 0; i < entries.size() && is_canonical; ++i) {
    is_canonical = entries[i].value && (i == 0 || ByName(entries[i - 1], entries[i]));
  }
  if (is_canonical) return Wrap(Storage::Of(context).InternSet(entries));

  Entries sorted(entries.begin(), entries.end());
  if (sorted.size() > kFewEntries) {
    std::stable_sort(sorted.begin(), sorted.end(), ByName);
  } else {
    // Entries are mostly in order already, and std::stable_sort would allocate.
    for (size_t next = 1; next < sorted.size(); ++next) {
      for (size_t i = next; i > 0 && ByName(sorted[i], sorted[i - 1]); --i)
        std::swap(sorted[i], sorted[i - 1]);
    }
  }
  size_t kept = 0;
  for (size_t i = 0; i < sorted.size(); ++i) {
    const bool is_last = i + 1 == sorted.size() || sorted[i + 1].name != sorted[i].name;
    if (is_last && sorted[i].value) sorted[kept++] = sorted[i];
  }
  if (kept == 0) return {};
  const std::span<const NamedAttribute> content(sorted.data(), kept);
  return Wrap(Storage::Of(context).InternSet(content));
}

AttributeSet AttributeSet::Get(
    Context& context, std::initializer_list<std::pair<std::string_view, Attribute>> entries) {
  Entries named;
  for (const auto& [name, value] : entries) named.push_back({Symbol::Get(context, name), value});
  return Get(context, named);
}

Attribute AttributeSet::Find(std::string_view name) const {
  for (const NamedAttribute& entry : entries()) {
    if (entry.name.str() == name) return entry.value;
  }
  return {};
}

AttributeSet AttributeSet::With(Context& context, std::string_view name, Attribute value) const {
  Entries changed(begin(), end());
  for (NamedAttribute& known : changed) {
    if (!value || known.name.str() != name) continue;
    known.value = value;
    return Wrap(Storage::Of(context).InternSet(changed));
  }
  const NamedAttribute entry{Symbol::Get(context, name), value};
  changed.insert(std::upper_bound(changed.begin(), changed.end(), entry, ByName), entry);
  return Get(context, changed);
}

AttributeSet AttributeSet::CopyTo(Context& context) const {
  Entries copies;
  for (const auto& [name, value] : entries()) {
    copies.push_back({Symbol::Get(context, name.str()), value.CopyTo(context)});
  }
  return Get(context, copies);
}

}  // namespace pir
