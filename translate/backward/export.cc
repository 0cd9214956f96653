#include "translate/backward/export.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "translate/backward/exporter.h"
#include "translate/backward/lower.h"
#include "translate/model/interface.h"
#include "translate/releases/detours.h"
#include "translate/releases/meaning.h"

namespace pir::backward {

legacy::Program Export(const Program& program, const SaveOptions& options,
                       std::vector<Diagnostic>* notes) {
  Program copy = program.Clone();
  const SpecTable& specs = options.definitions.specs();
  releases::RemoveDetours(copy, specs);
  // The rules that are read backwards name the ops of the default release.
  std::vector<Diagnostic> said =
      releases::MoveForms(copy, kDefaultRelease, {options.keep_unknown, &specs});
  // The forms of that release do not reach the file.
  std::erase_if(said, [](const Diagnostic& note) { return note.rule == "conform"; });
  Plans plans(options.definitions, copy.release());
  Faults faults;
  Lower(copy, plans, faults);
  const releases::Move move{program.release(), releases::kLegacyMeaning, specs};
  std::ranges::move(KeepMeaning(copy, move), std::back_inserter(said));
  std::ranges::move(releases::AvoidFaults(copy, move.target, specs, options.workarounds),
                    std::back_inserter(said));
  ProtectInputs(copy);
  model::DropOutputScales(copy, /*keeps_apart=*/false);
  KeepSequences(copy, plans);
  ReformConstants(copy, plans);
  legacy::Program exported = Exporter(copy, plans, faults).Run();
  std::move(faults).ThrowIfAny();
  if (notes != nullptr) *notes = std::move(said);
  return exported;
}

}  // namespace pir::backward
