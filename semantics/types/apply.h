// Applies an op's type rule.
#pragma once

#include <optional>
#include <vector>

#include "semantics/types/query.h"

namespace pir::semantics {

/// Fills `results` with what the rule finds, one entry for each result. Returns why the op cannot
/// run, if it cannot.
std::optional<Contradiction> ApplyTypeRule(const Description& op, std::vector<ResultType>& results);

/// The tensor or vector type that `result` describes, or null if its rank or dtype is unknown.
Type ToType(Context& context, const ResultType& result);

}  // namespace pir::semantics
