#include "translate/spec/rule.h"

#include <algorithm>
#include <cctype>

#include "ir/base/strings.h"
#include "ir/spec/packed_table.h"
#include "translate/spec/rule_members.h"

namespace pir {
namespace {

constexpr std::string_view kConditions[] = {"input", "attribute", "array", "defined"};
constexpr std::string_view kHandlers[] = {
    "none",  "broadcast",    "broadcast_grad", "data",
    "feed",  "fetch",        "full",           "full_with_tensor",
    "if",    "if_grad",      "lookup_table",   "matmul",
    "mul",   "mul_grad",     "randint",        "range",
    "rnn",   "select_input", "select_output",  "shadow_output",
    "while", "xshape_grad"};
constexpr std::string_view kLegacyKinds[] = {
    "int",  "float",  "string", "ints",    "floats", "strings", "bool",   "bools",  "block",
    "long", "blocks", "longs",  "doubles", "var",    "vars",    "double", "scalar", "scalars"};

constexpr std::string_view kFunctions[] = {"dtype", "dims", "empty", "ones", "text", "on_cpu"};
constexpr BindingList kBindingLists[] = {
    {"slots", &Rule::slots},       {"attributes", &Rule::attributes}, {"tensors", &Rule::tensors},
    {"defaults", &Rule::defaults}, {"constants", &Rule::constants},   {"kinds", &Rule::kinds},
    {"adds", &Rule::adds},         {"outputs", &Rule::outputs},       {"needs", &Rule::needs},
    {"omits", &Rule::omits},       {"lists", &Rule::lists},           {"casts", &Rule::casts},
    {"clamps", &Rule::clamps},     {"extras", &Rule::extras},         {"blanks", &Rule::blanks}};

static_assert(std::size(kHandlers) == static_cast<size_t>(Handler::kXShapeGrad) + 1);

}  // namespace

std::span<const std::string_view> ConditionNames() { return kConditions; }
std::span<const std::string_view> HandlerNames() { return kHandlers; }
std::span<const std::string_view> LegacyKindNames() { return kLegacyKinds; }
std::span<const BindingList> BindingLists() { return kBindingLists; }

std::optional<Derivation> Derivation::Parse(std::string_view text) {
  const size_t open = text.find('(');
  const auto* const function = std::ranges::find(kFunctions, text.substr(0, open));
  if (open == std::string_view::npos || !text.ends_with(')') || function == std::end(kFunctions))
    return std::nullopt;
  return Derivation{static_cast<Function>(function - kFunctions),
                    text.substr(open + 1, text.size() - open - 2)};
}

AttrType TypeOfAdded(std::string_view literal) {
  if (literal == "true" || literal == "false") return AttrType::kBool;
  if (literal.starts_with('[')) return AttrType::kI32s;
  if (ParseNumber<int64_t>(literal)) return AttrType::kI32;
  return ParseNumber<double>(literal) ? AttrType::kF32 : AttrType::kStr;
}

std::optional<std::string_view> Lookup(Bindings bindings, std::string_view field) {
  for (const Binding& binding : bindings) {
    if (binding.field == field) return binding.value;
  }
  return std::nullopt;
}

std::string Rule::Slot(std::string_view field) const {
  if (const auto given = Lookup(slots, field)) return std::string(*given);
  constexpr std::string_view kGrad = "_grad";
  if (field.ends_with(kGrad)) return Slot(field.substr(0, field.size() - kGrad.size())) + "@GRAD";
  if (plain_slots) return std::string(field);
  std::string slot;
  bool starts_word = true;
  for (const char letter : field) {
    if (letter != '_') slot += starts_word ? static_cast<char>(std::toupper(letter)) : letter;
    starts_word = letter == '_';
  }
  return slot;
}

std::span<const Rule> RuleTable::Find(std::string_view type) const {
  if (packed_ != nullptr) return packed_->Find(type);
  const std::span<const Rule> own = std::ranges::equal_range(rules_, type, {}, &Rule::type);
  return own.empty() && base_ != nullptr ? base_->Find(type) : own;
}

std::vector<const Rule*> RuleTable::All() const {
  if (packed_ != nullptr) {
    std::vector<const Rule*> all;
    for (const std::string_view type : packed_->Names()) {
      for (const Rule& rule : packed_->Find(type)) all.push_back(&rule);
    }
    return all;
  }
  std::vector<const Rule*> all = base_ != nullptr ? base_->All() : std::vector<const Rule*>();
  std::erase_if(
      all, [&](const Rule* rule) { return !RuleTable(rules_, nullptr).Find(rule->type).empty(); });
  for (const Rule& rule : rules_) all.push_back(&rule);
  std::inplace_merge(all.begin(), all.end() - std::ssize(rules_), all.end(),
                     [](const Rule* a, const Rule* b) { return a->type < b->type; });
  return all;
}

}  // namespace pir
