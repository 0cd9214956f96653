// What a run found.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/protocol/message.h"

namespace pir::conformance {

enum class Outcome : uint8_t {
  kPassed,
  kWrongOutput,
  kWronglyAccepted,
  kWronglyRejected,
  kUnsupported,
  kCrashed,
  kTimedOut,
};

/// Indexed by `Outcome`.
inline constexpr std::string_view kOutcomeNames[] = {
    "passed",      "wrong output", "wrongly accepted", "wrongly rejected",
    "unsupported", "crashed",      "timed out",
};

constexpr std::string_view NameOf(Outcome outcome) {
  return kOutcomeNames[static_cast<size_t>(outcome)];
}

struct CaseResult {
  std::string name;
  std::string purpose = {};
  std::string kind = {};
  std::string level = {};
  std::string origin = {};
  std::vector<std::string> ops = {};

  Outcome outcome = Outcome::kPassed;
  /// The expectation is pirkit's answer for the implementation's release, not one in the case.
  bool derived = false;
  /// The diff or the message. Printable.
  std::string detail = {};
  /// The reason that the list of known failures gives, if it lists the case.
  std::string known = {};
  double seconds = 0;

  bool failed() const { return outcome != Outcome::kPassed && outcome != Outcome::kUnsupported; }
  /// The first folder of its name.
  std::string_view topic() const {
    const size_t slash = name.find('/');
    return slash == std::string::npos ? "." : std::string_view(name).substr(0, slash);
  }
};

struct RunResult {
  /// "paddle 3.3.1".
  std::string implementation;
  /// The shell command that, followed by a case's name, runs that case alone.
  std::string rerun = {};
  bool structural = false;
  double seconds = 0;
  /// Sorted by name.
  std::vector<CaseResult> cases = {};
  /// What fails the run besides its cases, such as a stale known failure.
  std::vector<std::string> faults = {};
  /// A report does not keep this.
  Hello hello = {};
};

}  // namespace pir::conformance
