// From PIR to a legacy program. docs/export.md says what is written.
#pragma once

#include <pirkit/ir/program.h>
#include <pirkit/translate/definitions.h>

#include "transform/engine/log.h"
#include "transform/runtimes/profile.h"
#include "translate/legacy/program.h"

namespace pir::backward {

struct ExportOptions {
  bool keep_unknown = false;
  bool workarounds = true;
  Definitions definitions = {};
  /// The runtime that is to run the file, if it is not Paddle.
  const transform::Profile* profile = nullptr;
};

/// The ops that `Export` writes, while they are still PIR.
Program Lowered(const Program& program, const ExportOptions& options, transform::Log& log);

/// The legacy program that computes the same. The result refers to no argument. `log` gains what
/// was rewritten, and what will differ. Throws an `Error` that lists every op without a legacy
/// form.
legacy::Program Export(const Program& program, const ExportOptions& options, transform::Log& log);

}  // namespace pir::backward
