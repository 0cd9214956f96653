#include "ir/spec/loader/load_specs.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include "ir/base/strings.h"
#include "ir/spec/loader/load_effects.h"

namespace pir {
namespace {

using yaml::Entry;
using yaml::Text;

// One item of a list: `[kind] name[?|*][=default] [(a|b)] [@releases]`.
struct Field {
  std::string_view kind;
  std::string_view name;
  bool optional = false;
  bool variadic = false;
  std::optional<std::string_view> fallback;
  std::string_view choices;
  ReleaseSet releases;
};

// Cuts what follows the last `mark` off `text`.
std::optional<std::string_view> CutSuffix(std::string_view& text, std::string_view mark) {
  const size_t at = text.rfind(mark);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view suffix = Trim(text.substr(at + mark.size()));
  text = Trim(text.substr(0, at));
  return suffix;
}

Field ParseField(std::string_view item, const Text& where) {
  Field field;
  std::string_view text = item;
  if (const auto range = CutSuffix(text, " @")) field.releases = yaml::ParseReleases(*range, where);
  if (text.ends_with(')')) {
    const std::string_view choices = CutSuffix(text, " (").value_or(")");
    field.choices = choices.substr(0, choices.size() - 1);
  }
  field.fallback = CutSuffix(text, "=");
  field.optional = text.ends_with('?');
  field.variadic = text.ends_with('*');
  if (field.optional || field.variadic) text.remove_suffix(1);
  const std::vector<std::string_view> words = Split(text, " ");
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (words.empty() || words.size() > 2 ||
      !std::all_of(words.back().begin(), words.back().end(), is_letter)) {
    where.Fail("cannot read " + Quote(item) +
               "; write 'kind name', and separate items with commas");
  }
  field.name = words.back();
  if (words.size() == 2) field.kind = words[0];
  return field;
}

std::vector<Field> FieldsIn(const Text& list, Release release) {
  std::vector<Field> fields;
  for (const std::string_view item : list.Items()) {
    const Field field = ParseField(item, list);
    if (!field.releases.contains(release)) continue;
    if (std::any_of(fields.begin(), fields.end(),
                    [&](const Field& f) { return f.name == field.name; })) {
      list.Fail(
          fmt::format("{} appears twice in release {}", Quote(field.name), Describe(release).name));
    }
    if (!fields.empty() && fields.back().variadic) list.Fail("only the last item may have a '*'");
    fields.push_back(field);
  }
  return fields;
}

template <typename Enum>
Enum KindOf(const Field& field, const Text& where) {
  std::vector<std::string_view> names;
  for (int i = 0; i <= static_cast<int>(Enum::kAny); ++i) {
    if (names.emplace_back(Name(static_cast<Enum>(i))) == field.kind) return static_cast<Enum>(i);
  }
  if (field.kind.empty()) where.Fail("the attribute " + Quote(field.name) + " has no type");
  where.Fail(fmt::format("{} has the unknown kind {}{}", Quote(field.name), Quote(field.kind),
                         DidYouMean(field.kind, names)));
}

std::vector<ValueSpec> ValuesIn(const Text& list, Release release) {
  std::vector<ValueSpec> values;
  for (const Field& field : FieldsIn(list, release)) {
    const ValueKind kind = field.kind.empty() ? ValueKind::kTensor : KindOf<ValueKind>(field, list);
    const ValueSpec& value = values.emplace_back(
        ValueSpec{field.name, kind, field.optional, field.variadic, field.fallback});
    if (!field.choices.empty() || (field.fallback && !value.is_mutable_attribute())) {
      list.Fail(Quote(field.name) + " is no attribute, so it takes no default and no choices");
    }
    if (field.fallback) {
      yaml::CheckLiteral(kind == ValueKind::kInts ? AttrType::kIntArray : AttrType::kScalar,
                         *field.fallback, list);
    }
  }
  return values;
}

std::vector<AttributeSpec> AttributesIn(const Text& list, Release release) {
  std::vector<AttributeSpec> attributes;
  for (const Field& field : FieldsIn(list, release)) {
    const auto type = KindOf<AttrType>(field, list);
    if (field.variadic) list.Fail("the attribute " + Quote(field.name) + " cannot have a '*'");
    if (!field.choices.empty() && type != AttrType::kStr)
      list.Fail(Quote(field.name) + " is no string, so it takes no choices");
    if (field.fallback) yaml::CheckLiteral(type, *field.fallback, list);
    attributes.push_back({field.name, type, field.optional, field.fallback, field.choices});
  }
  return attributes;
}

// Items are `word... [@releases]`.
template <typename Fact>
std::vector<During<Fact>> FactsIn(const Text& list, Fact (*parse)(std::string_view, const Text&)) {
  std::vector<During<Fact>> facts;
  for (std::string_view item : list.Items()) {
    const auto range = CutSuffix(item, " @");
    const ReleaseSet releases = range ? yaml::ParseReleases(*range, list) : ReleaseSet();
    for (const std::string_view word : Split(item, " "))
      facts.push_back({parse(word, list), releases});
  }
  return facts;
}

Quirk ParseQuirk(std::string_view word, const Text& where) {
  const auto names = QuirkNames();
  const auto found = std::ranges::find(names, word);
  if (found == names.end())
    where.Fail("there is no quirk " + Quote(word) + DidYouMean(word, names));
  return static_cast<Quirk>(found - names.begin());
}

DataType ParseDtype(std::string_view word, const Text& where) {
  const std::optional<DataType> dtype = FindDataType(word);
  if (!dtype) where.Fail("there is no dtype " + Quote(word));
  return *dtype;
}

template <typename T>
bool Equal(std::span<const T> a, std::span<const T> b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end());
}

FieldNames NamesIn(std::span<const OpSpec> forms) {
  FieldNames names;
  for (const OpSpec& form : forms) {
    for (const ValueSpec& operand : form.operands) names.operands.push_back(operand.name);
    for (const AttributeSpec& attribute : form.attributes)
      names.attributes.push_back(attribute.name);
    for (const ValueSpec& result : form.results) names.results.push_back(result.name);
  }
  return names;
}

class Loader {
 public:
  Loader(std::span<const Entry> entries, const SpecTable* base, Arena& arena)
      : base_(base), arena_(arena) {
    for (const Entry& entry : entries) {
      entry.AllowOnly({"operands", "attributes", "results", "regions", "forward", "inplace",
                       "releases", "shape", "effects", "traits", "renamed", "quirks", "lacks"});
      Claim(yaml::QualifiedOpName(entry.name, arena), entry);
    }
  }

