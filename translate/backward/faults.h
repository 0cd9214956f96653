// What stands in the way of an export.
#pragma once

#include <utility>

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>
#include <pirkit/ir/operation.h>

#include "ir/base/strings.h"
#include "transform/releases/tally.h"

namespace pir::backward {

/// Collects one fault for each op, so that a user sees all of them at once.
class Faults {
 public:
  /// Runs `work`, and notes the `Error` that it throws against `op`.
  template <typename Work>
  void Guard(const Operation& op, const Work& work) {
    try {
      work();
    } catch (const Error& error) {
      if (!failed_.insert(&op).second) return;
      tally_.Add("export",
                 fmt::format("{} cannot be written to .pdmodel: {}", Quote(op.name()),
                             error.diagnostics()[0].message),
                 op.location());
    }
  }

  void ThrowIfAny() && {
    if (!tally_.empty()) throw Error(std::move(tally_).Finish());
  }

 private:
  transform::Tally tally_{Severity::kError};
  absl::flat_hash_set<const Operation*> failed_;
};

}  // namespace pir::backward
