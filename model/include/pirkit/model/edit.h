// Naming, renaming and cutting a whole model: its program, its parameter map and its weights.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <pirkit/analysis/name_table.h>
#include <pirkit/analysis/rename.h>
#include <pirkit/model/model.h>

namespace pir {

/// The names of the program, with the legacy variables of the parameter map.
NameTable NamesOf(const Model& model);

/// As for a program, and the weights follow their parameters. Returns notes for the user.
std::vector<Diagnostic> Rename(Model& model, std::span<const Renaming> renamings);

/// As for a name table. The new model has the same weights, of which it saves those that it needs,
/// and no parameter map. Its notes gain the warnings.
Model Extract(const Model& model, std::span<const std::string> inputs,
              std::span<const std::string> outputs);

}  // namespace pir
