#include "translate/model/support.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <pirkit/translate/retarget.h>

#include "ir/spec/op_spec.h"
#include "translate/model/encode.h"

namespace pir::model {
namespace {

using enum Support::Level;

// Paddle conforms the ops of an older file as it loads it, except for these.
constexpr std::pair<std::string_view, Release> kNotUpgraded[] = {{"pd_op.kthvalue", Release::k3_1}};

std::vector<std::string> Messages(const std::vector<Diagnostic>& diagnostics) {
  std::vector<std::string> messages;
  for (const Diagnostic& diagnostic : diagnostics) messages.push_back(diagnostic.message);
  return messages;
}

std::vector<std::string> UnknownOps(const Program& program, const SpecTable& specs) {
  std::map<std::string_view, size_t> counts;
  program.block()->Walk([&](const Operation& op) { ++counts[op.name()]; });
  std::vector<std::string> reasons;
  for (const auto& [name, count] : counts) {
    if (!FormsOf(specs, name).empty()) continue;
    reasons.push_back(
        fmt::format("pirkit does not know {} ({} op{}), which the runtime must provide", name,
                    count, count == 1 ? "" : "s"));
  }
  return reasons;
}

bool IsUpgradedOnLoad(const Diagnostic& change, Release release) {
  return change.rule == "conform" && std::ranges::none_of(kNotUpgraded, [&](const auto& entry) {
           return entry.second == release && change.message.starts_with(entry.first);
         });
}

Support AsJson(const Model& model, Release release, const Definitions& definitions) {
  Program copy = model.program.Clone();
  std::vector<Diagnostic> changes =
      Retarget(copy, release, {.keep_unknown = true, .specs = &definitions.specs()});
  if (model.format != Format::kJson) return {release, kAfterConversion};
  if (release > model.program.release()) {
    std::erase_if(changes, [&](const Diagnostic& c) { return IsUpgradedOnLoad(c, release); });
  }
  return {release, changes.empty() ? kAsItIs : kAfterConversion, Messages(changes)};
}

Support AsLegacy(const Model& model, Release release, const Definitions& definitions) {
  if (model.format == Format::kLegacy) return {release, kAsItIs};
  Encode(model.program, Format::kLegacy, {.definitions = definitions});
  return {release, kAfterConversion};
}

}  // namespace

std::vector<Support> FindSupport(const Model& model, const Definitions& definitions) {
  const std::vector<std::string> unknown = UnknownOps(model.program, definitions.specs());
  std::vector<Support> all;
  for (const ReleaseInfo& info : AllReleases()) {
    if (info.syntax == Syntax::kJune2023) continue;  // It was never published.
    const bool has_json = info.json_version != 0;
    Support support{info.release, kNone};
    try {
      support = (has_json ? AsJson : AsLegacy)(model, info.release, definitions);
      // A legacy op without a rule is one that PIR lacks, but Paddle 2 may well have it.
      if (has_json && model.format == Format::kLegacy && !unknown.empty()) support.level = kNone;
      support.reasons.insert(support.reasons.end(), unknown.begin(), unknown.end());
    } catch (const Error& error) {
      support.reasons = Messages(error.diagnostics());
    }
    all.push_back(std::move(support));
  }
  return all;
}

}  // namespace pir::model
