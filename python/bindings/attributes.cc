// Attributes are plain Python values. Those lose the width of a number, so writing one chooses it.
#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <nanobind/stl/complex.h>
#include <pirkit/ir/text.h>

#include "ir/base/strings.h"
#include "ir/spec/op_spec.h"
#include "python/bindings/handles.h"

namespace pir::python {
namespace {

// The kind of an attribute, or of its elements. Without one, the Python value decides.
struct Form {
  std::optional<AttrKind> kind = {};
  bool is_array = false;
};

constexpr std::pair<std::string_view, AttrKind> kKinds[] = {
    {"bool", AttrKind::kBool},      {"i32", AttrKind::kInt32},
    {"i64", AttrKind::kInt64},      {"index", AttrKind::kIndex},
    {"f32", AttrKind::kFloat32},    {"f64", AttrKind::kFloat64},
    {"c64", AttrKind::kComplex64},  {"c128", AttrKind::kComplex128},
    {"str", AttrKind::kString},     {"tensor_name", AttrKind::kTensorName},
    {"type", AttrKind::kType},      {"intarray", AttrKind::kIntArray},
    {"dtype", AttrKind::kDataType}, {"place", AttrKind::kPlace},
    {"layout", AttrKind::kLayout},  {"pointer", AttrKind::kPointer},
    {"opaque", AttrKind::kOpaque},
};
using KindEntry = std::pair<std::string_view, AttrKind>;

Form FormNamed(std::string_view name) {
  const bool is_array = name.ends_with("[]");
  if (is_array) name.remove_suffix(2);
  const auto* const found = std::ranges::find(kKinds, name, &KindEntry::first);
  return {found == std::end(kKinds) ? std::nullopt : std::optional(found->second), is_array};
}

Form FormOf(Attribute attribute) {
  if (!attribute) return {};
  if (!attribute.is(AttrKind::kArray)) return {attribute.kind()};
  const auto elements = attribute.as_array();
  if (elements.empty() || elements[0].is(AttrKind::kArray)) return {};
  return {elements[0].kind(), true};
}

template <typename T>
T Need(std::optional<T> value) {
  if (!value) throw nb::cast_error();
  return *value;
}

// "cpu", "gpu:1", or the name of a custom device.
Attribute PlaceNamed(Context& context, std::string_view text) {
  const size_t colon = text.find(':');
  const std::string_view name = text.substr(0, colon);
  const int32_t id = colon == text.npos ? 0 : Need(ParseNumber<int32_t>(text.substr(colon + 1)));
  const std::optional<Device> device = FindDevice(name);
  return Attribute::Of(context, device ? Place{*device, id} : Place{Device::kCustom, id, name});
}

AttrKind NaturalKind(nb::handle value) {
  if (nb::isinstance<nb::bool_>(value)) return AttrKind::kBool;
  if (nb::isinstance<nb::str>(value)) return AttrKind::kString;
  if (nb::isinstance<TypeRef>(value)) return AttrKind::kType;
  if (nb::isinstance<nb::list>(value) || nb::isinstance<nb::tuple>(value)) return AttrKind::kArray;
  if (PyComplex_Check(value.ptr()) != 0) return AttrKind::kComplex128;
  return PyIndex_Check(value.ptr()) != 0 ? AttrKind::kInt64 : AttrKind::kFloat64;
}

// Throws nb::cast_error if the value does not fit.
Attribute ToAttributeAt(Context& context, nb::handle value, Form form, int depth) {
  const auto text = [&] { return nb::cast<std::string>(value); };
  switch (form.is_array ? AttrKind::kArray : form.kind.value_or(NaturalKind(value))) {
    case AttrKind::kBool: return Attribute::Bool(context, nb::cast<bool>(value));
    case AttrKind::kInt32: return Attribute::Int32(context, nb::cast<int32_t>(value));
    case AttrKind::kInt64: return Attribute::Int64(context, nb::cast<int64_t>(value));
    case AttrKind::kIndex: return Attribute::Index(context, nb::cast<int64_t>(value));
    case AttrKind::kFloat32: return Attribute::Float32(context, nb::cast<float>(value));
    case AttrKind::kFloat64: return Attribute::Float64(context, nb::cast<double>(value));
    case AttrKind::kComplex64:
      return Attribute::Complex64(context, nb::cast<std::complex<float>>(value));
    case AttrKind::kComplex128:
      return Attribute::Complex128(context, nb::cast<std::complex<double>>(value));
    case AttrKind::kString: return Attribute::String(context, text());
    case AttrKind::kTensorName: return Attribute::TensorName(context, text());
    case AttrKind::kOpaque: return Attribute::Opaque(context, text());
    case AttrKind::kType:
      return Attribute::Of(context, nb::cast<TypeRef>(value).type.CopyTo(context));
    case AttrKind::kIntArray:
      return Attribute::IntArray(context, nb::cast<std::vector<int64_t>>(value));
    case AttrKind::kDataType: return Attribute::Of(context, Need(FindDataType(text())));
    case AttrKind::kLayout: return Attribute::Of(context, Need(FindLayout(text())));
    case AttrKind::kPlace: return PlaceNamed(context, text());
    case AttrKind::kPointer: return Attribute::Pointer(context, nb::cast<uint64_t>(value));
    case AttrKind::kArray: break;
  }
  if (depth >= kMaxNesting) throw nb::value_error("the attribute is nested too deeply");
  std::vector<Attribute> elements;
  for (const nb::object& element : nb::cast<std::vector<nb::object>>(value)) {
    elements.push_back(ToAttributeAt(context, element, {form.kind}, depth + 1));
  }
  return Attribute::Array(context, elements);
}

}  // namespace

Attribute ToAttribute(const Document& document, std::string_view op_name, std::string_view name,
                      nb::handle value, Attribute current, const std::optional<std::string>& kind) {
  const Program& program = document.model.program;
  const OpSpec* const spec = document.definitions.specs().Find(op_name, program.release());
  const AttributeSpec* const declared = spec != nullptr ? spec->FindAttribute(name) : nullptr;
  Form form = declared != nullptr ? FormNamed(Name(declared->type)) : Form();
  if (kind) {
    form = FormNamed(*kind);
    if (!form.kind)
      throw nb::value_error(("no kind of attribute is named " + Quote(*kind)).c_str());
  } else if (!form.kind && current) {
    form = FormOf(current);
  }
  try {
    return ToAttributeAt(program.context(), value, form, 0);
  } catch (const nb::cast_error&) {
    std::string wanted = "an attribute";
    if (form.kind) wanted = std::ranges::find(kKinds, *form.kind, &KindEntry::second)->first;
    throw nb::type_error(fmt::format("the value for {} of {} does not fit {}{}", Quote(name),
                                     Quote(op_name), wanted, form.is_array ? "[]" : "")
                             .c_str());
  }
}

nb::object ToPython(const Owner& owner, Attribute attribute) {
  switch (attribute.kind()) {
    case AttrKind::kBool: return nb::cast(attribute.as_bool());
    case AttrKind::kInt32:
    case AttrKind::kInt64:
    case AttrKind::kIndex: return nb::cast(attribute.as_int());
    case AttrKind::kPointer: return nb::cast(static_cast<uint64_t>(attribute.as_int()));
    case AttrKind::kFloat32:
    case AttrKind::kFloat64: return nb::cast(attribute.as_double());
    case AttrKind::kComplex64:
    case AttrKind::kComplex128: return nb::cast(attribute.as_complex());
    case AttrKind::kString:
    case AttrKind::kTensorName:
    case AttrKind::kOpaque: return nb::cast(attribute.as_string());
    case AttrKind::kType: return nb::cast(TypeRef{owner, attribute.as_type()});
    case AttrKind::kDataType: return nb::cast(Name(attribute.as_dtype()));
    case AttrKind::kLayout: return nb::cast(Name(attribute.as_layout()));
    case AttrKind::kIntArray:
      return nb::cast(
          std::vector(attribute.as_int_array().begin(), attribute.as_int_array().end()));
    case AttrKind::kPlace: {
      const Place place = attribute.as_place();
      const std::string_view device = place.custom.empty() ? Name(place.device) : place.custom;
      return nb::cast(place.id == 0 ? std::string(device) : fmt::format("{}:{}", device, place.id));
    }
    case AttrKind::kArray: break;
  }
  nb::list elements;
  for (const Attribute element : attribute.as_array()) elements.append(ToPython(owner, element));
  return elements;
}

}  // namespace pir::python
