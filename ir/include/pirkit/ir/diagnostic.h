#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include <pirkit/ir/location.h>

namespace pir {

enum class Severity : uint8_t { kNote, kWarning, kError };

/// "note", "warning" or "error".
std::string_view Name(Severity severity);

/// One finding about an input.
struct Diagnostic {
  Severity severity = Severity::kError;
  std::string message = {};
  Location location = {};
  std::string file = {};
  /// The numbered rule or named correction behind the finding, if any.
  std::string rule = {};
  /// Lines shown below the message, such as the source line and a caret.
  std::vector<std::string> notes = {};

  /// "file:place: error: message [rule]", then a line for each note. No final newline.
  std::string ToString() const;
};

/// What pirkit throws for bad input and for misuse. Holds at least one diagnostic.
class Error : public std::exception {
 public:
  explicit Error(std::string message, Location location = {}, std::string file = {});
  explicit Error(std::vector<Diagnostic> diagnostics);

  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
  const char* what() const noexcept override { return text_.c_str(); }

  /// A copy in which the diagnostics that name no file name `file`.
  Error InFile(std::string_view file) const;

 private:
  std::vector<Diagnostic> diagnostics_;
  std::string text_;
};

}  // namespace pir
