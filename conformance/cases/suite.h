// A folder of cases.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/cases/case.h"

namespace pir::conformance {

struct Suite {
  /// The cases that were selected, sorted by name.
  std::vector<Case> cases;
  /// The names of all its cases, sorted.
  std::vector<std::string> names;
};

/// Whether `glob` matches `name` or a folder above it. `*` also matches `/`.
bool Matches(const std::string& glob, const std::string& name);

/// Reads the cases below `root` that one of `filters` matches, or all if there are no filters.
/// `root` may be one file. Throws with the faults of all files, or if a filter matches nothing.
Suite LoadSuite(const std::filesystem::path& root, std::span<const std::string> filters = {});

/// Writes each case as a folder of plain files, and `manifest.json`, into a new or empty folder.
void ExportCases(std::span<const Case> cases, const std::filesystem::path& folder);

}  // namespace pir::conformance
