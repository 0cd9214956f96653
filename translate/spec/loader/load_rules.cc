#include "translate/spec/loader/load_rules.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "ir/base/strings.h"

namespace pir {
namespace {

using yaml::Entry;
using yaml::Text;
using Forms = std::vector<const OpSpec*>;

template <typename Enum>
Enum Choose(std::string_view word, std::span<const std::string_view> names, std::string_view what,
            const Text& where) {
  const auto found = std::find(names.begin(), names.end(), word);
  if (found == names.end())
    where.Fail(fmt::format("unknown {} {}{}", what, Quote(word), DidYouMean(word, names)));
  return static_cast<Enum>(found - names.begin());
}

bool ParseFlag(const Text& text) {
  static constexpr std::string_view kFlags[] = {"false", "true"};
  return Choose<bool>(text.value, kFlags, "truth value", text);
}

// What a list of bindings may name.
enum class Fields : uint8_t { kValues, kAttributes, kOperands, kAll, kLegacy };
// Whether its items have values.
enum class Items : uint8_t { kPairs, kNames, kEither };

std::vector<std::string_view> NamesOf(const Forms& forms, Fields fields) {
  std::vector<std::string_view> names;
  for (const OpSpec* const form : forms) {
    // Any operand may stem from an attribute, since that may hold the name of a variable.
    for (const ValueSpec& operand : form->operands) names.push_back(operand.name);
    if (fields == Fields::kAttributes || fields == Fields::kAll) {
      for (const AttributeSpec& attribute : form->attributes) names.push_back(attribute.name);
    }
    if (fields == Fields::kValues || fields == Fields::kAll) {
      for (const ValueSpec& result : form->results) names.push_back(result.name);
    }
  }
  return names;
}

void CheckLiterals(const Forms& forms, const Text* list, Bindings bindings) {
  for (const Binding& binding : list != nullptr ? bindings : Bindings()) {
    for (const OpSpec* const form : forms) {
      if (const AttributeSpec* const attribute = form->FindAttribute(binding.field)) {
        yaml::CheckLiteral(attribute->type, binding.value, *list);
      } else if (binding.value == kAbsent) {
        continue;
      } else if (const auto operand = form->FindOperand(binding.field)) {
        const bool is_ints = form->operands[*operand].kind == ValueKind::kInts;
        yaml::CheckLiteral(is_ints ? AttrType::kIntArray : AttrType::kScalar, binding.value, *list);
      }
    }
  }
}

void CheckField(const Forms& forms, Fields fields, std::string_view field, const Text& where) {
  const std::vector<std::string_view> names = NamesOf(forms, fields);
  if (fields == Fields::kLegacy || std::ranges::count(names, field) != 0) return;
  where.Fail(fmt::format("{} has no {} to bind here{}", forms[0]->name, Quote(field),
                         DidYouMean(field, names)));
}

// The values in the lists that serve writing. Inherited ones were checked with their own rule.
void CheckWriting(const Entry& entry, const Forms& forms, const Rule& rule) {
  CheckLiterals(forms, entry.Find("needs"), rule.needs);
  const auto each = [&](std::string_view key, Bindings bindings, const auto& check) {
    const Text* const list = entry.Find(key);
    for (const Binding& binding : list != nullptr ? bindings : Bindings()) check(binding, *list);
  };
  each("adds", rule.adds, [&](const Binding& added, const Text& list) {
    if (const auto derivation = Derivation::Parse(added.value))
      return CheckField(forms, Fields::kAll, derivation->field, list);
    if (added.value.ends_with(')')) list.Fail("unknown function in " + Quote(added.value));
    yaml::CheckLiteral(TypeOfAdded(added.value), added.value, list);
  });
  each("outputs", rule.outputs, [&](const Binding& output, const Text& list) {
    if (!output.value.empty()) CheckField(forms, Fields::kOperands, output.value, list);
  });
  each("casts", rule.casts, [&](const Binding& cast, const Text& list) {
    yaml::CheckLiteral(AttrType::kDataType, cast.value, list);
  });
}

class Loader {
 public:
  Loader(std::span<const Entry> entries, const SpecTable& specs, const RuleTable* base,
         Arena& arena)
      : entries_(entries), specs_(specs), base_(base), arena_(arena) {}

