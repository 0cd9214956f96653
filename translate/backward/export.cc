#include "translate/backward/export.h"

#include <utility>

#include "translate/backward/exporter.h"
#include "translate/backward/lower.h"
#include "translate/releases/meaning.h"

namespace pir::backward {

legacy::Program Export(const Program& program, const Definitions& definitions, bool keep_unknown,
                       std::vector<Diagnostic>* notes) {
  Program copy = program.Clone();
  const SpecTable& specs = definitions.specs();
  // The rules that are read backwards name the ops of the default release.
  std::vector<Diagnostic> said = releases::MoveForms(copy, kDefaultRelease, {keep_unknown, &specs});
  Plans plans(definitions, copy.release());
  Faults faults;
  Lower(copy, plans, faults);
  for (Diagnostic& note :
       KeepMeaning(copy, releases::Move{program.release(), releases::kLegacyMeaning, specs}))
    said.push_back(std::move(note));
  DropOutputScales(copy);
  KeepSequences(copy, plans);
  ReformConstants(copy, plans);
  legacy::Program exported = Exporter(copy, plans, faults).Run();
  std::move(faults).ThrowIfAny();
  if (notes != nullptr) *notes = std::move(said);
  return exported;
}

}  // namespace pir::backward
