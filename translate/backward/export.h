// From PIR to a legacy program. docs/export.md says what is written.
#pragma once

#include <pirkit/ir/program.h>
#include <pirkit/translate/definitions.h>

#include "translate/legacy/program.h"

namespace pir::backward {

/// The legacy program that computes the same, for `program` of the default release. The result
/// refers to neither argument. Throws an `Error` that lists every op without a legacy form.
legacy::Program Export(const Program& program, const Definitions& definitions);

}  // namespace pir::backward
