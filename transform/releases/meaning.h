// Keeps what a program computes where the kernels of two releases differ.
#pragma once

#include <vector>

#include <pirkit/ir/builder.h>
#include <pirkit/transform/retarget.h>

#include "ir/spec/op_spec.h"

namespace pir::transform {

/// The release whose kernels give legacy ops their meaning.
inline constexpr Release kLegacyMeaning = Release::k2_6;

/// From the release whose results are wanted, to the one that is to run the program. The ops keep
/// the forms of the program's own release, which may be a third.
struct Move {
  Release source;
  Release target;
  const SpecTable& specs;
};

/// Rewrites each op that has a quirk in only one of the releases, or lacks a dtype in the target.
/// Gives a note for each kind of rewrite, and a warning where there is none. `replaced` gains the
/// results that went. Throws an `Error` that lists every op that could not even run.
std::vector<Diagnostic> KeepMeaning(Program& program, const Move& move,
                                    ValueMap* replaced = nullptr);

/// Steers round the faults that `release` has with its own exports too, or else warns of them.
std::vector<Diagnostic> AvoidFaults(Program& program, Release release, const SpecTable& specs,
                                    bool workarounds);

/// `Retarget` without `KeepMeaning`, for a program that passes through a release.
std::vector<Diagnostic> MoveForms(Program& program, Release target, const RetargetOptions& options);

}  // namespace pir::transform
