// Keeps the expectations and origins of cases true.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "conformance/cases/case.h"
#include "conformance/protocol/implementation.h"

namespace pir::conformance {

/// What is to become of one file.
struct Revision {
  std::filesystem::path path;
  /// Its new text; empty if it stays as it is.
  std::string text = {};
  /// What changes, or why the change is refused.
  std::string note = {};
  bool refused = false;
};

/// Replaces expectations by pirkit's answers, and lowers the origins of those that change. Refuses
/// a crash, a changed verdict and any change to a frozen case. Returns nothing for other cases.
std::vector<Revision> Bless(std::span<const Case> cases, const Launch& pirkit);

/// Adds the implementation to the origin of each case whose stored expectation it gives, and takes
/// it from the others. Changes no expectation.
std::vector<Revision> Confirm(std::span<const Case> cases, const Launch& launch);

/// Brings the op reference and the status table in `docs` up to date with the specs and rules, if
/// the folder has them; and the pages of ops/ with `cases` too, if it has ops/meanings.txt.
std::vector<Revision> ReviseDocs(const std::filesystem::path& docs,
                                 std::span<const Case> cases = {});

struct ImportOptions {
  std::filesystem::path folder;
  /// The values of the case's keys. Without a purpose, it lists the ops.
  std::string purpose = {};
  std::string level = "required";
  std::string options = "like-paddle";
};

/// A new `translate` case, still without an expectation, for the legacy program in `model`. Throws
/// if its file exists.
Case ImportCase(const std::filesystem::path& model, const ImportOptions& options);

}  // namespace pir::conformance
