#include "model/support.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "ir/spec/op_spec.h"
#include "model/encode.h"
#include "model/origin.h"

namespace pir::model {
namespace {

using enum Support::Level;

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

// What a release would get wrong or refuse in a file of its own format.
std::vector<std::string> ReasonsToConvert(const Model& model, Release release,
                                          const SpecTable& specs, const transform::Log& log) {
  std::vector<std::string> reasons;
  for (const transform::Log::Entry& entry : log.entries()) {
    const Diagnostic& change = entry.diagnostic;
    const OpSpec* const spec = specs.Find(entry.op, release);
    // Paddle's patches name plain ops only.
    const bool is_patched = change.rule == "conform" && release > model.program.release() &&
                            spec != nullptr && spec->Has(Quirk::kPatchedOnLoad, release) &&
                            !spec->name.ends_with('_');
    const std::string reason = change.message.empty() ? std::string(entry.harm) : entry.Counted();
    if (change.severity == Severity::kNote && !is_patched && !reason.empty() &&
        std::ranges::count(reasons, reason) == 0)
      reasons.push_back(reason);
  }
  return reasons;
}

// What `pirkit convert` would do.
Encoding Conversion(const Model& model, const ReleaseInfo& info, const Definitions& definitions) {
  const bool has_json = info.json_version != 0;
  const Format format = has_json ? Format::kJson : Format::kLegacy;
  const SaveOptions options{
      .target = info.release, .keep_unknown = has_json, .definitions = definitions};
  if (!HasOwnFile(model)) return Encode(model.program, format, options);
  Translation translation =
      Translate(*model.origin->legacy, {.target = info.release,
                                        .keep_unknown = true,
                                        .like_paddle = model.origin->options.like_paddle,
                                        .definitions = definitions});
  Encoding encoding = Encode(translation.program, format, options);
  encoding.notes.insert(encoding.notes.begin(), translation.notes.begin(), translation.notes.end());
  return encoding;
}

Support InRelease(const Model& model, const ReleaseInfo& info, const Definitions& definitions) {
  const bool has_json = info.json_version != 0;
  if (!has_json && model.format == Format::kLegacy) return {info.release, kAsItIs};
  Support support{info.release, kAfterConversion};
  const Encoding conversion = Conversion(model, info, definitions);
  for (const Diagnostic& note : conversion.notes) {
    // The caller lists unknown ops, whose warning names no rule.
    if (note.severity == Severity::kWarning && !note.rule.empty())
      support.warnings.push_back(note.message);
  }
  if (has_json && model.format == Format::kJson) {
    support.reasons = ReasonsToConvert(model, info.release, definitions.specs(), conversion.log);
    if (support.reasons.empty()) support.level = kAsItIs;
  }
  return support;
}

}  // namespace

std::vector<Support> FindSupport(const Model& model, const Definitions& definitions) {
  const std::vector<std::string> unknown = UnknownOps(model.program, definitions.specs());
  std::vector<Support> all;
  for (const ReleaseInfo& info : AllReleases()) {
    if (info.syntax == Syntax::kJune2023) continue;  // It was never published.
    Support support{info.release, kNone};
    try {
      support = InRelease(model, info, definitions);
      // A legacy op without a rule is one that PIR lacks, but Paddle 2 may well have it.
      if (info.json_version != 0 && model.format == Format::kLegacy && !unknown.empty())
        support.level = kNone;
      support.reasons.insert(support.reasons.end(), unknown.begin(), unknown.end());
    } catch (const Error& error) {
      support.reasons = Messages(error.diagnostics());
    }
    all.push_back(std::move(support));
  }
  return all;
}

}  // namespace pir::model
