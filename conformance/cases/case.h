// One case, and its file. docs/cases.md defines the format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/kinds/kind.h"
#include "conformance/protocol/message.h"

namespace pir::conformance {

inline constexpr std::string_view kCaseSignature = "pirkit-case 1";
inline constexpr std::string_view kLevels[] = {"required", "upgrade", "correction"};

/// The two origins that name no implementation.
inline constexpr std::string_view kOwnOrigin = "pirkit";
inline constexpr std::string_view kCorrectionOrigin = "correction";

struct Case {
  /// Its path below the suite, without ".case".
  std::string name;
  std::filesystem::path path;

  std::string purpose;
  const Kind* kind = nullptr;
  /// One of `kLevels`.
  std::string level;
  /// One of the two origins above, or the implementations that confirm it, as "paddle 3.3.1".
  std::vector<std::string> origin;
  /// Why Paddle cannot confirm it.
  std::string unconfirmed;
  bool frozen = false;
  /// It names its release, and says nothing of those for which it stores no expectation.
  bool pinned = false;

  Request request;
  /// Normalised. A new case lacks the one for `request.release`.
  std::map<Release, Answer> expected;
  /// The text before the first expectation, which is written back as it was.
  std::string head;

  std::string Origin() const;
  bool IsConfirmedBy(std::string_view implementation) const;
  bool IsInvalid() const;
  /// Whether it is a `run` case with a program as text, and outputs.
  bool HasValues() const;
  Request RequestFor(Release release) const;
};

/// Throws `Error` with the line of a fault.
Case ParseCase(std::string_view text);
/// The head with its origin brought up to date, then the expectations.
std::string PrintCase(const Case& test);
/// The sections that hold the expectations.
std::string PrintExpectations(const Case& test);

/// The types of the ops in its legacy inputs, sorted.
std::vector<std::string> LegacyOpsOf(const Case& test);
/// The PIR ops that its inputs and outputs show as text, sorted.
std::vector<std::string> PirOpsOf(const Case& test);
/// Whether the op only takes a value into a program, or out of it.
bool IsPort(std::string_view op);
/// The PIR ops that the case is about, sorted. For a `run` case that is the op with which its name
/// starts, or else all that are neither ports nor constants.
std::vector<std::string> SubjectsOf(const Case& test);

}  // namespace pir::conformance
