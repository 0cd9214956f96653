#include "translate/backward/export.h"

#include "transform/legacy/lower.h"
#include "transform/releases/detours.h"
#include "transform/releases/meaning.h"
#include "transform/runtimes/fit.h"
#include "translate/backward/exporter.h"

namespace pir::backward {
namespace {

Program LoweredWith(Plans& plans, const Program& program, const ExportOptions& options,
                    transform::Log& log) {
  Program copy = program.Clone();
  const SpecTable& specs = options.definitions.specs();
  transform::Driver(copy, {copy.release(), copy.release(), specs}, log)
      .Apply({transform::RemoveDetours()});
  // The rules that are read backwards name the ops of the default release.
  MoveToRelease(copy, kDefaultRelease, specs, {options.keep_unknown, /*keeps_meaning=*/false}, log);
  // The forms of that release do not reach the file.
  log.Silence("conform");
  const transform::LegacyForms forms{
      [&](const Operation& op) { return !plans.For(op).Obstacle(op).empty(); },
      [&](const Operation& op, size_t operand) { return plans.For(op).TakesList(operand); }};
  const bool is_for_paddle = options.profile == nullptr;
  LowerForExport(copy, program.release(), specs, forms,
                 is_for_paddle ? std::optional(options.workarounds) : std::nullopt, log);
  if (!is_for_paddle)
    FitRuntime(copy, *options.profile, specs, log, LegacyPreparations(forms), forms.refuses);
  return copy;
}

}  // namespace

Program Lowered(const Program& program, const ExportOptions& options, transform::Log& log) {
  Plans plans(options.definitions, kDefaultRelease);
  return LoweredWith(plans, program, options, log);
}

legacy::Program Export(const Program& program, const ExportOptions& options, transform::Log& log) {
  Plans plans(options.definitions, kDefaultRelease);
  Program lowered = LoweredWith(plans, program, options, log);
  Faults faults{log};
  legacy::Program exported = Exporter(lowered, plans, faults).Run();
  log.ThrowErrors();
  return exported;
}

}  // namespace pir::backward
