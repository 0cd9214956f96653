// Releases as people type them.
#pragma once

#include <optional>
#include <string_view>

#include <pirkit/ir/release.h>

namespace pir {

/// As `FindRelease`, and also for the version of a wheel, such as "3.0.0".
std::optional<Release> ReleaseOfVersion(std::string_view version);

}  // namespace pir
