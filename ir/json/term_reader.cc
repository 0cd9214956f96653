#include "ir/json/term_reader.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include <absl/container/inlined_vector.h>
#include <fmt/format.h>
#include <pirkit/ir/block.h>
#include <pirkit/ir/diagnostic.h>
#include <simdjson.h>

#include "ir/base/json_words.h"
#include "ir/base/json_writer.h"
#include "ir/base/strings.h"
#include "ir/json/vocabulary.h"

namespace pir::json {
namespace {

using simdjson::dom::element;

// Bounds the recursion below, and admits all that text does: a term takes two levels of JSON.
constexpr size_t kMaxTermDepth = size_t{2} * (kMaxNesting + 4);

template <typename T>
T As(element json, std::string_view expected) {
  T value{};
  if (json.get(value) != simdjson::SUCCESS) {
    throw Error(fmt::format("expected {}, found {}", expected, Quote(simdjson::minify(json))));
  }
  return value;
}

std::string_view AsString(element json) { return As<std::string_view>(json, "a string"); }
simdjson::dom::array AsArray(element json) { return As<simdjson::dom::array>(json, "an array"); }

// Paddle takes null for an empty list of terms.
template <typename Take>
void ForEachTerm(element list, const Take& take) {
  if (list.is_null()) return;
  for (const element item : AsArray(list)) take(item);
}

// Paddle casts any number. Here it must keep its value, as 2.0 does.
int64_t AsInt64(element json) {
  if (json.type() == simdjson::dom::element_type::DOUBLE) {
    const auto real = As<double>(json, "a number");
    if (real == std::trunc(real) && std::abs(real) < 0x1p63) return static_cast<int64_t>(real);
  }
  return As<int64_t>(json, "an integer");
}

int32_t AsInt32(element json) {
  const int64_t value = AsInt64(json);
  if (!std::in_range<int32_t>(value)) throw Error(fmt::format("{} does not fit int32", value));
  return static_cast<int32_t>(value);
}

float Narrow(double value) {
  const auto narrow = static_cast<float>(value);
  if (std::isfinite(value) && !std::isfinite(narrow)) {
    throw Error(fmt::format("{} does not fit float32", value));
  }
  return narrow;
}

template <size_t N>
std::array<element, N> AsTuple(element json, std::string_view what) {
  const simdjson::dom::array items = AsArray(json);
  if (items.size() < N) {
    throw Error(fmt::format("{} has {} parts instead of {}", what, items.size(), N));
  }
  std::array<element, N> parts;
  auto item = items.begin();
  for (size_t i = 0; i < N; ++i, ++item) parts[i] = *item;
  return parts;
}

absl::InlinedVector<int64_t, 8> AsIntegers(element json) {
  absl::InlinedVector<int64_t, 8> values;
  for (const element item : AsArray(json)) values.push_back(AsInt64(item));
  return values;
}

// Of two values under one key the last counts, as in Paddle.
std::optional<element> Find(element json, std::string_view key) {
  std::optional<element> found;
  for (const auto [name, value] : As<simdjson::dom::object>(json, "an object")) {
    if (name == key) found = value;
  }
  return found;
}

element Field(element json, std::string_view key) {
  if (const std::optional<element> value = Find(json, key)) return *value;
  throw Error(fmt::format("the key \"{}\" is missing from {}", key, Quote(simdjson::minify(json))));
}

template <typename T>
T Known(std::optional<T> value, std::string_view what, element json) {
  if (!value) throw Error(fmt::format("unknown {} {}", what, Quote(AsString(json))));
  return *value;
}

Layout AsLayout(element json) {
  const std::string_view name = AsString(json);
  const auto is_named = [&](const Tagged<Layout>& entry) {
    return Lowercase(entry.tag) == Lowercase(name);
  };
  if (const std::optional<Layout> layout = FindLayout(name)) return *layout;
  const auto* const entry = std::ranges::find_if(kLayoutNames, is_named);
  return Known(entry != std::end(kLayoutNames) ? std::optional(entry->value) : std::nullopt,
               "layout", json);
}

DataType AsDtype(element json) {
  if (AsString(json) == kUndefinedDtype) return DataType::kUndefined;
  return Known(FindDataType(AsString(json)), "dtype", json);
}

double ReadReal(element json) {
  const std::optional<element> special = Find(json, "VD");
  if (!special) return As<double>(Field(json, "D"), "a number");
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  constexpr Tagged<double> kWords[] = {
      {"INF", kInfinity}, {"-INF", -kInfinity}, {"NaN", kNan}, {"NAN", kNan}};
  const std::optional<double> value = ValueOf(kWords, AsString(*special));
  if (!value && Find(json, "D")) return As<double>(Field(json, "D"), "a number");
  return Known(value, "number", *special);
}

// Without white space and with sorted keys, so that a file's layout does not show in the program.
void AppendCanonical(element json, JsonWriter& out) {
  if (json.is_array()) {
    out.BeginArray();
    for (const element item : AsArray(json)) AppendCanonical(item, out);
    out.EndArray();
  } else if (json.is_object()) {
    std::vector<std::pair<std::string_view, element>> fields;
    for (const auto [key, value] : As<simdjson::dom::object>(json, "an object")) {
      fields.emplace_back(key, value);
    }
    std::ranges::stable_sort(fields, {}, [](const auto& field) { return field.first; });
    out.BeginObject();
    for (size_t i = 0; i < fields.size(); ++i) {
      if (i + 1 < fields.size() && fields[i + 1].first == fields[i].first) continue;
      AppendCanonical(fields[i].second, out.Key(fields[i].first));
    }
    out.EndObject();
  } else {
    out.Raw(simdjson::minify(json));
  }
}

std::string Canonical(element json) {
  JsonWriter out;
  AppendCanonical(json, out);
  return out.str();
}

}  // namespace

class TermReader::Parser {
 public:
  explicit Parser(Context& context) : context_(context) {
    if (dom_.allocate(1 << 10, kMaxTermDepth) != simdjson::SUCCESS) throw std::bad_alloc();
  }

