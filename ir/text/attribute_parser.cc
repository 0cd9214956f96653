#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <complex>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <absl/container/inlined_vector.h>

#include <pirkit/ir/text.h>

#include "ir/base/strings.h"
#include "ir/text/term_parser.h"

namespace pir::text {
namespace {

bool IsNumberChar(char c) { return IsWordChar(c) || c == '-' || c == '+'; }
bool IsNameChar(char c) {
  return IsWordChar(c) || (static_cast<unsigned char>(c) > ' ' &&
                           std::string_view(":,\"{}()[]").find(c) == std::string_view::npos);
}

template <typename T>
std::optional<T> ParseHex(std::string_view token) {
  if (!token.starts_with("0x")) return std::nullopt;
  T value = 0;
  const char* const first = token.data();
  const auto [end, error] = std::from_chars(first + 2, first + token.size(), value, 16);
  if (error != std::errc() || end != first + token.size()) return std::nullopt;
  return value;
}

// Whether a float32 keeps the six digits that plain text has of `value`.
bool FitsFloat32(double value) {
  constexpr double kLargest = 3.4028234e38;
  constexpr double kSmallest = 1.1754944e-38;
  return value == 0 || !std::isfinite(value) ||
         (std::abs(value) >= kSmallest && std::abs(value) <= kLargest);
}

class AttributeParser {
 public:
  AttributeParser(Scanner& in, Context& context) : in_(in), context_(context) {}

  Attribute Parse(AttrType hint, int depth) {
    CheckDepth(in_, depth);
    const size_t start = in_.Here();
    const bool june = in_.style() == Style::kJune2023;
    switch (in_.Peek()) {
      case '"': return Attribute::String(context_, in_.String());
      case '[': in_.Take(1); return Array(']', hint, depth);
      case '(': return Parenthesized(hint, depth);
      case '<':
      case '{':
        if (in_.style() == Style::kExact) break;
        in_.Bracketed();
        return Attribute::Opaque(context_, in_.Since(start));
      default: break;
    }
    if (june && in_.Accept("array<")) return Array('>', hint, depth);
    if (june && in_.Accept("IntArray<")) return JuneIntArray();
    if (in_.Rest().starts_with("Place(")) return ParsePlace();
    if (in_.Rest().starts_with(Name(Layout::kUndefined))) {
      return Attribute::Of(context_, ParseLayout(in_));
    }
    return june ? Bare(hint, depth) : Word(hint, depth);
  }

 private:
  // The number that `token` spells, or null.
  Attribute Number(std::string_view token, AttrType hint) {
    const bool wants_double = hint == AttrType::kF64 || hint == AttrType::kScalar;
    if (const auto integer = ParseNumber<int64_t>(token); integer && token != "-0") {
      constexpr int64_t kFirstWithExponent = 1'000'000;  // A float would print as 1e+06.
      const bool can_be_real = *integer > -kFirstWithExponent && *integer < kFirstWithExponent;
      if (!can_be_real || (!wants_double && hint != AttrType::kF32)) {
        return hint != AttrType::kI64 && std::in_range<int32_t>(*integer)
                   ? Attribute::Int32(context_, static_cast<int32_t>(*integer))
                   : Attribute::Int64(context_, *integer);
      }
    } else if (!integer && token.find_first_not_of("-0123456789") == std::string_view::npos) {
      return {};
    }
    const std::optional<double> real = ParseNumber<double>(token);
    if (!real) return {};
    if (const auto narrow = ParseNumber<float>(token); narrow && !wants_double) {
      const Attribute attribute = Attribute::Float32(context_, *narrow);
      if (FitsFloat32(*real) || ToString(attribute) == token) return attribute;
    }
    return Attribute::Float64(context_, *real);
  }

  Attribute Word(AttrType hint, int depth) {
    const size_t start = in_.Here();
    const std::string_view word = in_.TakeWhile(IsNumberChar);
    if (word.empty()) in_.Expected("an attribute's value");
    if (word == "true" || word == "false") return Attribute::Bool(context_, word == "true");
    if (in_.style() == Style::kExact) {
      throw Fault{start, "in exact text this value needs its kind, as in (Int32)1"};
    }
    if (const Attribute number = Number(word, hint)) return number;
    if (FindDataTypeByShortName(word) && hint != AttrType::kDataType) return TypeAt(start, depth);
    if (const auto dtype = FindDataType(word)) return Attribute::Of(context_, *dtype);
    if (const auto layout = FindLayout(word)) return Attribute::Of(context_, *layout);
    if (const auto address = ParseHex<uint64_t>(word))
      return Attribute::Pointer(context_, *address);
    if (IsDigit(word.front()) || !IsWordChar(word.front()) || word.front() == '.') {
      throw Fault{start, Quote(word) + " is not a number, or is out of range"};
    }
    if (!in_.Touches('<') && !in_.Touches('[') && word.find('.') == std::string_view::npos) {
      throw Fault{start, "unknown value " + Quote(word) + "; a string needs double quotes"};
    }
    return TypeAt(start, depth);
  }

