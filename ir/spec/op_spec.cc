#include "ir/spec/op_spec.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "ir/base/strings.h"
#include "ir/spec/packed_table.h"
#include "ir/spec/spec_members.h"

namespace pir {
namespace {

constexpr std::string_view kValueKinds[] = {"tensor", "list", "array", "ints", "scalar", "any"};
constexpr std::string_view kAttrTypes[] = {"bool",  "i32",    "i64",    "f32",      "f64",
                                           "str",   "number", "bool[]", "i32[]",    "i64[]",
                                           "f32[]", "f64[]",  "str[]",  "number[]", "intarray",
                                           "dtype", "place",  "layout", "any"};

constexpr std::string_view kQuirks[] = {"halves-away",
                                        "floats-only",
                                        "int32-result",
                                        "loses-nan",
                                        "drops-first-nan",
                                        "coarse-equality",
                                        "zero-at-threshold",
                                        "truncates-half",
                                        "truncates-bfloat",
                                        "nearest-halves-away",
                                        "other-at-zero",
                                        "other-at-nan",
                                        "other-steps",
                                        "partial-weight",
                                        "small-epsilon",
                                        "no-negative-index",
                                        "old-slice-bounds",
                                        "old-store-bounds",
                                        "ordered-range",
                                        "unordered-axes",
                                        "reads-ellipsis",
                                        "status-of-rank-one",
                                        "unfilled-index",
                                        "refuses-empty",
                                        "patched-on-load",
                                        "quantises-instead",
                                        "onednn",
                                        "onednn-rejects-slope",
                                        "onednn-needs-both",
                                        "onednn-channels-first",
                                        "onednn-other-sampling",
                                        "onednn-other-windows",
                                        "onednn-overruns",
                                        "onednn-keeps-dtype",
                                        "onednn-fuses-doubles",
                                        "onednn-refuses-empty",
                                        "onednn-keeps-axis",
                                        "onednn-fuses-shape",
                                        "onednn-ignores-threshold",
                                        "onednn-misreads-open-size",
                                        "onednn-rejects-scale",
                                        "onednn-one-axis",
                                        "onednn-halves-to-even"};
static_assert(std::size(kQuirks) == static_cast<size_t>(Quirk::kOneDnnHalvesToEven) + 1);

template <typename Fact>
bool Holds(std::span<const During<Fact>> facts, Fact fact, Release release) {
  return std::ranges::any_of(facts, [&](const During<Fact>& each) {
    return each.fact == fact && each.releases.contains(release);
  });
}

std::optional<size_t> Position(std::span<const ValueSpec> values, std::string_view name) {
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i].name == name) return i;
  }
  return std::nullopt;
}

const ValueSpec* FieldAt(std::span<const ValueSpec> fields, size_t index) {
  if (index < fields.size()) return &fields[index];
  return !fields.empty() && fields.back().variadic ? &fields.back() : nullptr;
}

template <typename T>
T Need(const std::optional<T>& value, AttrType type, std::string_view literal) {
  if (!value)
    throw Error(fmt::format("{} is not a literal of type {}", Quote(literal), Name(type)));
  return *value;
}

std::optional<std::vector<std::string_view>> Items(std::string_view literal) {
  if (!literal.starts_with('[') || !literal.ends_with(']')) return std::nullopt;
  return Split(literal.substr(1, literal.size() - 2), " ");
}

std::optional<bool> ParseBool(std::string_view literal) {
  if (literal != "true" && literal != "false") return std::nullopt;
  return literal == "true";
}

// The type that a literal shows by its own form.
AttrType EvidentType(std::string_view literal) {
  if (ParseBool(literal)) return AttrType::kBool;
  return ParseNumber<int64_t>(literal) ? AttrType::kI64 : AttrType::kF32;
}

}  // namespace

std::string_view Name(ValueKind kind) { return kValueKinds[static_cast<size_t>(kind)]; }
std::string_view Name(AttrType type) { return kAttrTypes[static_cast<size_t>(type)]; }

std::span<const std::string_view> QuirkNames() { return kQuirks; }

bool OpSpec::Has(Quirk quirk, Release release) const { return Holds(quirks, quirk, release); }
bool OpSpec::Lacks(DataType dtype, Release release) const { return Holds(lacks, dtype, release); }

std::string_view OpSpec::short_name() const {
  constexpr std::string_view kDialect = "pd_op.";
  const std::string_view own = name.substr(name.starts_with(kDialect) ? kDialect.size() : 0);
  return own.substr(0, own.size() - (own.ends_with('_') ? 1 : 0));
}

bool OpSpec::Writes(size_t operand) const {
  const ValueSpec* const field = FieldAt(operands, operand);
  return field != nullptr && field->written;
}

bool OpSpec::Aliases(size_t result, size_t operand) const {
  const ValueSpec* const field = FieldAt(results, result);
  return field != nullptr && field->alias && &operands[*field->alias] == FieldAt(operands, operand);
}

