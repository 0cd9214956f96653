#include "translate/legacy/attribute.h"

#include <cmath>
#include <limits>

#include <pirkit/ir/diagnostic.h>

#include "ir/base/strings.h"
#include "translate/legacy/fields.h"

namespace pir::legacy {
namespace {

// The field of program.proto's Attribute that holds the value of each kind. A list may be packed.
constexpr uint32_t kValueTags[] = {Varint(3),   Fixed32(4), Sized(5),    Varint(6),  Fixed32(7),
                                   Sized(8),    Varint(10), Varint(11),  Varint(12), Varint(13),
                                   Varint(14),  Varint(15), Fixed64(16), Sized(17),  Sized(18),
                                   Fixed64(19), Sized(20),  Sized(21)};

Number ReadComplex(std::string_view message) {
  double parts[2] = {};
  Fields fields(message);
  while (const uint32_t tag = fields.Next()) {
    if (tag == Fixed64(1) || tag == Fixed64(2)) {
      parts[tag == Fixed64(1) ? 0 : 1] = fields.Double();
    } else {
      fields.Skip();
    }
  }
  return Number::Complex(parts[0], parts[1]);
}

Number ReadNumber(std::string_view message) {
  Number by_kind[] = {Number::Bool(false), Number::Integer(0), Number::Real(0),
                      Number::Complex(0, 0)};
  int64_t kind = 0;
  Fields fields(message);
  while (const uint32_t tag = fields.Next()) {
    switch (tag) {
      case Varint(1): kind = fields.Integer(); break;
      case Varint(2): by_kind[0] = Number::Bool(fields.Bool()); break;
      case Varint(3): by_kind[1] = Number::Integer(fields.Integer()); break;
      case Fixed64(4): by_kind[2] = Number::Real(fields.Double()); break;
      case Sized(5): by_kind[3] = ReadComplex(fields.Bytes()); break;
      default: fields.Skip();
    }
  }
  if (kind < 1 || kind > 4) throw WireFault(message.data(), false);
  return by_kind[kind - 1];
}

void ReadItems(Fields& fields, AttrValue& value) {
  const auto add_real = [&](double real) { value.numbers.push_back(Number::Real(real)); };
  using enum AttrKind;
  switch (value.kind) {
    case kInt:
    case kInts:
    case kBlock:
    case kBlocks:
      fields.Integers([&](int64_t item) {
        value.numbers.push_back(Number::Integer(static_cast<int32_t>(item)));
      });
      break;
    case kLong:
    case kLongs:
      fields.Integers([&](int64_t item) { value.numbers.push_back(Number::Integer(item)); });
      break;
    case kBool:
    case kBools:
      fields.Integers([&](int64_t item) { value.numbers.push_back(Number::Bool(item != 0)); });
      break;
    case kFloat:
    case kFloats: fields.Floats(add_real); break;
    case kDouble:
    case kDoubles: fields.Doubles(add_real); break;
    case kScalar:
    case kScalars: value.numbers.push_back(ReadNumber(fields.Bytes())); break;
    case kString:
    case kStrings:
    case kVar:
    case kVars: value.texts.push_back(fields.Bytes()); break;
  }
}

// As in protobuf, a single field that is missing has its zero, and of several the last counts.
template <typename List>
void KeepOne(List& items, const typename List::value_type& zero) {
  if (items.size() != 1) items = {items.empty() ? zero : items.back()};
}

}  // namespace

Number Number::Real(double value) {
  const bool fits = std::abs(value) < 0x1p63;
  return {Kind::kReal, fits ? static_cast<int64_t>(value) : std::numeric_limits<int64_t>::min(),
          value};
}

Number Number::Complex(double real, double imaginary) {
  return {Kind::kComplex, Real(real).integer, real, imaginary};
}

AttrValue AttrValue::Ints(const std::vector<int64_t>& values, AttrKind kind) {
  AttrValue list{kind};
  for (const int64_t value : values) list.numbers.push_back(Number::Integer(value));
  return list;
}

AttrValue AttrValue::Floats(const std::vector<double>& values, AttrKind kind) {
  AttrValue list{kind};
  for (const double value : values) list.numbers.push_back(Number::Real(value));
  return list;
}

AttrValue Attr::Decode() const {
  AttrValue value;
  Decode(value);
  return value;
}

void Attr::Decode(AttrValue& value) const {
  value.kind = kind;
  value.numbers.clear();
  value.texts.clear();
  try {
    const uint32_t wanted = kValueTags[static_cast<size_t>(kind)];
    Fields fields(encoded);
    while (const uint32_t tag = fields.Next()) {
      if (tag == wanted || (IsList(kind) && tag == Sized(wanted >> 3))) {
        ReadItems(fields, value);
      } else {
        fields.Skip();
      }
    }
  } catch (const WireFault&) {
    throw Error("the attribute " + Quote(name) + " is damaged");
  }
  if (IsList(kind)) return;
  if (IsText(kind)) {
    KeepOne(value.texts, {});
  } else {
    KeepOne(value.numbers, kind == AttrKind::kBool ? Number::Bool(false) : Number());
  }
}

}  // namespace pir::legacy
