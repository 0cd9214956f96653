// The pages of docs/ops/: for each op what it computes, its fields, an example and who runs it.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "conformance/cases/case.h"

namespace pir::conformance {

/// The text of each page, by file name. `folder` holds meanings.txt, and perhaps support.tsv.
/// Throws `Error` if the former lacks an op that has a kernel.
std::map<std::string, std::string> FamilyPages(const std::filesystem::path& folder,
                                               std::span<const Case> cases);

}  // namespace pir::conformance
