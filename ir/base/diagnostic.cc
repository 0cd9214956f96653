#include <pirkit/ir/diagnostic.h>

#include <utility>

#include <fmt/format.h>

namespace pir {

std::string Location::ToString() const {
  switch (kind_) {
    case Kind::kLegacy: return fmt::format("block {}, op {}", block(), op());
    case Kind::kText:
      return column() == 0 ? std::to_string(line()) : fmt::format("{}:{}", line(), column());
    case Kind::kByte: return fmt::format("byte {}", offset());
    case Kind::kUnknown: break;
  }
  return {};
}

std::string_view Name(Severity severity) {
  constexpr std::string_view kSeverities[] = {"note", "warning", "error"};
  return kSeverities[static_cast<size_t>(severity)];
}

std::string Diagnostic::ToString() const {
  std::string text = file;
  if (location.kind() != Location::Kind::kUnknown) {
    // Editors follow "file:12:5", so a text location takes no space.
    if (!text.empty()) text += location.kind() == Location::Kind::kText ? ":" : ": ";
    text += location.ToString();
  }
  if (!text.empty()) text += ": ";
  text += fmt::format("{}: {}", Name(severity), message);
  if (!rule.empty()) text += fmt::format(" [{}]", rule);
  for (const std::string& note : notes) text += "\n  " + note;
  return text;
}

Error::Error(std::string message, Location location, std::string file)
    : Error(std::vector<Diagnostic>{
          {.message = std::move(message), .location = location, .file = std::move(file)}}) {}

Error::Error(std::vector<Diagnostic> diagnostics) : diagnostics_(std::move(diagnostics)) {
  if (diagnostics_.empty()) diagnostics_.push_back({.message = "unknown error"});
  for (const Diagnostic& diagnostic : diagnostics_) {
    if (!text_.empty()) text_ += '\n';
    text_ += diagnostic.ToString();
  }
}

Error Error::InFile(std::string_view file) const {
  std::vector<Diagnostic> placed = diagnostics_;
  for (Diagnostic& diagnostic : placed) {
    if (diagnostic.file.empty()) diagnostic.file = file;
  }
  return Error(std::move(placed));
}

}  // namespace pir
