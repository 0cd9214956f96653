#include <algorithm>

#include <fmt/format.h>
#include <pirkit/translate/catalog.h>

#include "ir/base/strings.h"
#include "translate/repair/repair.h"
#include "translate/spec/describe.h"

namespace pir {
namespace {

struct Selection {
  std::vector<const OpSpec*> specs;
  std::vector<const Rule*> rules;
  const repair::Info* upgrade = nullptr;
};

// A name may be a PIR op, with or without its dialect, a legacy type, or both.
Selection Select(const Definitions& definitions, std::string_view name,
                 std::optional<Release> target) {
  std::vector<std::string_view> ops;
  std::vector<std::string_view> known;
  for (const std::string_view op : definitions.specs().Names()) {
    const std::string_view bare = known.emplace_back(op.substr(op.find('.') + 1));
    if (name.empty() || name == op || name == bare) ops.push_back(op);
  }
  Selection selection{.upgrade = repair::FindUpgrade(name)};
  for (const Rule* const rule : definitions.rules().All()) {
    known.push_back(rule->type);
    if (target && !rule->releases.contains(*target)) continue;
    if (rule->type == name || std::binary_search(ops.begin(), ops.end(), rule->op))
      selection.rules.push_back(rule);
  }
  for (const Rule& rule : definitions.rules().Find(name)) {
    if (std::find(ops.begin(), ops.end(), rule.op) == ops.end()) ops.push_back(rule.op);
  }
  if (ops.empty() && selection.upgrade == nullptr)
    throw Error("there is no op or legacy type " + Quote(name) + DidYouMean(name, known));

  const std::optional<Release> release = name.empty() ? target.value_or(kDefaultRelease) : target;
  for (const std::string_view op : ops) {
    for (const OpSpec* const form : FormsOf(definitions.specs(), op)) {
      if (!release || form->releases.contains(*release)) selection.specs.push_back(form);
    }
  }
  if (!ops.empty() && selection.specs.empty()) {
    throw Error(fmt::format("release {} has no op {}",
                            Describe(release.value_or(kDefaultRelease)).name, Quote(name)));
  }
  return selection;
}

std::optional<std::string> Owned(const std::optional<std::string_view>& text) {
  return text ? std::optional<std::string>(*text) : std::nullopt;
}

std::vector<FieldInfo> InfoOf(std::span<const ValueSpec> values) {
  std::vector<FieldInfo> fields;
  for (const ValueSpec& value : values)
    fields.push_back({std::string(value.name), std::string(Name(value.kind)), value.optional,
                      value.variadic, Owned(value.fallback)});
  return fields;
}

OpInfo InfoOf(const OpSpec& spec) {
  OpInfo op{.name = std::string(spec.name),
            .family = std::string(spec.family),
            .operands = InfoOf(spec.operands),
            .results = InfoOf(spec.results),
            .signature = Describe(spec),
            .releases_text = Describe(spec.releases),
            .effects = DescribeEffects(spec),
            .type_rule = Describe(spec.type_rule),
            .differences = DescribeQuirks(spec)};
  for (const ReleaseInfo& info : AllReleases()) {
    if (spec.releases.contains(info.release)) op.releases.push_back(info.release);
  }
  for (const AttributeSpec& field : spec.attributes)
    op.attributes.push_back({std::string(field.name), std::string(Name(field.type)), field.optional,
                             false, Owned(field.fallback)});
  return op;
}

}  // namespace

Catalog LookUpOps(std::string_view name, std::optional<Release> release,
                  const Definitions& definitions) {
  const Selection selection = Select(definitions, name, release);
  Catalog catalog;
  for (const OpSpec* const spec : selection.specs) catalog.ops.push_back(InfoOf(*spec));
  for (const Rule* const rule : selection.rules) {
    catalog.rules.push_back(
        {std::string(rule->type), std::string(rule->op), std::string(rule->family),
         std::string(HandlerNames()[static_cast<size_t>(rule->handler)]), Describe(*rule)});
  }
  if (selection.upgrade != nullptr) {
    catalog.upgrade = selection.upgrade->name;
    catalog.upgrade_text = selection.upgrade->description;
  }
  return catalog;
}

}  // namespace pir
