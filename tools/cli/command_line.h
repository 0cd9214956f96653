// What the three programs share: options, exit statuses and output. CLI11 parses the options; it is
// kept behind this header because it takes ten seconds to compile.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <pirkit/ir/diagnostic.h>
#include <pirkit/ir/release.h>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace pir::cli {

inline constexpr int kSuccess = 0;
inline constexpr int kFailure = 1;  ///< Bad input, a failed check or a difference.
inline constexpr int kBadUsage = 2;

/// Arguments that parse, but make no sense. Exits with `kBadUsage`.
class UsageError : public Error {
 public:
  using Error::Error;
};

enum class Need : uint8_t { kOptional, kRequired };

/// A program or one of its commands. A name is "-o,--output" for an option, or "FILE" for a
/// positional argument. The variables must live until the action has run.
class Command {
 public:
  Command(CLI::App& app, std::optional<int>& status) : app_(&app), status_(&status) {}

  Command Subcommand(const std::string& name, const std::string& summary);
  void Flag(const std::string& name, bool& value, const std::string& help);
  /// `placeholder` stands for the value in the help.
  void Option(const std::string& name, const std::string& placeholder, std::string& value,
              const std::string& help, Need need = Need::kOptional);
  /// An option that may be repeated, or a positional argument that takes all the rest.
  void Option(const std::string& name, const std::string& placeholder,
              std::vector<std::string>& values, const std::string& help,
              Need need = Need::kOptional);
  /// A positive number.
  void Option(const std::string& name, const std::string& placeholder, double& value,
              const std::string& help);
  void Option(const std::string& name, const std::string& placeholder, int& value,
              const std::string& help);
  void Option(const std::string& name, std::optional<Release>& value, const std::string& help);
  /// Text below the options, such as examples.
  void Footer(const std::string& text);
  /// What the command does. It returns the exit status, or throws `Error`.
  void Action(std::function<int()> action);

 private:
  CLI::App* app_;
  std::optional<int>* status_;
};

/// Parses the arguments as `declare` describes them, runs the action and reports any error.
int Main(int argc, char** argv, const std::string& name, const std::string& summary,
         const std::function<void(Command&)>& declare);

/// Writes a result to standard output. Throws if that fails.
void WriteOut(std::string_view text);
/// Writes to standard error. A failure is ignored, as there is nowhere to report it.
void WriteErr(std::string_view text);
/// Writes diagnostics to standard error.
void Report(std::span<const Diagnostic> diagnostics);

/// A model's name for a report: as it is, unless it would break the line or act on the terminal.
std::string Shown(std::string_view name);

}  // namespace pir::cli
