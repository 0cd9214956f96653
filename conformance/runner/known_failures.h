// An implementation's list of the cases that it is known to fail. docs/conformance.md has the form.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/runner/result.h"

namespace pir::conformance {

/// What like failures have in common: the kind, the level, the outcome and the gist of the message.
std::string CauseOf(const CaseResult& result);

class KnownFailures {
 public:
  /// `file` names the text in messages. Throws `Error`.
  KnownFailures(std::string_view text, std::string file);

  /// Gives each listed failure its reason. An entry is a fault of the run if it matches none of
  /// `names`, which are all the suite's, or if it matches a case that did not fail.
  void Apply(std::span<const std::string> names, RunResult& run) const;

  /// Mends those entries, and files each new failure under the group that names its cause, or else
  /// under a new one. Returns the reasons of the new groups.
  std::vector<std::string> Update(std::span<const std::string> names, const RunResult& run);

  std::string Print() const;

 private:
  struct Entry {
    std::string glob;
    uint32_t line = 0;
  };
  struct Group {
    /// Its reason, causes and comments, as written.
    std::string heading = {};
    std::string reason = {};
    std::vector<std::string> causes = {};
    std::vector<Entry> entries = {};

    bool Names(const std::string& cause) const;
  };

  std::string file_;
  std::string preamble_;
  std::vector<Group> groups_;
};

}  // namespace pir::conformance