std::optional<size_t> OpSpec::UpdatedBy(size_t result) const {
  const ValueSpec* const field = FieldAt(results, result);
  if (field == nullptr || !field->alias || !Writes(*field->alias)) return std::nullopt;
  return *field->alias;
}

std::optional<size_t> OpSpec::FindOperand(std::string_view wanted) const {
  return Position(operands, wanted);
}
std::optional<size_t> OpSpec::FindResult(std::string_view wanted) const {
  return Position(results, wanted);
}

const AttributeSpec* OpSpec::FindAttribute(std::string_view wanted) const {
  for (const AttributeSpec& attribute : attributes) {
    if (attribute.name == wanted) return &attribute;
  }
  return nullptr;
}

Attribute ParseLiteral(Context& context, AttrType type, std::string_view literal) {
  const auto need = [&](const auto& value) { return Need(value, type, literal); };
  if (IsArray(type)) {
    std::vector<Attribute> elements;
    for (const std::string_view item : need(Items(literal))) {
      elements.push_back(ParseLiteral(context, ElementOf(type), item));
    }
    return Attribute::Array(context, elements);
  }
  switch (type) {
    case AttrType::kBool: return Attribute::Bool(context, need(ParseBool(literal)));
    case AttrType::kI32: return Attribute::Int32(context, need(ParseNumber<int32_t>(literal)));
    case AttrType::kI64: return Attribute::Int64(context, need(ParseNumber<int64_t>(literal)));
    case AttrType::kF32: return Attribute::Float32(context, need(ParseNumber<float>(literal)));
    case AttrType::kF64: return Attribute::Float64(context, need(ParseNumber<double>(literal)));
    case AttrType::kStr: return Attribute::String(context, literal == "\"\"" ? "" : literal);
    case AttrType::kDataType: return Attribute::Of(context, need(FindDataType(literal)));
    case AttrType::kPlace: return Attribute::Of(context, Place{need(FindDevice(literal))});
    case AttrType::kLayout: return Attribute::Of(context, need(FindLayout(literal)));
    case AttrType::kIntArray: {
      std::vector<int64_t> values;
      for (const std::string_view item : need(Items(literal)))
        values.push_back(need(ParseNumber<int64_t>(item)));
      return Attribute::IntArray(context, values);
    }
    default: return ParseLiteral(context, EvidentType(literal), literal);
  }
}

bool HasType(Attribute attribute, AttrType type) {
  if (IsArray(type)) {
    if (!attribute.is(AttrKind::kArray)) return false;
    const auto elements = attribute.as_array();
    return std::all_of(elements.begin(), elements.end(),
                       [&](Attribute element) { return HasType(element, ElementOf(type)); });
  }
  switch (type) {
    case AttrType::kBool: return attribute.is(AttrKind::kBool);
    case AttrType::kI32: return attribute.is(AttrKind::kInt32);
    case AttrType::kI64: return attribute.is(AttrKind::kInt64);
    case AttrType::kF32: return attribute.is(AttrKind::kFloat32);
    case AttrType::kF64: return attribute.is(AttrKind::kFloat64);
    case AttrType::kStr: return attribute.is(AttrKind::kString);
    case AttrType::kScalar: return attribute && attribute.kind() <= AttrKind::kComplex128;
    case AttrType::kIntArray: return attribute.is(AttrKind::kIntArray);
    case AttrType::kDataType: return attribute.is(AttrKind::kDataType);
    case AttrType::kPlace: return attribute.is(AttrKind::kPlace);
    case AttrType::kLayout: return attribute.is(AttrKind::kLayout);
    default: return static_cast<bool>(attribute);
  }
}

const OpSpec* SpecTable::Find(std::string_view name, Release release) const {
  const std::span<const OpSpec> forms =
      packed_ != nullptr
          ? packed_->Find(name)
          : std::span(std::ranges::equal_range(specs_, specs_ + size_, name, {}, &OpSpec::name));
  if (forms.empty() && base_ != nullptr) return base_->Find(name, release);
  for (const OpSpec& form : forms) {
    if (form.releases.contains(release)) return &form;
  }
  return nullptr;
}

std::vector<std::string_view> SpecTable::Names() const {
  if (packed_ != nullptr) return packed_->Names();
  std::vector<std::string_view> names =
      base_ != nullptr ? base_->Names() : std::vector<std::string_view>();
  for (const OpSpec& spec : std::span(specs_, size_)) names.push_back(spec.name);
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

std::vector<const OpSpec*> FormsOf(const SpecTable& specs, std::string_view name) {
  std::vector<const OpSpec*> forms;
  for (const ReleaseInfo& info : AllReleases()) {
    const OpSpec* const spec = specs.Find(name, info.release);
    if (spec != nullptr && (forms.empty() || forms.back() != spec)) forms.push_back(spec);
  }
  return forms;
}

}  // namespace pir