  Attribute TypeAt(size_t start, int depth) {
    in_.Seek(start);
    return Attribute::Of(context_, ParseType(in_, context_, depth));
  }

  // In the June 2023 syntax whatever is nothing else is a string.
  Attribute Bare(AttrType hint, int depth) {
    const size_t start = in_.Here();
    const std::string_view word = Trim(in_.TakeWhile([](char c) {
      return std::string_view(",{}<>()[]\"\n").find(c) == std::string_view::npos;
    }));
    if (!word.empty() && (in_.Touches('<') || in_.Touches('['))) return TypeAt(start, depth);
    if (word.empty() && depth > 0) in_.Expected("an attribute's value");
    if (hint == AttrType::kBool && (word == "0" || word == "1")) {
      return Attribute::Bool(context_, word == "1");
    }
    if (hint != AttrType::kStr) {
      if (const Attribute number = Number(word, hint); number && ToString(number) == word) {
        return number;
      }
      if (const auto dtype = FindDataType(word)) return Attribute::Of(context_, *dtype);
    }
    if (const auto layout = FindLayout(word); layout && hint == AttrType::kLayout) {
      return Attribute::Of(context_, *layout);
    }
    return Attribute::String(context_, word);
  }

  Attribute Array(char close, AttrType hint, int depth) {
    // Only 3.x prints an IntArray as it does any other array.
    const bool may_be_int_array =
        hint == AttrType::kIntArray && in_.style() == Style::kPaddle3 && in_.Peek() != '(';
    AttrType element = IsArray(hint) ? ElementOf(hint) : AttrType::kAny;
    if (may_be_int_array) element = AttrType::kI64;
    const size_t start = in_.Here();
    absl::InlinedVector<Attribute, 8> items;
    const auto read = [&] {
      in_.List(close, "the array", [&] { items.push_back(Parse(element, depth + 1)); });
    };
    read();
    const auto count = [&](AttrKind kind) {
      return static_cast<size_t>(std::ranges::count(items, kind, &Attribute::kind));
    };
    if (may_be_int_array && count(AttrKind::kInt64) == items.size()) {
      std::vector<int64_t> numbers;
      for (const Attribute item : items) numbers.push_back(item.as_int());
      return Attribute::IntArray(context_, numbers);
    }
    // Without a spec, numbers of several kinds are read again as the widest.
    if (element == AttrType::kAny && items.size() > 1 && count(items[0].kind()) != items.size() &&
        std::ranges::all_of(items, &Attribute::is_real)) {
      element = count(AttrKind::kFloat32) != 0 ? AttrType::kF32 : AttrType::kI64;
      if (count(AttrKind::kFloat64) != 0) element = AttrType::kF64;
      items.clear();
      in_.Seek(start);
      read();
    }
    return Attribute::Array(context_, items);
  }

  Attribute JuneIntArray() {
    std::vector<int64_t> numbers;
    while (!in_.Accept('>')) numbers.push_back(in_.Integer<int64_t>("an int64"));
    return Attribute::IntArray(context_, numbers);
  }

  Attribute ParsePlace() {
    in_.Expect("Place(", "to start a place");
    const size_t start = in_.Here();
    const std::string_view name = in_.Word();
    if (name.empty()) in_.Expected("a device");
    const std::optional<Device> device = FindDevice(name);
    Place place{.device = device.value_or(Device::kCustom)};
    if (in_.Accept(':')) {
      place.id = in_.Integer<int32_t>("a device number");
      if (!device) place.custom = name;
    } else if (!device) {
      throw Fault{start, "unknown device " + Quote(name) + "; a custom one needs its number"};
    }
    if (in_.style() == Style::kExact && in_.Accept(',')) place.custom = in_.String();
    in_.Expect(")", "to close the place");
    return Attribute::Of(context_, place);
  }

  template <typename T>
  T Real() {
    using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
    const std::string what = sizeof(T) == 4 ? "a float32" : "a float64";
    const size_t start = in_.Here();
    if (in_.Accept("nan(")) {
      const std::optional<Bits> bits = ParseHex<Bits>(in_.Word());
      in_.Expect(")", "after the bits of a NaN");
      if (bits && std::isnan(std::bit_cast<T>(*bits))) return std::bit_cast<T>(*bits);
      throw Fault{start, "these are not the bits of " + what + " NaN"};
    }
    const std::string_view token = in_.TakeWhile(IsNumberChar);
    if (token.empty()) in_.Expected(what);
    const std::optional<T> value = ParseNumber<T>(token);
    if (!value) throw Fault{start, Quote(token) + " is not " + what};
    return *value;
  }

  template <typename T>
  std::complex<T> Complex() {
    in_.Expect("(", "to open a complex number");
    const T real = Real<T>();
    in_.Expect(",", "between the parts of a complex number");
    const T imaginary = Real<T>();
    in_.Expect(")", "to close the complex number");
    return {real, imaginary};
  }

