#include "translate/spec/describe.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

namespace pir {
namespace {

template <typename Items, typename Show>
std::string Joined(const Items& items, const Show& show) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + show(item);
  return text;
}

std::string Default(const std::optional<std::string_view>& fallback) {
  return fallback ? fmt::format("={}", *fallback) : "";
}

std::string ShowValue(const ValueSpec& value) {
  const std::string kind =
      value.kind == ValueKind::kTensor ? "" : fmt::format("{} ", Name(value.kind));
  return fmt::format("{}{}{}{}{}", kind, value.name, value.optional ? "?" : "",
                     value.variadic ? "*" : "", Default(value.fallback));
}

std::string ShowAttribute(const AttributeSpec& attribute) {
  return fmt::format("{} {}{}{}{}", Name(attribute.type), attribute.name,
                     attribute.optional ? "?" : "", Default(attribute.fallback),
                     attribute.choices.empty() ? "" : fmt::format(" ({})", attribute.choices));
}

}  // namespace

std::string Describe(ReleaseSet releases) {
  using Run = std::pair<std::string_view, std::string_view>;
  std::vector<Run> runs;
  bool is_present = false;
  for (const ReleaseInfo& info : AllReleases()) {
    const bool follows = std::exchange(is_present, releases.contains(info.release));
    if (is_present && !follows) runs.emplace_back(info.name, "");
    if (is_present) runs.back().second = info.name;
  }
  if (runs.empty()) return "no release";
  if (runs[0] == Run(AllReleases().front().name, AllReleases().back().name)) return "all releases";
  return Joined(runs, [](const Run& run) {
    return run.first == run.second ? std::string(run.first)
                                   : fmt::format("{} to {}", run.first, run.second);
  });
}

std::string Describe(const OpSpec& spec) {
  std::string text = fmt::format("{}({})", spec.name, Joined(spec.operands, ShowValue));
  if (!spec.attributes.empty())
    text += fmt::format(" {{{}}}", Joined(spec.attributes, ShowAttribute));
  return text + " -> " + (spec.results.empty() ? "()" : Joined(spec.results, ShowValue));
}

std::vector<std::string> DescribeQuirks(const OpSpec& spec) {
  std::vector<std::string> lines;
  for (const auto& [quirk, releases] : spec.quirks)
    lines.push_back(fmt::format("quirk: {}, in {}", QuirkNames()[static_cast<size_t>(quirk)],
                                Describe(releases)));
  for (const auto& [dtype, releases] : spec.lacks)
    lines.push_back(fmt::format("lacks: {}, in {}", Name(dtype), Describe(releases)));
  return lines;
}

std::vector<std::string> DescribeEffects(const OpSpec& spec) {
  std::vector<std::string> items;
  for (size_t i = 0; i < spec.results.size(); ++i) {
    if (const std::optional<uint8_t> operand = spec.results[i].alias)
      items.push_back(fmt::format("{} {}={}", spec.UpdatedBy(i) ? "updates" : "aliases",
                                  spec.results[i].name, spec.operands[*operand].name));
  }
  for (size_t i = 0; i < spec.operands.size(); ++i) {
    if (spec.Writes(i) &&
        std::ranges::count(spec.results, std::optional<uint8_t>(i), &ValueSpec::alias) == 0)
      items.push_back(fmt::format("writes {}", spec.operands[i].name));
  }
  for (size_t i = 0; i < std::size(kEffectNames); ++i) {
    const auto effect = static_cast<Effect>(i);
    if (spec.Has(effect))
      items.push_back(effect == Effect::kConstant ? fmt::format("constant {}", spec.constant)
                                                  : std::string(kEffectNames[i]));
  }
  for (const AttributeSpec& attribute : spec.attributes) {
    if (attribute.is_hint) items.push_back(fmt::format("hint {}", attribute.name));
  }
  return items;
}

std::string Describe(const TypeRule& rule) {
  std::string text(rule.name);
  for (const std::string_view word : rule.arguments) text += fmt::format(" {}", word);
  if (!rule.dtypes.empty()) text += " as";
  for (const std::string_view word : rule.dtypes) text += fmt::format(" {}", word);
  return text;
}

std::string Describe(const Rule& rule) {
  std::string text = fmt::format("{} {} {}", rule.type,
                                 rule.direction == Direction::kExport ? "<-" : "->", rule.op);
  if (rule.releases != ReleaseSet()) text += "; in " + Describe(rule.releases);
  if (!rule.when.empty()) {
    text += "; when: " + Joined(rule.when, [](const Condition& condition) {
              return fmt::format("{} {}", ConditionNames()[static_cast<size_t>(condition.kind)],
                                 condition.names);
            });
  }
  for (const auto& [key, member] : BindingLists()) {
    if ((rule.*member).empty()) continue;
    text +=
        fmt::format("; {}: {}", key, Joined(rule.*member, [](const Binding& b) {
                      return fmt::format("{}{}{}", b.field, b.value.empty() ? "" : "=", b.value);
                    }));
  }
  if (rule.plain_slots) text += "; plain slots";
  if (rule.handler != Handler::kNone)
    text += fmt::format("; handler: {}", HandlerNames()[static_cast<size_t>(rule.handler)]);
  return text;
}

}  // namespace pir
