// A kind of case: what it asks of an implementation, and when two answers agree. A file foo.cc in
// this folder adds one by defining `Kind FooKind()`. docs/conformance.md has the steps.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/protocol/message.h"

namespace pir::conformance {

/// Two accepted answers to one request, both normalised.
struct Comparison {
  const Request& request;
  const Fields& expected;
  const Fields& actual;
  /// `--structural`: programs need only have the same structure.
  bool structural = false;
};

/// How to grade an implementation of a release for which a case stores no expectation.
enum class OtherReleases : uint8_t {
  kDerive,       ///< Against pirkit's answer for that release.
  kSame,         ///< Against the case's expectation, which holds for every release.
  kUnsupported,  ///< Not at all.
};

struct Kind {
  std::string_view name;
  /// The names that a case may use. An input ending in `?` is optional, one ending in `:` stands
  /// for any number with that prefix, and an option ending in `=` takes a value.
  std::vector<std::string_view> inputs;
  std::vector<std::string_view> options = {};
  /// The outputs that hold a program's text, which `--structural` parses.
  std::vector<std::string_view> programs = {};
  OtherReleases other_releases = OtherReleases::kDerive;
  /// Right answers differ, so a stored one stays for as long as pirkit's agrees with it.
  bool is_approximate = false;

  /// pirkit's answer. Throwing `Error` rejects the input with that message.
  Answer (*run)(const Request& request) = nullptr;
  /// Optional. The inputs for another implementation than pirkit, which reads `format` for
  /// `release`. Throwing `Error` makes the case unsupported there.
  Fields (*prepare)(const Request& request, Release release, std::string_view format) = nullptr;
  /// Optional. Brings an output to the form that is stored and compared, and leaves that form be.
  void (*normalize)(Field& output) = nullptr;
  /// Optional, in place of `CompareOutputs`. Returns the difference for a person to read, or
  /// nothing. Throwing `Error` counts as a difference.
  std::string (*compare)(const Comparison& comparison) = nullptr;
};

std::span<const Kind> AllKinds();
const Kind* FindKind(std::string_view name);

/// What is wrong with the names of the request's inputs and options, or nothing.
std::string CheckRequest(const Kind& kind, const Request& request);

/// Applies `kind.normalize`, and ends each text with one newline and the message with none.
void Normalize(const Kind& kind, Answer& answer);

/// The usual comparison: each expected output is there and is the same. Others are ignored.
std::string CompareOutputs(const Comparison& comparison);

}  // namespace pir::conformance
