#include "translate/model/encode.h"

#include <optional>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/json.h>
#include <pirkit/ir/text.h>
#include <pirkit/translate/retarget.h>

#include "translate/backward/export.h"
#include "translate/legacy/wire.h"
#include "translate/model/interface.h"
#include "translate/model/weights.h"
#include "translate/releases/tally.h"

namespace pir::model {
namespace {

bool HasJson(Release release) { return Describe(release).json_version != 0; }

Release ReleaseToWrite(const Program& program, Format format, std::optional<Release> target) {
  // The rules that are read backwards name the ops of the default release.
  if (format == Format::kLegacy) return kDefaultRelease;
  const Release release = target.value_or(program.release());
  return format == Format::kJson && !HasJson(release) ? kDefaultRelease : release;
}

void WarnOfLegacyOps(const Program& program, std::vector<Diagnostic>& notes) {
  releases::Tally tally(Severity::kWarning);
  program.block()->Walk([&](const Operation& op) {
    if (!op.name().starts_with("legacy.")) return;
    tally.Add({}, fmt::format("Paddle cannot load {}; --ops can map it to a custom op", op.name()),
              op.location());
  });
  for (Diagnostic& warning : std::move(tally).Finish()) notes.push_back(std::move(warning));
}

}  // namespace

Format OutputFormat(const std::filesystem::path& path, std::optional<Release> target) {
  const std::optional<Format> format = FormatOf(path);
  if (!format) {
    throw Error("the output must be a file that ends in .json, .pdmodel or .pir", {},
                path.string());
  }
  if (format == Format::kJson && target && !HasJson(*target)) {
    throw Error(fmt::format("Paddle {} reads no JSON; write a .pdmodel", Describe(*target).name),
                {}, path.string());
  }
  return *format;
}

Encoding Encode(const Program& program, Format format, const SaveOptions& options) {
  const Release release = ReleaseToWrite(program, format, options.target);
  const bool needs_adapting = format == Format::kJson && !SuitsLoaders(program);
  Encoding encoding;
  std::optional<Program> copy;
  if (release != program.release() || needs_adapting) {
    copy = program.Clone();
    encoding.notes =
        Retarget(*copy, release,
                 {.keep_unknown = options.keep_unknown, .specs = &options.definitions.specs()});
    if (needs_adapting) AdaptToLoaders(*copy);
  }
  const Program& ready = copy ? *copy : program;
  if (format == Format::kJson) WarnOfLegacyOps(ready, encoding.notes);
  if (format == Format::kLegacy) {
    const legacy::Program exported = backward::Export(ready, options.definitions);
    encoding.bytes = legacy::Write(exported);
    encoding.weights = ExpectedWeights(exported);
  } else {
    encoding.bytes = format == Format::kJson ? WriteJson(ready, options.definitions.specs())
                                             : Print(ready, {.exact = true});
    encoding.weights = ExpectedWeights(ready);
  }
  return encoding;
}

}  // namespace pir::model
