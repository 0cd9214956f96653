#include "ir/spec/loader/load_effects.h"

#include <algorithm>

#include <fmt/format.h>

#include "ir/base/strings.h"

namespace pir {
namespace {

using Names = std::span<const std::string_view>;

// What a user's spec means if it does not say.
constexpr std::string_view kUsualHints[] = {"output_size", "is_combined", "mkldnn_data_type",
                                            "onednn_data_type", "use_mkldnn"};
constexpr Synonyms kUsualSynonyms[] = {{"data_layout", "data_format"},
                                       {"keep_dim", "keepdim"},
                                       {"dims", "axis"},
                                       {"is_causal", "causal"},
                                       {"q_v", "qv"}};

size_t PositionAmong(Names names, std::string_view word, std::string_view noun,
                     const yaml::Text& where) {
  const auto found = std::ranges::find(names, word);
  if (found == names.end())
    where.Fail(fmt::format("there is no {} {}{}", noun, Quote(word), DidYouMean(word, names)));
  return static_cast<size_t>(found - names.begin());
}

// `mean_out` stands for `mean`, and `out_scale` for `in_scale`.
std::optional<size_t> Namesake(const OpSpec& spec, std::string_view result) {
  if (result.starts_with("out_")) return spec.FindOperand(fmt::format("in{}", result.substr(3)));
  if (!result.ends_with("_out")) return std::nullopt;
  result.remove_suffix(4);
  const std::optional<size_t> same = spec.FindOperand(result);
  return same ? same : spec.FindOperand(fmt::format("{}_in", result));
}

// Without any such pair, the first result updates the main operand.
void UpdateByNames(const OpSpec& spec, std::span<ValueSpec> operands,
                   std::span<ValueSpec> results) {
  for (ValueSpec& result : results) result.alias = Namesake(spec, result.name);
  if (!results.empty() &&
      std::ranges::none_of(results, [](auto& r) { return r.alias.has_value(); }))
    results[0].alias = spec.FindOperand("out_grad").value_or(spec.FindOperand("x").value_or(0));
  for (const ValueSpec& result : results) {
    if (result.alias) operands[*result.alias].written = true;
  }
}

std::vector<Synonyms> ReadSynonyms(const yaml::Text& list, const FieldNames& fields) {
  std::vector<std::string_view> all = fields.operands;
  all.insert(all.end(), fields.attributes.begin(), fields.attributes.end());
  all.insert(all.end(), fields.results.begin(), fields.results.end());
  std::vector<Synonyms> renamed;
  for (const std::string_view item : list.Items()) {
    const std::vector<std::string_view> names = Split(item, "=");
    if (names.size() != 2) list.Fail("cannot read " + Quote(item) + "; write 'old=new'");
    for (const std::string_view name : names) PositionAmong(all, name, "field", list);
    renamed.push_back({names[0], names[1]});
  }
  return renamed;
}

}  // namespace

Meaning::Meaning(const yaml::Entry& entry, const FieldNames& fields, bool is_users, Arena& arena)
    : has_in_place_form_(entry.Find("inplace") != nullptr) {
  if (const yaml::Text* const list = entry.Find("effects")) {
    updates_first_ = !list->value.empty();
    for (const std::string_view item : list->Items()) ReadEffect(item, *list, fields, arena);
  } else if (is_users) {
    is_unstated_ = true;
    hints_.assign(std::begin(kUsualHints), std::end(kUsualHints));
  }
  if (const yaml::Text* const list = entry.Find("traits")) {
    for (const std::string_view word : list->Items())
      traits_.insert(static_cast<Trait>(PositionAmong(kTraitNames, word, "trait", *list)));
  }
  if (const yaml::Text* const list = entry.Find("renamed")) {
    renamed_ = arena.Copy(ReadSynonyms(*list, fields));
  } else if (is_users) {
    std::vector<Synonyms> usual(std::begin(kUsualSynonyms), std::end(kUsualSynonyms));
    for (const Names names :
         {Names(fields.operands), Names(fields.attributes), Names(fields.results)}) {
      for (const std::string_view name : names) {
        if (name.ends_with('_')) usual.push_back({name, name.substr(0, name.size() - 1)});
      }
    }
    renamed_ = arena.Copy(usual);
  }
}

void Meaning::ReadEffect(std::string_view item, const yaml::Text& where, const FieldNames& fields,
                         Arena& arena) {
  const std::vector<std::string_view> words = Split(item, " ");
  if (words.empty()) return;
  const std::string_view verb = words[0];
  const Names names = Names(words).subspan(1);
  const bool links = verb == "updates" || verb == "aliases";
  if (!links && verb != "writes") {
    std::vector<std::string_view> verbs(std::begin(kEffectNames), std::end(kEffectNames));
    verbs.insert(verbs.end(), {"writes", "updates", "aliases"});
    const auto effect = static_cast<Effect>(PositionAmong(verbs, verb, "effect", where));
    const size_t wanted = effect == Effect::kConstant ? 1
                          : effect == Effect::kHint   ? names.size()
                                                      : 0;
    if (names.size() != wanted)
      where.Fail(
          fmt::format("the effect {} takes {} attribute", Quote(verb), wanted == 0 ? "no" : "one"));
    for (const std::string_view name : names)
      PositionAmong(fields.attributes, name, "attribute", where);
    if (effect == Effect::kHint && !names.empty())
      return void(hints_.insert(hints_.end(), names.begin(), names.end()));
    if (effect == Effect::kConstant) constant_ = names[0];
    return effects_.insert(effect);
  }
  if (names.empty()) where.Fail("the effect " + Quote(verb) + " names no operand");
  updates_first_ = updates_first_ && verb == "aliases";
  for (const std::string_view name : names) {
    const size_t sign = links ? name.find('=') : std::string_view::npos;
    const std::string_view operand = name.substr(sign + 1);
    PositionAmong(fields.operands, operand, "operand", where);
    if (!links) {
      written_.push_back(operand);
      continue;
    }
    const std::string_view result = sign != std::string_view::npos
                                        ? name.substr(0, sign)
                                        : arena.Copy(fmt::format("{}_out", name));
    PositionAmong(fields.results, result, "result", where);
    links_.push_back({result, operand, verb == "updates"});
  }
}

void Meaning::AddTo(OpSpec& spec, Arena& arena) const {
  spec.effects = effects_;
  spec.traits = traits_;
  spec.constant = constant_;
  spec.renamed = renamed_;
  const bool is_in_place = spec.name.ends_with('_');
  std::vector<ValueSpec> operands(spec.operands.begin(), spec.operands.end());
  std::vector<ValueSpec> results(spec.results.begin(), spec.results.end());
  if (is_in_place && updates_first_ && !operands.empty()) {
    operands[0].written = true;
    if (!results.empty()) results[0].alias = 0;
    if (is_unstated_) UpdateByNames(spec, operands, results);
  }
  for (ValueSpec& operand : operands)
    operand.written |= std::ranges::count(written_, operand.name) != 0;
  for (const Link& link : links_) {
    const std::optional<size_t> operand = spec.FindOperand(link.operand);
    const std::optional<size_t> result = spec.FindResult(link.result);
    if (!operand || !result || (link.is_update && has_in_place_form_ && !is_in_place)) continue;
    operands[*operand].written |= link.is_update;
    results[*result].alias = static_cast<uint8_t>(*operand);
  }
  // Most ops have none of this, and any number of gradients may share one large list.
  if (!std::ranges::equal(operands, spec.operands)) spec.operands = arena.Copy(operands);
  if (!std::ranges::equal(results, spec.results)) spec.results = arena.Copy(results);
  const auto is_hint = [&](const AttributeSpec& attribute) {
    return std::ranges::count(hints_, attribute.name) != 0;
  };
  if (std::ranges::none_of(spec.attributes, is_hint)) return;
  std::vector<AttributeSpec> attributes(spec.attributes.begin(), spec.attributes.end());
  for (AttributeSpec& attribute : attributes) attribute.is_hint |= is_hint(attribute);
  spec.attributes = arena.Copy(attributes);
}

}  // namespace pir