  // Takes an object from the cursor, and gives its text too.
  std::pair<std::string_view, element> Parse(Cursor& cursor, std::string_view what) {
    const bool is_object = cursor.Peek() == '{';
    const std::string_view text = cursor.Skip();
    if (!is_object) throw Error(fmt::format("expected {}", what));
    padded_.assign(text).append(simdjson::SIMDJSON_PADDING, ' ');
    element json;
    auto error = dom_.parse(padded_.data(), text.size(), /*realloc_if_needed=*/false).get(json);
    if (error != simdjson::SUCCESS) {
      padded_ = RespellJsonWords(text, LongIntegerAsReal);
      error = dom_.parse(padded_).get(json);
    }
    if (error == simdjson::DEPTH_ERROR) {
      throw Error(fmt::format("a type or an attribute is nested more than {} deep", kMaxNesting));
    }
    if (error != simdjson::SUCCESS) throw Error("malformed JSON in " + Quote(text));
    return {text, json};
  }

  Type ReadType(element json) {
    const std::string_view tag = AsString(Field(json, "#"));
    if (tag == kNullTag) return {};
    const std::optional<TypeKind> kind = ValueOf(kTypes, tag);
    if (!kind) {
      const std::optional<DataType> dtype = ValueOf(kElements, tag);
      return dtype ? Type::Element(context_, *dtype) : Type::Opaque(context_, Canonical(json));
    }
    if (*kind >= TypeKind::kStack) return Type::Unit(context_, *kind);
    if (*kind != TypeKind::kVector) return ReadShaped(*kind, json);
    std::vector<Type> elements;
    ForEachTerm(Field(json, "D"), [&](element item) { elements.push_back(ReadType(item)); });
    return Type::Vector(context_, elements);
  }

  NamedAttribute ReadNamed(element json) {
    const std::string_view name = AsString(Field(json, "N"));
    try {
      const std::optional<element> value = Find(json, "AT");
      return {Symbol::Get(context_, name), value ? ReadAttribute(*value) : Attribute()};
    } catch (const Error& error) {
      throw Error(fmt::format("attribute {}: {}", Quote(name), error.diagnostics()[0].message));
    }
  }

 private:
  Type ReadShaped(TypeKind kind, element json) {
    const element data = Field(json, "D");
    TensorDesc desc{.kind = kind};
    std::array<element, 5> parts;
    if (kind == TypeKind::kTensorArray) {
      std::ranges::copy(AsTuple<3>(data, "a tensor array type"), parts.begin());
    } else {
      parts = AsTuple<5>(data, "a tensor type");
      for (const element level : AsArray(parts[3])) {
        const auto offsets = AsIntegers(level);
        desc.lod.emplace_back(offsets.begin(), offsets.end());
      }
      desc.offset = As<uint64_t>(parts[4], "an offset");
    }
    const std::optional<DataType> dtype = ValueOf(kElements, AsString(Field(parts[0], "#")));
    if (!dtype) return Type::Opaque(context_, Canonical(json));
    const auto dims = AsIntegers(parts[1]);
    desc.dtype = *dtype;
    desc.dims = dims;
    desc.layout = AsLayout(parts[2]);
    return Type::Shaped(context_, desc);
  }

