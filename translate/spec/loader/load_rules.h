// From the `rules` entries of YAML files to translation rules.
#pragma once

#include <span>
#include <vector>

#include "ir/spec/loader/document.h"
#include "translate/spec/rule.h"

namespace pir {

/// The rules, sorted by legacy type and checked against `specs`. They hold views into `arena`. An
/// entry may derive from a rule of `base`, which may be null.
std::vector<Rule> LoadRules(std::span<const yaml::Entry> entries, const SpecTable& specs,
                            const RuleTable* base, Arena& arena);

}  // namespace pir