  Rule Load(const Entry& entry) {
    entry.AllowOnly({"op",      "releases", "when",      "forward", "slots",       "attributes",
                     "tensors", "defaults", "constants", "kinds",   "plain_slots", "inplace",
                     "handler", "export",   "adds",      "outputs", "needs",       "omits",
                     "lists",   "casts",    "clamps",    "extras",  "blanks"});
    const Text& op = entry.Find("op") != nullptr ? *entry.Find("op") : entry.name;
    Rule rule = Inherited(entry);
    rule.type = entry.name.value;
    rule.family = entry.family;
    rule.op = yaml::QualifiedOpName(op, arena_);
    rule.releases = yaml::ReleasesOf(entry);
    const Forms forms = FormsOf(specs_, rule.op);
    if (forms.empty())
      op.Fail(
          fmt::format("there is no op {}{}", Quote(rule.op), DidYouMean(rule.op, specs_.Names())));

    Bind(entry.Find("slots"), forms, Fields::kValues, rule.slots);
    Bind(entry.Find("attributes"), forms, Fields::kAttributes, rule.attributes);
    Bind(entry.Find("tensors"), forms, Fields::kOperands, rule.tensors);
    Bind(entry.Find("defaults"), forms, Fields::kAttributes, rule.defaults);
    Bind(entry.Find("constants"), forms, Fields::kAttributes, rule.constants);
    Bind(entry.Find("kinds"), forms, Fields::kAttributes, rule.kinds);
    Bind(entry.Find("adds"), forms, Fields::kLegacy, rule.adds);
    Bind(entry.Find("outputs"), forms, Fields::kLegacy, rule.outputs, Items::kEither);
    Bind(entry.Find("needs"), forms, Fields::kAll, rule.needs);
    Bind(entry.Find("omits"), forms, Fields::kAll, rule.omits, Items::kNames);
    Bind(entry.Find("lists"), forms, Fields::kLegacy, rule.lists, Items::kNames);
    Bind(entry.Find("casts"), forms, Fields::kOperands, rule.casts);
    Bind(entry.Find("clamps"), forms, Fields::kAttributes, rule.clamps, Items::kNames);
    Bind(entry.Find("extras"), forms, Fields::kAll, rule.extras, Items::kNames);
    Bind(entry.Find("blanks"), forms, Fields::kLegacy, rule.blanks, Items::kNames);
    CheckWriting(entry, forms, rule);
    CheckLiterals(forms, entry.Find("defaults"), rule.defaults);
    CheckLiterals(forms, entry.Find("constants"), rule.constants);
    if (const Text* const kinds = entry.Find("kinds")) {
      for (const Binding& kind : rule.kinds)
        Choose<legacy::AttrKind>(kind.value, LegacyKindNames(), "kind", *kinds);
    }

    if (const Text* const when = entry.Find("when")) rule.when = Conditions(*when);
    if (const Text* const flag = entry.Find("plain_slots")) rule.plain_slots = ParseFlag(*flag);
    if (const Text* const flag = entry.Find("inplace")) rule.inplace = ParseFlag(*flag);
    if (const Text* const name = entry.Find("handler"))
      rule.handler = Choose<Handler>(name->value, HandlerNames(), "handler", *name);
    if (const Text* const mark = entry.Find("export")) {
      static constexpr std::string_view kMarks[] = {"false", "true", "only"};
      rule.direction = Choose<Direction>(mark->value, kMarks, "value", *mark);
    }
    return rule;
  }

 private:
  // The last, most general rule of a type. It is loaded once, however many entries name it.
  const Rule& Forward(const Text& name) {
    if (const auto known = forwards_.find(name.value); known != forwards_.end())
      return known->second;
    const auto own = std::find_if(entries_.rbegin(), entries_.rend(),
                                  [&](const Entry& e) { return e.name.value == name.value; });
    if (own != entries_.rend()) {
      if (own->Find("forward") != nullptr) name.Fail(Quote(name.value) + " is a gradient itself");
      return forwards_[name.value] = Load(*own);
    }
    if (base_ == nullptr || base_->Find(name.value).empty())
      name.Fail("there is no rule for " + Quote(name.value));
    return forwards_[name.value] = base_->Find(name.value).back();
  }

