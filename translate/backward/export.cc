#include "translate/backward/export.h"

#include <utility>

#include "translate/backward/exporter.h"
#include "translate/backward/lower.h"

namespace pir::backward {

legacy::Program Export(const Program& program, const Definitions& definitions) {
  Program copy = program.Clone();
  Plans plans(definitions, copy.release());
  Faults faults;
  Lower(copy, plans, faults);
  legacy::Program exported = Exporter(copy, plans, faults).Run();
  std::move(faults).ThrowIfAny();
  return exported;
}

}  // namespace pir::backward
