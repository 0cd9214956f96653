#include "model/encode.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/json.h>
#include <pirkit/ir/text.h>
#include <pirkit/transform/retarget.h>

#include "ir/json/loadable.h"
#include "translate/backward/export.h"
#include "translate/legacy/wire.h"
#include "transform/loaders/loaders.h"
#include "model/weights.h"
#include "transform/releases/meaning.h"
#include "transform/releases/tally.h"

namespace pir::model {
namespace {

bool HasJson(Release release) { return Describe(release).json_version != 0; }

Release ReleaseToWrite(const Program& program, Format format, std::optional<Release> target) {
  const Release release = target.value_or(program.release());
  return format == Format::kJson && !HasJson(release) ? kDefaultRelease : release;
}

void WarnOfLegacyOps(const Program& program, std::vector<Diagnostic>& notes) {
  transform::Tally tally(Severity::kWarning);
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
  Encoding encoding;
  if (format == Format::kLegacy) {
    const legacy::Program exported = backward::Export(program, {options.keep_unknown, options.workarounds, options.definitions}, &encoding.notes);
    encoding.bytes = legacy::Write(exported);
    encoding.weights = ExpectedWeights(exported);
    return encoding;
  }
  const SpecTable& specs = options.definitions.specs();
  const Release release = ReleaseToWrite(program, format, options.target);
  if (format == Format::kJson) json::RefuseUnloadable(program, release);
  Program copy = program.Clone();
  encoding.notes = Retarget(copy, release, {.keep_unknown = options.keep_unknown, .specs = &specs});
  if (format == Format::kJson) {
    transform::AdaptToLoaders(copy, specs);
    // Without a target, a program is only edited or copied, and keeps its ops.
    if (options.target) {
      std::ranges::move(transform::AvoidFaults(copy, copy.release(), specs, options.workarounds),
                        std::back_inserter(encoding.notes));
    }
    WarnOfLegacyOps(copy, encoding.notes);
  }
  encoding.bytes = format == Format::kJson ? WriteJson(copy, specs) : Print(copy, {.exact = true});
  encoding.weights = ExpectedWeights(copy);
  return encoding;
}

}  // namespace pir::model