  void Add(const Entry& entry, std::vector<OpSpec>& specs) {
    const std::string_view name = yaml::QualifiedOpName(entry.name, arena_);
    const ReleaseSet releases = yaml::ReleasesOf(entry);
    const std::vector<OpSpec> forms = ResolveAll(entry, releases);
    const FieldNames fields = NamesIn(forms);
    const Meaning meaning(entry, fields, /*is_users=*/base_ != nullptr, arena_);
    AddForms(forms, name, releases, meaning, specs);
    const Text* const inplace = entry.Find("inplace");
    if (inplace == nullptr || inplace->value == "false") return;
    const ReleaseSet range =
        inplace->value == "true" ? ReleaseSet() : yaml::ParseReleases(inplace->value, *inplace);
    const std::string_view inplace_name = arena_.Copy(fmt::format("{}_", name));
    Claim(inplace_name, entry);
    AddForms(forms, inplace_name, {releases.bits & range.bits}, meaning, specs);
  }

 private:
  struct Gradient {
    std::span<const AttributeSpec> attributes;
    std::span<const ValueSpec> results;
  };

  void Claim(std::string_view name, const Entry& entry) {
    if (!entries_.emplace(name, &entry).second) entry.name.Fail(Quote(name) + " is defined twice");
  }

  // By release. One that lacks the op has an empty spec.
  std::vector<OpSpec> ResolveAll(const Entry& entry, ReleaseSet releases) {
    std::vector<OpSpec> forms;
    for (const ReleaseInfo& info : AllReleases())
      forms.push_back(releases.contains(info.release) ? Resolve(entry, info.release) : OpSpec());
    if (const Text* const shape = entry.Find("shape")) {
      const TypeRule rule = LoadTypeRule(*shape, NamesIn(forms), arena_);
      for (OpSpec& form : forms) form.type_rule = rule;
    }
    return forms;
  }

