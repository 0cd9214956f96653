// Works out a runtime's profile from its results on the value cases. docs/profiles.md says how.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "conformance/cases/case.h"
#include "conformance/regen/regen.h"
#include "conformance/runner/result.h"
#include "transform/runtimes/profile.h"

namespace pir::conformance {

/// A known failure whose reason starts so says nothing of a program, since the feeds cause it.
inline constexpr std::string_view kCausedByValues = "On some values";

/// The text of the profile. Of `runtime`, only the names and the release count.
std::string DeriveProfile(const transform::Profile& runtime, std::span<const Case> cases,
                          std::span<const CaseResult> results);

/// Likewise, for the implementation that was graded.
std::string DeriveProfile(std::span<const Case> cases, const RunResult& run);

/// Brings the built-in profiles below `root` up to date with the results that are stored there.
std::vector<Revision> ReviseProfiles(const std::filesystem::path& root,
                                     std::span<const Case> cases);

}  // namespace pir::conformance
