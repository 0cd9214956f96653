// The three messages of the protocol, and their form as JSON lines. docs/protocol.md defines them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <pirkit/ir/release.h>

#include "ir/base/json_writer.h"

namespace pir::conformance {

inline constexpr int kProtocolVersion = 1;
/// A longer line is a flood.
inline constexpr size_t kLongestMessage = size_t{64} << 20;

/// A named input or output.
struct Field {
  std::string name;
  std::string bytes;
  /// Travels as base64. Otherwise it is UTF-8 text.
  bool is_binary = false;

  bool operator==(const Field&) const = default;
};
using Fields = std::vector<Field>;

const Field* FindField(const Fields& fields, std::string_view name);

/// What an implementation says about itself when it starts.
struct Hello {
  std::string name;
  std::string version;
  /// The releases whose behaviour it has, the preferred one first.
  std::vector<Release> releases;
  std::vector<std::string> kinds;
  /// "json" or "pdmodel", the preferred one first. Empty for its release's own.
  std::vector<std::string> formats = {};

  /// "paddle 3.3.1".
  std::string Title() const { return version.empty() ? name : name + " " + version; }
  bool IsPirkit() const { return name == "pirkit"; }
};

struct Request {
  std::string kind;
  Release release = kDefaultRelease;
  /// A flag has an empty value.
  std::map<std::string, std::string, std::less<>> options = {};
  Fields inputs = {};

  bool Has(std::string_view option) const { return options.contains(option); }
  std::string_view Option(std::string_view option, std::string_view fallback = {}) const;
  /// Throws `std::invalid_argument` if it is missing, which is no rejection.
  const std::string& Input(std::string_view name) const;
};

struct Answer {
  /// Only the runner gives `kTimedOut`.
  enum class Status : uint8_t { kOk, kRejected, kUnsupported, kCrashed, kTimedOut };

  Status status = Status::kOk;
  Fields outputs = {};
  std::string message = {};

  bool operator==(const Answer&) const = default;
};

/// Each gives one line, with its newline. An answer repeats the `id` of its request.
std::string Encode(const Hello& hello);
std::string Encode(const Request& request, int64_t id);
std::string Encode(const Answer& answer, int64_t id);
/// Writes the member "options" of a request.
void WriteOptions(JsonWriter& json, const Request& request);

/// Each throws `Error` if the line is not that message.
Hello DecodeHello(std::string_view line);
Request DecodeRequest(std::string_view line, int64_t& id);
Answer DecodeAnswer(std::string_view line, int64_t id);

}  // namespace pir::conformance