  // Neighbouring releases that agree share one spec.
  void AddForms(const std::vector<OpSpec>& forms, std::string_view name, ReleaseSet releases,
                const Meaning& meaning, std::vector<OpSpec>& specs) {
    bool is_present = false;
    for (const ReleaseInfo& info : AllReleases()) {
      const bool follows = std::exchange(is_present, releases.contains(info.release));
      if (!is_present) continue;
      OpSpec spec = forms[static_cast<size_t>(info.release)];
      spec.name = name;
      meaning.AddTo(spec, arena_);
      if (!follows || !Equal(specs.back().operands, spec.operands) ||
          !Equal(specs.back().attributes, spec.attributes) ||
          !Equal(specs.back().results, spec.results)) {
        specs.push_back(spec);
      }
      specs.back().releases.bits |= uint32_t{1} << static_cast<int>(info.release);
    }
  }

  OpSpec Resolve(const Entry& entry, Release release) {
    static constexpr ValueSpec kOut[] = {{"out"}};
    OpSpec spec{.family = entry.family, .releases = {0}, .results = kOut};
    if (const Text* const forward = entry.Find("forward")) {
      const Gradient gradient = GradientOf(*forward, release);
      spec.attributes = gradient.attributes;
      spec.results = gradient.results;
    }
    if (const Text* const list = entry.Find("operands"))
      spec.operands = arena_.Copy(ValuesIn(*list, release));
    if (const Text* const list = entry.Find("results"))
      spec.results = arena_.Copy(ValuesIn(*list, release));
    if (const Text* const list = entry.Find("attributes"))
      spec.attributes = arena_.Copy(AttributesIn(*list, release));
    if (const Text* const list = entry.Find("quirks"))
      spec.quirks = arena_.Copy(FactsIn(*list, ParseQuirk));
    if (const Text* const list = entry.Find("lacks"))
      spec.lacks = arena_.Copy(FactsIn(*list, ParseDtype));
    if (const Text* const regions = entry.Find("regions")) {
      const std::optional<uint8_t> count = ParseNumber<uint8_t>(regions->value);
      if (!count) regions->Fail("'regions' must be a small number");
      spec.regions = *count;
    }
    return spec;
  }

  OpSpec Forward(const Text& forward, Release release) {
    const std::string_view name = yaml::QualifiedOpName(forward, arena_);
    if (const auto own = entries_.find(name); own != entries_.end()) {
      if (own->second->Find("forward") != nullptr)
        forward.Fail(Quote(forward.value) + " is a gradient itself");
      return Resolve(*own->second, release);
    }
    const std::vector<const OpSpec*> forms =
        base_ != nullptr ? FormsOf(*base_, name) : std::vector<const OpSpec*>();
    if (forms.empty()) forward.Fail("there is no op " + Quote(forward.value));
    const OpSpec* const exact = base_->Find(name, release);
    return exact != nullptr ? *exact : *forms.front();
  }

  // Derived once, since any number of entries may name one large op.
  Gradient GradientOf(const Text& name, Release release) {
    const std::pair key(name.value, release);
    if (const auto known = gradients_.find(key); known != gradients_.end()) return known->second;
    const OpSpec forward = Forward(name, release);
    std::vector<ValueSpec> results;
    for (const ValueSpec& operand : forward.operands) {
      if (operand.is_mutable_attribute()) continue;
      results.push_back({arena_.Copy(fmt::format("{}_grad", operand.name)), operand.kind});
    }
    return gradients_[key] = {forward.attributes, arena_.Copy(results)};
  }

  const SpecTable* base_;
  Arena& arena_;
  absl::flat_hash_map<std::string_view, const Entry*> entries_;
  absl::flat_hash_map<std::pair<std::string_view, Release>, Gradient> gradients_;
};

}  // namespace

std::vector<OpSpec> LoadSpecs(std::span<const Entry> entries, const SpecTable* base, Arena& arena) {
  Loader loader(entries, base, arena);
  std::vector<OpSpec> specs;
  for (const Entry& entry : entries) loader.Add(entry, specs);
  std::stable_sort(specs.begin(), specs.end(),
                   [](const OpSpec& a, const OpSpec& b) { return a.name < b.name; });
  return specs;
}

}  // namespace pir