  // A gradient starts with the names of its forward op's rule.
  Rule Inherited(const Entry& entry) {
    const Text* const name = entry.Find("forward");
    if (name == nullptr) return {};
    const Rule& forward = Forward(*name);
    return {.slots = forward.slots,
            .attributes = forward.attributes,
            .tensors = forward.tensors,
            .kinds = forward.kinds,
            .adds = forward.adds,
            .needs = forward.needs,
            .lists = forward.lists,
            .casts = forward.casts,
            .clamps = forward.clamps,
            .plain_slots = forward.plain_slots};
  }

  // Puts the items of `list` ahead of the inherited `bindings`, which they replace.
  void Bind(const Text* list, const Forms& forms, Fields fields, Bindings& bindings,
            Items items = Items::kPairs) const {
    if (list == nullptr) return;
    std::vector<Binding> all;
    for (const std::string_view item : list->Items()) {
      const size_t equals = item.find('=');
      const bool is_pair = equals != std::string_view::npos;
      if (items == (is_pair ? Items::kNames : Items::kPairs) || item.ends_with('=')) {
        list->Fail(fmt::format("cannot read {}; write '{}', and separate items with commas",
                               Quote(item), items == Items::kNames ? "name" : "name=value"));
      }
      const Binding binding{Trim(item.substr(0, equals)),
                            is_pair ? Trim(item.substr(equals + 1)) : ""};
      CheckField(forms, fields, binding.field, *list);
      if (Lookup(all, binding.field)) list->Fail(Quote(binding.field) + " appears twice");
      all.push_back(binding);
    }
    const size_t own = all.size();
    for (const Binding& inherited : bindings) {
      if (!Lookup(Bindings(all).first(own), inherited.field)) all.push_back(inherited);
    }
    bindings = arena_.Copy(all);
  }

  std::span<const Condition> Conditions(const Text& list) const {
    std::vector<Condition> conditions;
    for (const std::string_view item : list.Items()) {
      const std::vector<std::string_view> words = Split(item, " ");
      if (words.size() != 2)
        list.Fail("cannot read " + Quote(item) + "; write a condition and a name, as in 'input X'");
      conditions.push_back(
          {Choose<Condition::Kind>(words[0], ConditionNames(), "condition", list), words[1]});
    }
    return arena_.Copy(conditions);
  }

  std::span<const Entry> entries_;
  const SpecTable& specs_;
  const RuleTable* base_;
  Arena& arena_;
  std::map<std::string_view, Rule> forwards_;
};

// A rule that shares its PIR op is for export only if it says so. Among the built-in rules, which
// have no base, one of them must.
void SettleExports(std::span<const Entry> entries, const RuleTable* base,
                   std::vector<Rule>& rules) {
  std::map<std::string_view, std::vector<size_t>> by_op;
  for (size_t i = 0; i < rules.size(); ++i) by_op[rules[i].op].push_back(i);
  const std::vector<const Rule*> earlier =
      base != nullptr ? base->All() : std::vector<const Rule*>();
  for (const auto& group : by_op) {
    const bool is_shared =
        group.second.size() > 1 ||
        std::any_of(earlier.begin(), earlier.end(), [&](const Rule* rule) {
          return rule->op == group.first && rule->type != rules[group.second[0]].type;
        });
    if (!is_shared) continue;
    size_t exported = 0;
    for (const size_t i : group.second) {
      if (entries[i].Find("export") == nullptr) rules[i].direction = Direction::kForward;
      if (rules[i].direction != Direction::kForward) ++exported;
    }
    if (exported > 1 || (exported == 0 && base == nullptr)) {
      entries[group.second.back()].name.Fail(
          fmt::format("{} rules give {}, so exactly one must have 'export: true'",
                      group.second.size(), group.first));
    }
  }
}

}  // namespace

std::vector<Rule> LoadRules(std::span<const Entry> entries, const SpecTable& specs,
                            const RuleTable* base, Arena& arena) {
  Loader loader(entries, specs, base, arena);
  std::vector<Rule> rules;
  for (const Entry& entry : entries) rules.push_back(loader.Load(entry));
  SettleExports(entries, base, rules);
  std::stable_sort(rules.begin(), rules.end(),
                   [](const Rule& a, const Rule& b) { return a.type < b.type; });
  return rules;
}

}  // namespace pir
