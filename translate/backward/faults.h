// What stands in the way of an export.
#pragma once

#include <fmt/format.h>

#include "ir/base/strings.h"
#include "transform/engine/driver.h"

namespace pir::backward {

/// Collects one fault for each op, so that a user sees all of them at once.
struct Faults {
  /// Runs `work`, and notes the `Error` that it throws against `op`.
  template <typename Work>
  void Guard(const Operation& op, const Work& work) {
    try {
      work();
    } catch (const Error& error) {
      transform::RefuseExport(log, op, error);
    }
  }

  transform::Log& log;
};

}  // namespace pir::backward
