#include "model/runtimes.h"

#include <algorithm>
#include <set>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "model/origin.h"
#include "transform/releases/meaning.h"
#include "transform/runtimes/fit.h"
#include "transform/runtimes/flow/flow.h"
#include "transform/simplify/simplify.h"
#include "translate/legacy/wire.h"

namespace pir::model {
namespace {

constexpr std::string_view kFolded = "fold";

bool IsRewritten(const Encoding& fitted) {
  return transform::NeededFitting(fitted.log) ||
         (!fitted.notes.empty() && fitted.notes[0].rule == kFolded);
}

Format FormatRead(const transform::Profile& profile) {
  return transform::HasJson(profile.release) ? Format::kJson : Format::kLegacy;
}

std::set<std::string> LegacyOpTypes(std::string_view bytes) {
  const legacy::Program program = legacy::Read(bytes);
  std::set<std::string> types;
  for (const legacy::Block& block : program.blocks) {
    for (const legacy::Op& op : block.ops) types.emplace(op.type);
  }
  return types;
}

}  // namespace

std::shared_ptr<const transform::Profile> FindProfile(const std::string& runtime,
                                                      const SpecTable& specs) {
  std::vector<std::string_view> known;
  for (const transform::Profile& profile : transform::BuiltinProfiles()) {
    // A built-in one has no owner.
    if (profile.name == Lowercase(runtime)) return {std::shared_ptr<void>(), &profile};
    known.push_back(profile.name);
  }
  if (std::error_code absent; !std::filesystem::exists(runtime, absent)) {
    throw Error(fmt::format("unknown runtime {}; give one of {}, or the file of a profile",
                            Quote(runtime), fmt::join(known, ", ")));
  }
  return std::make_shared<transform::Profile>(
      transform::ReadProfile(ReadFile(runtime), runtime, specs));
}

std::optional<Release> TargetFor(const std::string& runtime, std::optional<Release> target,
                                 const std::filesystem::path& output, const SpecTable& specs) {
  if (runtime.empty()) return target;
  const std::shared_ptr<const transform::Profile> profile = FindProfile(runtime, specs);
  const Format format = FormatRead(*profile);
  if (FormatOf(output).value_or(format) != format) {
    throw Error(fmt::format("for {}, the output must be a .{} file", profile->title, Name(format)),
                {}, output.string());
  }
  // One .pdmodel serves all releases.
  if (format == Format::kLegacy || !target) return profile->release;
  if (!transform::HasJson(*target)) {
    throw Error(fmt::format("{} reads JSON, which Paddle {} does not have", profile->title,
                            Describe(*target).name));
  }
  return target;
}

Encoding EncodeFor(const transform::Profile& profile, const Program& program, SaveOptions options) {
  options.target = options.target.value_or(profile.release);
  Program folded = program.Clone();
  bool can_fold = transform::FoldConstants(folded, options.definitions.specs());
  const bool is_straightened =
      transform::StraightenFlow(folded, profile, options.definitions.specs());
  can_fold |= is_straightened;
  try {
    Encoding plain = Encode(program, FormatRead(profile), options, &profile);
    if (!can_fold || !transform::NeededFitting(plain.log)) return plain;
  } catch (const Error&) {
    if (!can_fold) throw;
  }
  Encoding encoding = Encode(folded, FormatRead(profile), options, &profile);
  if (is_straightened) {
    encoding.notes.insert(
        encoding.notes.begin(),
        {.severity = Severity::kNote,
         .message = "in-place writes, loops and tensor arrays are given plainer forms",
         .rule = "plain-flow"});
  }
  encoding.notes.insert(encoding.notes.begin(),
                        {.severity = Severity::kNote,
                         .message = "constants and known sizes are folded, and idle ops dropped",
                         .rule = std::string(kFolded)});
  return encoding;
}

// A profile speaks of the ops that pirkit writes, and an old file may have others for them.
bool TakesOwnFile(const Model& model, const Encoding& fitted) {
  return model.origin != nullptr && model.origin->legacy != nullptr && !IsRewritten(fitted) &&
         std::ranges::includes(LegacyOpTypes(fitted.bytes), LegacyOpTypes(*model.origin->legacy));
}

RuntimeSupport FindRuntimeSupport(const Model& model, const std::string& runtime,
                                  const Definitions& definitions) {
  using enum Support::Level;
  const std::shared_ptr<const transform::Profile> profile =
      FindProfile(runtime, definitions.specs());
  RuntimeSupport support{runtime, profile->title, profile->version, FormatRead(*profile), kNone};
  try {
    const Encoding fitted = EncodeFor(*profile, model.program, {.definitions = definitions});
    for (const Diagnostic& note : fitted.notes) {
      if (note.severity != Severity::kWarning) continue;
      (note.rule == transform::kRuntimeLacks ? support.reasons : support.warnings)
          .push_back(note.message);
    }
    if (!support.reasons.empty()) return support;
    for (const Diagnostic& note : fitted.notes) {
      if (note.severity == Severity::kNote) support.reasons.push_back(note.message);
    }
    const bool is_ready = support.format == Format::kLegacy
                              ? TakesOwnFile(model, fitted)
                              : model.format == Format::kJson &&
                                    model.program.release() == profile->release &&
                                    !IsRewritten(fitted);
    if (is_ready) support.reasons.clear();
    support.level = is_ready ? kAsItIs : kAfterConversion;
  } catch (const Error& error) {
    for (const Diagnostic& fault : error.diagnostics()) support.reasons.push_back(fault.message);
  }
  return support;
}

}  // namespace pir::model
