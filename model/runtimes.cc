#include "model/runtimes.h"

#include <exception>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pirkit/analysis/compare.h>

#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "model/origin.h"
#include "model/run/legacy_meaning.h"
#include "transform/releases/meaning.h"
#include "transform/runtimes/fit.h"
#include "transform/runtimes/flow/flow.h"
#include "transform/simplify/simplify.h"
#include "translate/forward/as_written.h"
#include "translate/legacy/calibration.h"
#include "translate/legacy/spelling.h"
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

bool MeanTheSame(std::string_view first, std::string_view second, const Model& model) try {
  const TranslateOptions options{.keep_unknown = true,
                                 .definitions = model.origin->options.definitions};
  return !Compare(forward::TranslateAsWritten(first, options).program,
                  forward::TranslateAsWritten(second, options).program);
} catch (const Error&) {
  return false;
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
  std::optional<Encoding> plain;
  std::exception_ptr failure;
  try {
    plain = Encode(program, FormatRead(profile), options, &profile);
    if (!transform::NeededFitting(plain->log)) return *std::move(plain);
  } catch (const Error&) {
    failure = std::current_exception();  // Folding may do away with the op that has no form.
  }
  Program folded = program.Clone();
  const bool is_folded = transform::FoldConstants(folded, options.definitions.specs());
  const bool is_straightened =
      transform::StraightenFlow(folded, profile, options.definitions.specs());
  if (!is_folded && !is_straightened) {
    if (failure) std::rethrow_exception(failure);
    return *std::move(plain);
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

std::optional<KeptLegacy> KeepCalibration(const Model& model, const Encoding& fitted,
                                          std::vector<Diagnostic>& warnings) {
  if (!HasOwnFile(model) || IsRewritten(fitted) ||
      !legacy::HasCalibration(legacy::Read(*model.origin->legacy)))
    return std::nullopt;
  std::optional<KeptLegacy> kept = KeepLegacy(model, UnusedWeights::kKeep, warnings);
  if (!kept || legacy::SpellingDifference(kept->encoding.bytes, fitted.bytes).empty()) return kept;
  std::string completed = legacy::SpelledAs(kept->encoding.bytes, fitted.bytes);
  if (!legacy::SpellingDifference(completed, fitted.bytes).empty() ||
      !MeanTheSame(kept->encoding.bytes, completed, model))
    return std::nullopt;
  kept->encoding.bytes = std::move(completed);
  return kept;
}

RuntimeSupport FindRuntimeSupport(const Model& model, const std::string& runtime,
                                  const Definitions& definitions) {
  using enum Support::Level;
  const std::shared_ptr<const transform::Profile> profile =
      FindProfile(runtime, definitions.specs());
  RuntimeSupport support{runtime, profile->title, profile->version, FormatRead(*profile), kNone};
  try {
    const std::optional<Model> anew = TranslatedFor(model, profile->release);
    Encoding fitted =
        EncodeFor(*profile, anew ? anew->program : model.program, {.definitions = definitions});
    if (anew) fitted.notes.insert(fitted.notes.end(), anew->notes.begin(), anew->notes.end());
    for (const Diagnostic& note : fitted.notes) {
      if (note.severity != Severity::kWarning) continue;
      (note.rule == transform::kRuntimeLacks ? support.reasons : support.warnings)
          .push_back(note.message);
    }
    if (!support.reasons.empty()) return support;
    for (const Diagnostic& note : fitted.notes) {
      if (note.severity == Severity::kNote) support.reasons.push_back(note.message);
    }
    bool is_ready = !IsRewritten(fitted) && (support.format == Format::kLegacy
                                                 ? HasOwnFile(model)
                                                 : model.format == Format::kJson &&
                                                       model.program.release() == profile->release);
    if (is_ready && support.format == Format::kLegacy) {
      support.reasons.push_back(legacy::SpellingDifference(*model.origin->legacy, fitted.bytes));
      is_ready = support.reasons.back().empty();
    }
    if (is_ready) support.reasons.clear();
    support.level = is_ready ? kAsItIs : kAfterConversion;
  } catch (const Error& error) {
    for (const Diagnostic& fault : error.diagnostics()) support.reasons.push_back(fault.message);
  }
  return support;
}

}  // namespace pir::model
