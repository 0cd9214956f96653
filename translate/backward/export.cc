#include "translate/backward/export.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "translate/backward/exporter.h"
#include "translate/backward/lower.h"
#include "transform/loaders/interface.h"
#include "transform/releases/detours.h"
#include "transform/releases/meaning.h"

namespace pir::backward {

legacy::Program Export(const Program& program, const ExportOptions& options,
                       std::vector<Diagnostic>* notes) {
  Program copy = program.Clone();
  const SpecTable& specs = options.definitions.specs();
  transform::RemoveDetours(copy, specs);
  // The rules that are read backwards name the ops of the default release.
  std::vector<Diagnostic> said =
      transform::MoveForms(copy, kDefaultRelease, {options.keep_unknown, &specs});
  // The forms of that release do not reach the file.
  std::erase_if(said, [](const Diagnostic& note) { return note.rule == "conform"; });
  Plans plans(options.definitions, copy.release());
  Faults faults;
  Lower(copy, plans, faults);
  const transform::Move move{program.release(), transform::kLegacyMeaning, specs};
  std::ranges::move(KeepMeaning(copy, move), std::back_inserter(said));
  std::ranges::move(transform::AvoidFaults(copy, move.target, specs, options.workarounds),
                    std::back_inserter(said));
  ProtectInputs(copy);
  transform::DropOutputScales(copy, /*keeps_apart=*/false);
  KeepSequences(copy, plans);
  ReformConstants(copy, plans);
  legacy::Program exported = Exporter(copy, plans, faults).Run();
  std::move(faults).ThrowIfAny();
  if (notes != nullptr) *notes = std::move(said);
  return exported;
}

}  // namespace pir::backward
