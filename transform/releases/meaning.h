// The passes that move a program to another release, and keep what it computes. Each adds to `log`.
#pragma once

#include "transform/engine/driver.h"

namespace pir::transform {

/// The release whose kernels give legacy ops their meaning.
inline constexpr Release kLegacyMeaning = Release::k2_6;

inline bool HasJson(Release release) { return Describe(release).json_version != 0; }

/// Rewrites each op that has a quirk in only one of the goal's releases, or lacks a dtype in the
/// target, or else warns. `replaced` gains the results that went.
void KeepMeaning(Program& program, const Goal& goal, Log& log, ValueMap* replaced = nullptr);

/// Steers round the faults that `release` has with its own exports too, or else warns of them.
void AvoidFaults(Program& program, Release release, const SpecTable& specs, bool workarounds,
                 Log& log);

/// Only those that come from an op's neighbours, which a rewrite may have changed.
void AvoidFusionFaults(Program& program, Release release, const SpecTable& specs, bool workarounds,
                       Log& log);

struct MoveOptions {
  bool keep_unknown = false;
  /// False for a program that only passes through the release.
  bool keeps_meaning = true;
};

/// What `Retarget` does. Throws the errors of the log.
void MoveToRelease(Program& program, Release target, const SpecTable& specs,
                   const MoveOptions& options, Log& log);

}  // namespace pir::transform
