#include "transform/runtimes/profile.h"

#include <algorithm>

#include <fmt/format.h>

#include "ir/base/strings.h"
#include "ir/spec/loader/document.h"
#include "transform/releases/meaning.h"

namespace pir::transform {
namespace {

using Words = std::vector<std::string>;

Words ReadDtypes(const yaml::Text& list) {
  Words facts;
  for (const std::string_view word : list.Items()) {
    if (!FindDataType(word)) list.Fail(fmt::format("{} is no dtype, such as float32", Quote(word)));
    facts.push_back(fmt::format("dtype={}", word));
  }
  return facts;
}

Words ReadRanks(const yaml::Text& list) {
  Words facts;
  for (const std::string_view word : list.Items()) {
    const std::optional<int> rank = ParseNumber<int>(word);
    if (!rank || *rank < 0 || *rank > kHighestRank)
      list.Fail(fmt::format("{} is no rank from 0 to {}", Quote(word), kHighestRank));
    facts.push_back(fmt::format("rank={}", *rank));
  }
  return facts;
}

// The dtypes and ranks that an entry lists, or else those of all ops.
struct AllowedTypes {
  Words dtypes;
  Words ranks;

  AllowedTypes With(const yaml::Entry& entry) const {
    const yaml::Text* const own_dtypes = entry.Find("dtypes");
    const yaml::Text* const own_ranks = entry.Find("ranks");
    return {own_dtypes != nullptr ? ReadDtypes(*own_dtypes) : dtypes,
            own_ranks != nullptr ? ReadRanks(*own_ranks) : ranks};
  }
};

AllowedTypes EveryType() {
  AllowedTypes all;
  for (int code = 0; code <= static_cast<int>(DataType::kComplex128); ++code)
    all.dtypes.push_back(fmt::format("dtype={}", Name(static_cast<DataType>(code))));
  for (int rank = 0; rank <= kHighestRank; ++rank)
    all.ranks.push_back(fmt::format("rank={}", rank));
  return all;
}

// A fact with a misspelt subject would never hold, and so would let a wrong use through.
void CheckFact(std::string_view fact, std::span<const OpSpec* const> forms,
               const yaml::Text& where) {
  const size_t equals = fact.find('=');
  if (equals == 0 || equals >= fact.size() - 1)
    where.Fail(fmt::format("{} is no fact, such as data_format=NHWC", Quote(fact)));
  const std::string_view subject = fact.substr(0, fact.find_first_of(".="));
  const std::string_view value = fact.substr(equals + 1);
  std::vector<std::string_view> known = {"dtype", "rank", "form"};
  for (const OpSpec* const spec : forms) {
    for (const ValueSpec& field : spec->operands) known.push_back(field.name);
    for (const AttributeSpec& field : spec->attributes) known.push_back(field.name);
    for (const ValueSpec& field : spec->results) known.push_back(field.name);
  }
  if (std::ranges::count(known, subject) == 0)
    where.Fail(fmt::format("the op has no field {}{}", Quote(subject), DidYouMean(subject, known)));
  if (subject == "form" && value != "in-place" &&
      std::ranges::count(AllForms(), value, &Form::name) == 0)
    where.Fail(fmt::format("{} is no known form", Quote(value)));
}

Profile::Op ReadOp(const yaml::Entry& entry, const AllowedTypes& usual, const SpecTable& specs,
                   Arena& arena) {
  entry.AllowOnly({"dtypes", "ranks", "except"});
  const std::string full(yaml::QualifiedOpName(entry.name, arena));
  std::vector<const OpSpec*> forms = FormsOf(specs, full);
  if (forms.empty()) forms = FormsOf(specs, full + '_');
  if (forms.empty()) {
    entry.name.Fail(fmt::format("{} is no op of PIR; `pirkit ops NAME` finds that of a legacy op",
                                Quote(entry.name.value)));
  }
  const AllowedTypes allowed = usual.With(entry);
  Profile::Op op{allowed.dtypes};
  op.types.insert(op.types.end(), allowed.ranks.begin(), allowed.ranks.end());
  std::ranges::sort(op.types);
  const yaml::Text* const list = entry.Find("except");
  for (const std::string_view item :
       list != nullptr ? list->Items() : std::vector<std::string_view>()) {
    Condition& condition = op.exceptions.emplace_back();
    for (const std::string_view fact : Split(item, " ")) {
      CheckFact(fact, forms, *list);
      condition.emplace_back(fact);
    }
  }
  return op;
}

Profile ReadRuntime(const yaml::Entry& entry) {
  entry.AllowOnly({"name", "title", "version", "release", "dtypes", "ranks"});
  const auto needed = [&](std::string_view key) {
    if (entry.Find(key) == nullptr) entry.name.Fail(fmt::format("the runtime has no '{}'", key));
    return *entry.Find(key);
  };
  const auto text = [&](std::string_view key, std::string_view fallback) {
    return std::string(entry.Find(key) != nullptr ? entry.Find(key)->value : fallback);
  };
  const std::string_view name = needed("name").value;
  const std::optional<Release> release = FindRelease(needed("release").value);
  if (!release || (!HasJson(*release) && *release != kLegacyMeaning))
    needed("release").Fail("the release is 2.6 for .pdmodel, or else one of Paddle 3, such as 3.0");
  return {std::string(name), text("title", name), text("version", ""), *release};
}

}  // namespace

std::vector<Condition> Profile::Obstacles(const OpUse& use) const {
  if (!use.IsVisible()) return {};
  const auto found = ops.find(use.name());
  if (found == ops.end()) return {Condition()};
  const Op& op = found->second;
  std::vector<Condition> obstacles;
  for (Fact& fact : use.TypeFacts()) {
    if (!std::ranges::binary_search(op.types, fact.text))
      obstacles.push_back({std::move(fact.text)});
  }
  if (op.exceptions.empty()) return obstacles;
  const std::vector<Fact> facts = use.Facts();
  const auto holds = [&](const std::string& text) {
    return std::ranges::binary_search(facts, text, {}, &Fact::text);
  };
  for (const Condition& condition : op.exceptions) {
    if (std::ranges::all_of(condition, holds)) obstacles.push_back(condition);
  }
  return obstacles;
}

Profile ReadProfile(std::string_view yaml, std::string_view file, const SpecTable& specs) {
  Arena arena;
  const yaml::ProfileDocument document = yaml::ReadProfileDocument(yaml, file, arena);
  Profile profile = ReadRuntime(document.runtime);
  const AllowedTypes usual = EveryType().With(document.runtime);
  for (const yaml::Entry& entry : document.ops) {
    std::string_view name = entry.name.value;
    if (name.starts_with("pd_op.")) name.remove_prefix(name.find('.') + 1);
    if (name.ends_with('_')) name.remove_suffix(1);
    profile.ops.insert_or_assign(std::string(name), ReadOp(entry, usual, specs, arena));
  }
  return profile;
}

std::span<const Profile> BuiltinProfiles() {
  static const std::vector<Profile> all = [] {
    constexpr std::string_view kTexts[] = {
#include "transform/profiles.inc"
    };
    std::vector<Profile> profiles;
    for (const std::string_view text : kTexts)
      profiles.push_back(ReadProfile(text, "a built-in profile", SpecTable::Builtin()));
    return profiles;
  }();
  return all;
}

}  // namespace pir::transform
