// Rewrites a program into what a runtime gets right.
#pragma once

#include <string_view>

#include "transform/engine/driver.h"
#include "transform/runtimes/profile.h"

namespace pir::transform {

/// The rule of the log's warning for each op that stays in the runtime's way.
inline constexpr std::string_view kRuntimeLacks = "runtime-lacks";

/// The program has the ops that will be written. Each new op is first given to `preparations`, and
/// must not be one that the format refuses.
void FitRuntime(Program& program, const Profile& profile, const SpecTable& specs, Log& log,
                const Patterns& preparations = {},
                const std::function<bool(const Operation&)>& format_refuses = {});

/// Whether `FitRuntime` met any op that the runtime does not take.
bool NeededFitting(const Log& log);

}  // namespace pir::transform
