// Measures how well the value cases notice a wrong implementation.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "conformance/cases/case.h"
#include "conformance/protocol/implementation.h"

namespace pir::conformance {

/// An interpreter that ignores one attribute of one op. It takes the attribute's default, or else
/// the zero of its type.
struct Mutation {
  /// Without "pd_op.". It covers the in-place form too.
  std::string op;
  std::string attribute;
  /// Whether a case fails with it.
  bool is_noticed = false;
};

/// Tries each attribute of each op that has a kernel, except places and hints. With `all_ops`
/// false, only of the ops that the cases are about.
std::vector<Mutation> TryMutations(std::span<const Case> cases, const Launch& pirkit, bool all_ops);

/// Whether the case fails an implementation whose floats are all `factor` times the right ones.
bool NoticesScaling(const Case& test, double factor);

/// Both measures, and the mutations that no case notices, for the terminal.
std::string MutationReport(std::span<const Case> cases, std::span<const Mutation> mutations);

}  // namespace pir::conformance