  Attribute ReadAttribute(element json) {
    const std::string_view tag = AsString(Field(json, "#"));
    if (tag == kNullTag) return {};
    if (tag == kScalarTag) return ReadScalar(json);
    const std::optional<AttrKind> kind = ValueOf(kAttributes, tag);
    if (!kind) return Attribute::Opaque(context_, Canonical(json));
    if (kind == AttrKind::kFloat32) return Attribute::Float32(context_, Narrow(ReadReal(json)));
    if (kind == AttrKind::kFloat64) return Attribute::Float64(context_, ReadReal(json));
    const element data = Field(json, "D");
    switch (*kind) {
      case AttrKind::kBool: return Attribute::Bool(context_, As<bool>(data, "true or false"));
      case AttrKind::kInt32: return Attribute::Int32(context_, AsInt32(data));
      case AttrKind::kInt64: return Attribute::Int64(context_, AsInt64(data));
      case AttrKind::kIndex: return Attribute::Index(context_, AsInt64(data));
      case AttrKind::kString: return Attribute::String(context_, AsString(data));
      case AttrKind::kTensorName: return Attribute::TensorName(context_, AsString(data));
      case AttrKind::kIntArray: return Attribute::IntArray(context_, AsIntegers(data));
      case AttrKind::kType: return Attribute::Of(context_, ReadType(data));
      case AttrKind::kLayout: return Attribute::Of(context_, AsLayout(data));
      case AttrKind::kDataType: return Attribute::Of(context_, AsDtype(data));
      case AttrKind::kPlace: return ReadPlace(data);
      case AttrKind::kArray: return ReadArray(data);
      default: return ReadComplex(*kind, data);
    }
  }

  // Paddle makes the plain attribute of a scalar's dtype, where there is one.
  Attribute ReadScalar(element json) {
    const auto [dtype, value] = AsTuple<2>(Field(json, "D"), "a scalar");
    switch (AsDtype(dtype)) {
      case DataType::kBool: return Attribute::Bool(context_, As<bool>(value, "true or false"));
      case DataType::kInt32: return Attribute::Int32(context_, AsInt32(value));
      case DataType::kInt64: return Attribute::Int64(context_, AsInt64(value));
      case DataType::kFloat32:
        return Attribute::Float32(context_, Narrow(As<double>(value, "a number")));
      case DataType::kFloat64: return Attribute::Float64(context_, As<double>(value, "a number"));
      default: return Attribute::Opaque(context_, Canonical(json));
    }
  }

  Attribute ReadArray(element data) {
    absl::InlinedVector<Attribute, 8> elements;
    ForEachTerm(data, [&](element item) {
      elements.push_back(ReadAttribute(item));
      if (!elements.back()) throw Error("an array holds a null attribute");
    });
    return Attribute::Array(context_, elements);
  }

  Attribute ReadPlace(element data) {
    const auto [kind, id, custom] = AsTuple<3>(data, "a place");
    const int32_t code = AsInt32(kind);
    if (!std::in_range<uint8_t>(code) || Name(static_cast<Device>(code)).empty()) {
      throw Error(fmt::format("unknown kind of device {}", code));
    }
    return Attribute::Of(context_, Place{static_cast<Device>(code), AsInt32(id), AsString(custom)});
  }

  Attribute ReadComplex(AttrKind kind, element data) {
    const auto parts = AsTuple<2>(data, "a complex number");
    const auto real = As<double>(parts[0], "a number");
    const auto imaginary = As<double>(parts[1], "a number");
    if (kind == AttrKind::kComplex128) return Attribute::Complex128(context_, {real, imaginary});
    return Attribute::Complex64(context_, {Narrow(real), Narrow(imaginary)});
  }

  Context& context_;
  simdjson::dom::parser dom_;
  std::string padded_;
};

TermReader::TermReader(Context& context) : parser_(std::make_unique<Parser>(context)) {}
TermReader::~TermReader() = default;

Type TermReader::ReadType(Cursor& cursor) {
  if (const Type* const known = types_.Take(cursor)) return *known;
  const auto [text, json] = parser_->Parse(cursor, "a type");
  return types_.Add(text, parser_->ReadType(json));
}

NamedAttribute TermReader::ReadAttribute(Cursor& cursor) {
  if (const NamedAttribute* const known = attributes_.Take(cursor)) return *known;
  const auto [text, json] = parser_->Parse(cursor, "an attribute");
  return attributes_.Add(text, parser_->ReadNamed(json));
}

std::string Unescape(std::string_view quoted) {
  simdjson::dom::parser parser;
  std::string_view text;
  if (parser.parse(quoted.data(), quoted.size()).get(text) != simdjson::SUCCESS) {
    throw Error("malformed JSON in " + Quote(quoted));
  }
  return std::string(text);
}

bool IsTerm(std::string_view text) {
  simdjson::dom::parser parser;
  return parser.parse(text.data(), text.size())["#"].is_string();
}

}  // namespace pir::json
