#include "translate/backward/export.h"

#include "transform/legacy/lower.h"
#include "transform/releases/detours.h"
#include "transform/releases/meaning.h"
#include "translate/backward/exporter.h"

namespace pir::backward {

legacy::Program Export(const Program& program, const ExportOptions& options, transform::Log& log) {
  Program copy = program.Clone();
  const SpecTable& specs = options.definitions.specs();
  transform::Driver(copy, {copy.release(), copy.release(), specs}, log)
      .Apply({transform::RemoveDetours()});
  // The rules that are read backwards name the ops of the default release.
  MoveToRelease(copy, kDefaultRelease, specs, {options.keep_unknown, /*keeps_meaning=*/false}, log);
  // The forms of that release do not reach the file.
  log.Silence("conform");
  Plans plans(options.definitions, copy.release());
  const transform::LegacyForms forms{
      [&](const Operation& op) { return !plans.For(op).Obstacle(op).empty(); },
      [&](const Operation& op, size_t operand) { return plans.For(op).TakesList(operand); }};
  LowerForExport(copy, program.release(), specs, forms, options.workarounds, log);
  Faults faults{log};
  legacy::Program exported = Exporter(copy, plans, faults).Run();
  log.ThrowErrors();
  return exported;
}

}  // namespace pir::backward
