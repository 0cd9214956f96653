#include "ir/text/term_printer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <type_traits>

#include <pirkit/ir/text.h>

#include "ir/base/strings.h"

namespace pir {
namespace text {
namespace {

template <typename Range>
void PrintIntegers(Output& out, const Range& numbers) {
  out << '[';
  out.Join(numbers, ",", [&](auto number) { out.Number(number); });
  out << ']';
}

// What only exact text says about a shaped type.
void PrintTypeOptions(Output& out, const TensorDesc& desc) {
  if (desc.layout != Layout::kNCHW) out << ",layout=" << Name(desc.layout);
  if (!desc.lod.empty()) {
    out << ",lod=[";
    out.Join(desc.lod, ",", [&](const auto& level) { PrintIntegers(out, level); });
    out << ']';
  }
  if (desc.offset != 0) {
    out << ",offset=";
    out.Number(desc.offset);
  }
  if (desc.device) out << ",device=" << Name(*desc.device);
}

void PrintShaped(Output& out, const TensorDesc& desc, const TypeWord& word, Style style) {
  bool has_dims = true;
  if (style == Style::kExact) {
    out << word.word;
  } else if (desc.device) {
    out << Name(*desc.device) << '_' << word.lowered;
    has_dims = word.lowered_dims;
  } else if (desc.kind == TypeKind::kSparseCsr) {
    out << kOpDialect;  // Paddle prints no more of this type.
    return;
  } else {
    if (style == Style::kPaddle2 && desc.kind == TypeKind::kTensor) out << kOpDialect;
    out << word.word;
    has_dims = desc.kind != TypeKind::kTensorArray;
  }
  out << '<';
  for (const int64_t size : has_dims ? desc.dims : std::span<const int64_t>()) {
    out.Number(size);
    out << 'x';
  }
  out << ShortName(desc.dtype);
  if (style == Style::kExact) PrintTypeOptions(out, desc);
  out << '>';
}

template <typename T>
void PrintFloat(Output& out, T value, Style style) {
  if (style != Style::kExact) {
    PrintRounded(out, value);
  } else if (std::isnan(value)) {
    out << "nan(0x";
    out.Number(std::bit_cast<std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>(value), 16);
    out << ')';
  } else {
    out.Number(value);
  }
}

template <typename T>
void PrintComplex(Output& out, std::complex<T> value, Style style) {
  out << '(';
  PrintFloat(out, value.real(), style);
  out << ',';
  PrintFloat(out, value.imag(), style);
  out << ')';
}

void PrintPlace(Output& out, const Place& place, Style style) {
  const bool exact = style == Style::kExact;
  const bool is_host = place.device == Device::kCPU || place.device == Device::kGPUPinned ||
                       place.device == Device::kXPUPinned;
  const bool by_custom_name = !exact && place.device == Device::kCustom && !place.custom.empty();
  out << "Place(" << (by_custom_name ? place.custom : Name(place.device));
  if (!is_host || (exact && place.id != 0)) {
    out << ':';
    out.Number(place.id);
  }
  if (exact && !place.custom.empty()) PrintQuoted(out << ',', place.custom, style);
  out << ')';
}

// The June 2023 syntax leaves a string bare, unless it could not be read back so.
bool CanBeBare(std::string_view text) {
  return text.find_first_of(",{}<>()[]\"\n\r") == std::string_view::npos &&
         text.find("//") == std::string_view::npos && Trim(text).size() == text.size();
}

void PrintArray(Output& out, std::span<const Attribute> elements, Style style) {
  const bool june = style == Style::kJune2023;
  out << (june ? "array<" : "[");
  out.Join(elements, june ? ", " : ",", [&](Attribute element) {
    if (element.is(AttrKind::kString) && element.as_string().empty()) {
      out << "\"\"";
    } else {
      PrintAttribute(out, element, style);
    }
  });
  out << (june ? '>' : ']');
}

void PrintIntArray(Output& out, std::span<const int64_t> numbers, Style style) {
  if (style != Style::kJune2023) return PrintIntegers(out, numbers);
  out << "IntArray<";
  for (const int64_t number : numbers) {
    out.Number(number);
    out << ' ';
  }
  out << '>';
}

void PrintTag(Output& out, AttrKind kind, Style style) {
  if (style != Style::kExact && style != Style::kPaddle2) return;
  for (const Tag& tag : kTags) {
    if (tag.kind == kind && (style == Style::kExact || !tag.exact_only)) {
      out << '(' << tag.word << ')';
    }
  }
}

void PrintEscaped(Output& out, std::string_view text) {
  constexpr std::string_view kHex = "0123456789abcdef";
  while (!text.empty()) {
    const char c = text.front();
    const auto byte = static_cast<unsigned char>(c);
    const size_t length = Utf8Length(text);
    if (c == '"' || c == '\\') {
      out << '\\' << c;
    } else if (c == '\n') {
      out << "\\n";
    } else if (length == 0 || byte < 0x20 || byte == 0x7F) {
      out << "\\x" << kHex[byte >> 4] << kHex[byte & 0xF];
    } else {
      out << text.substr(0, length);
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
}

}  // namespace

void PrintRounded(Output& out, double value) {
  if (!std::isnan(value)) return out.Number(value, std::chars_format::general, 6);
  out << (std::signbit(value) ? "-nan" : "nan");  // libc++ would add its kind, as in -nan(ind).
}

void PrintQuoted(Output& out, std::string_view text, Style style) {
  out << '"';
  if (style == Style::kExact) {
    PrintEscaped(out, text);
  } else {
    for (size_t quote = text.find('"'); quote != std::string_view::npos; quote = text.find('"')) {
      out << text.substr(0, quote) << "\\\"";
      text.remove_prefix(quote + 1);
    }
    out << text;
  }
  out << '"';
}

void PrintType(Output& out, Type type, Style style) {
  if (!type) {
    out << kNullType;
  } else if (type.is(TypeKind::kElement)) {
    out << ShortName(type.dtype());
  } else if (type.is(TypeKind::kVector)) {
    out << "vec[";
    out.Join(type.elements(), ",", [&](Type element) { PrintType(out, element, style); });
    out << ']';
  } else if (type.is(TypeKind::kOpaque) && style == Style::kExact) {
    PrintQuoted(out << "opaque<", type.text(), style);
    out << '>';
  } else if (type.is(TypeKind::kOpaque)) {
    out << type.text();
  } else {
    const TypeWord& word = *std::ranges::find(kTypeWords, type.kind(), &TypeWord::kind);
    if (type.is_shaped()) return PrintShaped(out, type.desc(), word, style);
    out << word.word;
  }
}

void PrintAttribute(Output& out, Attribute attribute, Style style) {
  if (!attribute) {
    out << "<#AttrNull>";
    return;
  }
  PrintTag(out, attribute.kind(), style);
  switch (attribute.kind()) {
    case AttrKind::kBool:
      if (style == Style::kJune2023) return out.Number(attribute.as_int());
      out << (attribute.as_bool() ? "true" : "false");
      return;
    case AttrKind::kInt32:
    case AttrKind::kInt64:
    case AttrKind::kIndex: return out.Number(attribute.as_int());
    case AttrKind::kFloat32: return PrintFloat(out, attribute.as_float(), style);
    case AttrKind::kFloat64: return PrintFloat(out, attribute.as_double(), style);
    case AttrKind::kComplex64: return PrintComplex(out, attribute.as_complex64(), style);
    case AttrKind::kComplex128: return PrintComplex(out, attribute.as_complex(), style);
    case AttrKind::kString:
    case AttrKind::kTensorName:
      if (style != Style::kJune2023 || !CanBeBare(attribute.as_string())) {
        return PrintQuoted(out, attribute.as_string(), style);
      }
      out << attribute.as_string();
      return;
    case AttrKind::kOpaque:
      if (style == Style::kExact) return PrintQuoted(out, attribute.as_string(), style);
      out << attribute.as_string();
      return;
    case AttrKind::kType: return PrintType(out, attribute.as_type(), style);
    case AttrKind::kArray: return PrintArray(out, attribute.as_array(), style);
    case AttrKind::kIntArray: return PrintIntArray(out, attribute.as_int_array(), style);
    case AttrKind::kDataType: out << Name(attribute.as_dtype()); return;
    case AttrKind::kPlace: return PrintPlace(out, attribute.as_place(), style);
    case AttrKind::kLayout: out << Name(attribute.as_layout()); return;
    case AttrKind::kPointer:
      if (attribute.as_int() != 0) out << "0x";
      return out.Number(static_cast<uint64_t>(attribute.as_int()), 16);
  }
}

}  // namespace text

namespace {

template <typename Term>
std::string Render(void (*print)(text::Output&, Term, text::Style), Term term, text::Style style) {
  text::Output out;
  print(out, term, style);
  return out.Take();
}

}  // namespace

std::string ToString(Type type, Syntax syntax) {
  return Render(text::PrintType, type, text::StyleOf(syntax));
}
std::string ToString(Attribute attribute, Syntax syntax) {
  return Render(text::PrintAttribute, attribute, text::StyleOf(syntax));
}
std::string ToExactString(Type type) { return Render(text::PrintType, type, text::Style::kExact); }
std::string ToExactString(Attribute attribute) {
  return Render(text::PrintAttribute, attribute, text::Style::kExact);
}

}  // namespace pir
