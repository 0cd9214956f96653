// What a value case shows of a runtime: the uses of ops that it was given, and whether it passed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conformance/cases/case.h"
#include "conformance/runner/result.h"
#include "transform/runtimes/use.h"

namespace pir::conformance {

struct SeenUse {
  std::string op;
  /// Sorted by their text.
  std::vector<transform::Fact> facts;
  /// Whether the case is about this op.
  bool is_subject;
};

struct Evidence {
  std::string name;
  bool passed;
  std::vector<SeenUse> uses;
};

/// Whether a feed, a weight or an output holds NaN, infinity or an integer past 32 bits.
bool HasEdgeNumbers(const Case& test);

/// Whether a feed has sequence offsets.
bool HasSequences(const Case& test);

/// None if the case cannot be put to a runtime of that release, or if its failure may be due to
/// its numbers.
std::optional<Evidence> EvidenceOf(const Case& test, const CaseResult& result, Release release);

}  // namespace pir::conformance