  // A tagged value, or a complex number.
  Attribute Parenthesized(AttrType hint, int depth) {
    const size_t start = in_.Here();
    in_.Take(1);
    const std::string_view word = in_.TakeWhile(IsNumberChar);
    if (in_.style() != Style::kExact && ParseNumber<double>(word)) {
      in_.Seek(start);
      const std::complex<double> value = Complex<double>();
      if (hint == AttrType::kScalar || !FitsFloat32(value.real()) || !FitsFloat32(value.imag())) {
        return Attribute::Complex128(context_, value);
      }
      return Attribute::Complex64(context_, std::complex<float>(value));
    }
    const Tag* const tag = std::ranges::find(kTags, word, &Tag::word);
    if (tag == std::end(kTags)) throw Fault{start, "unknown kind of attribute " + Quote(word)};
    in_.Expect(")", "after the attribute's kind");
    return Tagged(tag->kind, depth);
  }

  Attribute Tagged(AttrKind kind, int depth) {
    const size_t start = in_.Here();
    switch (kind) {
      case AttrKind::kInt32: return Attribute::Int32(context_, in_.Integer<int32_t>("an int32"));
      case AttrKind::kInt64: return Attribute::Int64(context_, in_.Integer<int64_t>("an int64"));
      case AttrKind::kIndex: return Attribute::Index(context_, in_.Integer<int64_t>("an index"));
      case AttrKind::kFloat32: return Attribute::Float32(context_, Real<float>());
      case AttrKind::kFloat64: return Attribute::Float64(context_, Real<double>());
      case AttrKind::kComplex64: return Attribute::Complex64(context_, Complex<float>());
      case AttrKind::kComplex128: return Attribute::Complex128(context_, Complex<double>());
      case AttrKind::kPointer: {
        const std::string_view word = in_.Word();
        const auto address = word == "0" ? std::optional<uint64_t>(0) : ParseHex<uint64_t>(word);
        if (!address) throw Fault{start, Quote(word) + " is not an address such as 0x1f"};
        return Attribute::Pointer(context_, *address);
      }
      case AttrKind::kIntArray: {
        std::vector<int64_t> numbers;
        in_.Expect("[", "to open the IntArray");
        in_.List(']', "the IntArray", [&] { numbers.push_back(in_.Integer<int64_t>("an int64")); });
        return Attribute::IntArray(context_, numbers);
      }
      case AttrKind::kDataType: {
        const std::string_view word = in_.Word();
        if (const auto dtype = FindDataType(word)) return Attribute::Of(context_, *dtype);
        throw Fault{start, "unknown dtype " + Quote(word)};
      }
      case AttrKind::kPlace: return ParsePlace();
      case AttrKind::kLayout: return Attribute::Of(context_, ParseLayout(in_));
      case AttrKind::kTensorName: return Attribute::TensorName(context_, in_.String());
      case AttrKind::kType: return TypeAt(start, depth);
      default: return Attribute::Opaque(context_, in_.String());
    }
  }

  Scanner& in_;
  Context& context_;
};

Symbol ParseName(Scanner& in, Context& context) {
  if (in.style() == Style::kExact && in.Peek() == '"') return Symbol::Get(context, in.String());
  const std::string_view name = in.TakeWhile(IsNameChar);
  if (name.empty()) in.Expected("an attribute's name");
  const bool is_respelled = in.style() == Style::kPaddle2 && name == kPaddle2Persistable;
  return Symbol::Get(context, is_respelled ? kPersistable : name);
}

}  // namespace

AttributeSet ParseAttributes(Scanner& in, Context& context, const OpSpec* spec) {
  absl::InlinedVector<NamedAttribute, 24> entries;
  absl::InlinedVector<std::pair<uint32_t, size_t>, 24> names;  // Each name's id and offset.
  in.Expect("{", "to open the attributes");
  in.List('}', "the attributes", [&] {
    const size_t start = in.Here();
    const Symbol name = ParseName(in, context);
    in.Expect(":", "after the attribute's name");
    const AttributeSpec* const known = spec != nullptr ? spec->FindAttribute(name.str()) : nullptr;
    const AttrType hint = known != nullptr ? known->type : AttrType::kAny;
    entries.push_back({name, AttributeParser(in, context).Parse(hint, 0)});
    names.emplace_back(name.id(), start);
  });
  const AttributeSet set = AttributeSet::Get(context, entries);
  if (set.entries().size() == entries.size()) return set;
  std::ranges::sort(names);
  const auto* const first =
      std::ranges::adjacent_find(names, {}, &std::pair<uint32_t, size_t>::first);
  const auto* const entry =
      std::ranges::find(entries, first->first, [](const NamedAttribute& e) { return e.name.id(); });
  throw Fault{first[1].second, "the attribute " + Quote(entry->name.str()) + " is given twice"};
}

}  // namespace pir::text
