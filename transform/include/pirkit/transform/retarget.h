// Moving a program from one release of Paddle to another.
#pragma once

#include <vector>

#include <pirkit/ir/program.h>
#include <pirkit/ir/spec_table.h>

namespace pir {

struct RetargetOptions {
  /// Leaves an op without a spec as it is, instead of refusing the program.
  bool keep_unknown = false;
  /// By default the built-in ones.
  const SpecTable* specs = nullptr;
};

/// Moves a program to another release. An op that the release lacks is rewritten into ops that it
/// has, and every op is made to follow the release's definition. Does nothing if the program is of
/// that release already. Returns one note for each kind of change, with its name as the rule.
///
/// Throws an `Error` that lists every obstacle; the program is then valid but of neither release.
std::vector<Diagnostic> Retarget(Program& program, Release target,
                                 const RetargetOptions& options = {});

}  // namespace pir
