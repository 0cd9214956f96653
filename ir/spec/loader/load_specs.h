// From the `ops` entries of YAML files to op specs.
#pragma once

#include <span>
#include <vector>

#include "ir/spec/loader/document.h"

namespace pir {

/// One spec for each form of each op, sorted by name. They hold views into `arena`. An entry may
/// derive from an op of `base`, which may be null.
std::vector<OpSpec> LoadSpecs(std::span<const yaml::Entry> entries, const SpecTable* base,
                              Arena& arena);

}  // namespace pir
