#include "ir/json/term_writer.h"

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>
#include <charconv>
#include <cmath>

#include "ir/base/json_writer.h"
#include "ir/base/strings.h"
#include "ir/json/term_reader.h"
#include "ir/json/vocabulary.h"

namespace pir::json {
namespace {

[[noreturn]] void Refuse(std::string_view what) {
  throw Error(fmt::format("JSON cannot hold {}", what));
}

template <typename Range, typename Append>
void AppendList(std::string& out, const Range& items, const Append& append) {
  out += '[';
  for (const auto& item : items) {
    append(out, item);
    out += ',';
  }
  if (out.back() == ',') out.pop_back();
  out += ']';
}

void AppendReal(std::string& out, double value) {
  if (!std::isfinite(value)) Refuse("a complex number that is not finite");
  const size_t start = out.size();
  out += fmt::format("{}", value);
  if (out.find_first_of(".e", start) == std::string::npos) out += ".0";
}

void AppendTag(std::string& out, std::string_view tag) {
  out += R"({"#":")";
  out += tag;
  out += '"';
}

void AppendOpaque(std::string& out, std::string_view text) {
  if (!IsTerm(text)) Refuse(Quote(text));
  out += text;
}

void AppendElement(std::string& out, DataType dtype) {
  const std::string_view tag = TagOf(kElements, dtype);
  if (tag.empty()) Refuse(fmt::format("tensors of {}", Name(dtype)));
  AppendTag(out, tag);
  out += '}';
}

void AppendShape(std::string& out, const TensorDesc& desc) {
  if (desc.device) Refuse("a type that is bound to a device");
  out += '[';
  AppendElement(out, desc.dtype);
  out += ',';
  AppendList(out, desc.dims, AppendInteger);
  out += ',';
  AppendString(out, TagOf(kLayoutNames, desc.layout));
  if (desc.kind != TypeKind::kTensorArray) {
    out += ',';
    AppendList(out, desc.lod, [](std::string& text, const std::vector<uint64_t>& level) {
      AppendList(text, level, AppendInteger);
    });
    out += ',';
    out += std::to_string(desc.offset);
  }
  out += ']';
}

void AppendData(std::string& out, Attribute attribute) {
  switch (attribute.kind()) {
    case AttrKind::kBool: out += attribute.as_bool() ? "true" : "false"; break;
    case AttrKind::kFloat32:
    case AttrKind::kFloat64: AppendReal(out, attribute.as_double()); break;
    case AttrKind::kComplex64:
    case AttrKind::kComplex128: {
      const double parts[] = {attribute.as_complex().real(), attribute.as_complex().imag()};
      AppendList(out, parts, AppendReal);
      break;
    }
    case AttrKind::kString:
    case AttrKind::kTensorName: AppendString(out, attribute.as_string()); break;
    case AttrKind::kType: AppendType(out, attribute.as_type()); break;
    case AttrKind::kArray: AppendList(out, attribute.as_array(), AppendAttribute); break;
    case AttrKind::kIntArray: AppendList(out, attribute.as_int_array(), AppendInteger); break;
    case AttrKind::kDataType: {
      const DataType dtype = attribute.as_dtype();
      AppendString(out, dtype == DataType::kUndefined ? kUndefinedDtype : Name(dtype));
      break;
    }
    case AttrKind::kLayout: AppendString(out, TagOf(kLayoutNames, attribute.as_layout())); break;
    case AttrKind::kPlace: {
      const Place place = attribute.as_place();
      out += fmt::format("[{},{},", static_cast<int>(place.device), place.id);
      AppendString(out, place.custom);
      out += ']';
      break;
    }
    default: AppendInteger(out, attribute.as_int());
  }
}

}  // namespace

void AppendInteger(std::string& out, int64_t value) {
  char digits[20];
  const char* const end = std::to_chars(std::begin(digits), std::end(digits), value).ptr;
  out.append(digits, static_cast<size_t>(end - digits));
}

void AppendString(std::string& out, std::string_view text) {
  // A replacement character would rename a parameter, or make two names one.
  for (std::string_view rest = text; !rest.empty();) {
    const size_t length = static_cast<unsigned char>(rest[0]) < 0x80 ? 1 : Utf8Length(rest);
    if (length == 0) Refuse(Quote(text) + ", which is not UTF-8");
    rest.remove_prefix(length);
  }
  AppendJsonString(out, text);
}

void AppendType(std::string& out, Type type) {
  if (type.is(TypeKind::kOpaque)) return AppendOpaque(out, type.text());
  if (type.is(TypeKind::kElement)) return AppendElement(out, type.dtype());
  const std::string_view tag = type ? TagOf(kTypes, type.kind()) : kNullTag;
  if (tag.empty()) Refuse("a sparse type without the types of its indices and values");
  AppendTag(out, tag);
  if (type.is_shaped()) AppendShape(out += R"(,"D":)", type.desc());
  if (type.is(TypeKind::kVector)) AppendList(out += R"(,"D":)", type.elements(), AppendType);
  out += '}';
}

void AppendAttribute(std::string& out, Attribute attribute) {
  if (attribute.is(AttrKind::kOpaque)) return AppendOpaque(out, attribute.as_string());
  const std::string_view tag = attribute ? TagOf(kAttributes, attribute.kind()) : "";
  if (tag.empty()) Refuse("a pointer or a null attribute");
  AppendTag(out, tag);
  const double number = attribute.is_real() ? attribute.as_double() : 0;
  if (std::isfinite(number)) {
    AppendData(out += R"(,"D":)", attribute);
  } else {
    // Paddle itself writes "NaN", and then cannot load the file.
    const std::string_view infinity = number > 0 ? "INF" : "-INF";
    AppendString(out += R"(,"VD":)", std::isnan(number) ? "NAN" : infinity);
  }
  out += '}';
}

}  // namespace pir::json
