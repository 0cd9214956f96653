#include "model/encode.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/json.h>
#include <pirkit/ir/text.h>

#include "ir/json/loadable.h"
#include "model/weights.h"
#include "transform/loaders/loaders.h"
#include "transform/releases/meaning.h"
#include "transform/runtimes/fit.h"
#include "translate/backward/export.h"
#include "translate/backward/plan.h"
#include "translate/legacy/wire.h"

namespace pir::model {
namespace {

using transform::HasJson;

Release ReleaseToWrite(const Program& program, Format format, std::optional<Release> target) {
  const Release release = target.value_or(program.release());
  return format == Format::kJson && !HasJson(release) ? kDefaultRelease : release;
}

void WarnOfLegacyOps(const Program& program, transform::Log& log) {
  program.block()->Walk([&](const Operation& op) {
    if (!op.name().starts_with(backward::kCarriedDialect)) return;
    log.Add(Severity::kWarning, {}, op,
            fmt::format("Paddle cannot load {}; --ops can map it to a custom op", op.name()));
  });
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

Encoding Encode(const Program& program, Format format, const SaveOptions& options,
                const transform::Profile* profile) {
  Encoding encoding;
  transform::Log& log = encoding.log;
  if (format == Format::kLegacy) {
    const legacy::Program exported = backward::Export(
        program, {options.keep_unknown, options.workarounds, options.definitions, profile}, log);
    encoding.notes = log.Report();
    encoding.bytes = legacy::Write(exported);
    encoding.weights = ExpectedWeights(exported);
    return encoding;
  }
  const SpecTable& specs = options.definitions.specs();
  const Release release = ReleaseToWrite(program, format, options.target);
  if (format == Format::kJson) json::RefuseUnloadable(program, release);
  Program copy = program.Clone();
  MoveToRelease(copy, release, specs, {options.keep_unknown}, log);
  if (format == Format::kJson) {
    AdaptToLoaders(copy, specs, log);
    if (profile != nullptr) {
      FitRuntime(copy, *profile, specs, log);
      transform::NarrowNumbers(copy, specs);
    } else if (options.target) {  // Without one, a program is only edited or copied.
      AvoidFaults(copy, release, specs, options.workarounds, log);
    }
    WarnOfLegacyOps(copy, log);
  }
  encoding.notes = log.Report();
  encoding.bytes = format == Format::kJson ? WriteJson(copy, specs) : Print(copy, {.exact = true});
  encoding.weights = ExpectedWeights(copy);
  return encoding;
}

}  // namespace pir::model
