#include "tools/cli/command_line.h"

#include <algorithm>
#include <new>
#include <sstream>
#include <system_error>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "ir/base/memory.h"
#include "ir/base/strings.h"
#include "ir/base/system/console.h"
#include "ir/base/system/pages.h"
#include "ir/base/version.h"

namespace pir::cli {
namespace {

CLI::Option* Describe(CLI::Option* option, const std::string& placeholder, Need need) {
  return option->type_name(placeholder)->required(need == Need::kRequired);
}

CLI::Validator Positive() {
  return {[](const std::string& text) {
            return ParseNumber<double>(text).value_or(0) > 0
                       ? ""
                       : Quote(text) + " is not a positive number";
          },
          ""};
}

int RefuseUsage(const CLI::App& app, std::string_view message) {
  std::string command = app.get_name();
  for (const CLI::App* const sub : app.get_subcommands()) command += " " + sub->get_name();
  WriteErr(fmt::format("{0}: {1}\nRun '{0} --help' for usage.\n", command, message));
  return kBadUsage;
}

// CLI11 would only say that it did not expect the word.
std::string CheckCommandName(const CLI::App& app, std::string_view word) {
  std::vector<std::string_view> names;
  for (const CLI::App* const sub : app.get_subcommands({})) names.emplace_back(sub->get_name());
  if (names.empty() || word.starts_with('-') ||
      std::find(names.begin(), names.end(), word) != names.end()) {
    return {};
  }
  return "unknown command " + Quote(word) + DidYouMean(word, names);
}

// Runs the action that `arguments` select, which sets `status`.
int Dispatch(CLI::App& app, const std::vector<std::string>& arguments,
             const std::optional<int>& status) {
  std::vector<const char*> words(arguments.size());
  std::ranges::transform(arguments, words.begin(),
                         [](const std::string& word) { return word.c_str(); });
  if (words.size() > 1 && words[1] == std::string_view("help") &&
      app.get_require_subcommand_max() > 0) {
    words.erase(words.begin() + 1);
    words.push_back("--help");
  }
  const std::string fault = words.size() > 1 ? CheckCommandName(app, words[1]) : "";
  if (!fault.empty()) return RefuseUsage(app, fault);
  try {
    app.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0) return RefuseUsage(app, error.what());
    std::ostringstream help;
    app.exit(error, help);
    WriteOut(help.str());
    return kSuccess;
  }
  if (!status) WriteErr(app.help());
  return status.value_or(kBadUsage);
}

}  // namespace

Command Command::Subcommand(const std::string& name, const std::string& summary) {
  app_->require_subcommand(0, 1);
  return Command(*app_->add_subcommand(name, summary)->group("Commands")->footer(std::string()),
                 *status_);
}

void Command::Flag(const std::string& name, bool& value, const std::string& help) {
  app_->add_flag(name, value, help);
}

void Command::Option(const std::string& name, const std::string& placeholder, std::string& value,
                     const std::string& help, Need need) {
  Describe(app_->add_option(name, value, help), placeholder, need);
}

void Command::Option(const std::string& name, const std::string& placeholder,
                     std::vector<std::string>& values, const std::string& help, Need need) {
  Describe(app_->add_option(name, values, help), placeholder, need)
      ->allow_extra_args(!name.starts_with('-'));
}

void Command::Option(const std::string& name, const std::string& placeholder, double& value,
                     const std::string& help) {
  app_->add_option(name, value, help)->type_name(placeholder)->check(Positive());
}

void Command::Option(const std::string& name, const std::string& placeholder, int& value,
                     const std::string& help) {
  app_->add_option(name, value, help)->type_name(placeholder)->check(Positive());
}

void Command::Option(const std::string& name, std::optional<Release>& value,
                     const std::string& help) {
  std::string choices;
  for (const ReleaseInfo& info : AllReleases()) {
    choices = fmt::format("{}{}{}", info.name, choices.empty() ? "" : ", ", choices);
  }
  const auto set = [&value, name, choices](const std::string& text) {
    value = ReleaseOfVersion(text);
    if (!value) throw CLI::ValidationError(name, Quote(text) + " is not one of " + choices);
  };
  app_->add_option_function<std::string>(name, set, help + ": " + choices)->type_name("RELEASE");
}

void Command::Footer(const std::string& text) { app_->footer(text); }

void Command::Action(std::function<int()> action) {
  app_->callback([status = status_, action = std::move(action)] { *status = action(); });
}

int Main(int argc, char** argv, const std::string& name, const std::string& summary,
         const std::function<void(Command&)>& declare) {
  // A typical model fits in that page, which spares the command hundreds of page faults.
  os::StartHeapOnHugePage(kHugePage);
  const std::vector<std::string> arguments = os::StartProgram(argc, argv);
  CLI::App app(summary, name);
  app.allow_windows_style_options(false);  // It would take /models/a for an option.
  app.set_version_flag("--version", name + " " PIRKIT_VERSION);
  std::optional<int> status;
  Command command(app, status);
  declare(command);
  try {
    return Dispatch(app, arguments, status);
  } catch (const UsageError& error) {
    return RefuseUsage(app, error.diagnostics()[0].message);
  } catch (const Error& error) {
    Report(error.diagnostics());
  } catch (const std::bad_alloc&) {
    WriteErr("error: out of memory\n");
  } catch (const std::exception& error) {
    WriteErr(fmt::format("error: {}\n", error.what()));
  }
  return kFailure;
}

void WriteOut(std::string_view text) {
  if (const std::error_code error = os::Print(os::Stream::kOutput, text)) {
    throw Error("cannot write: " + error.message(), {}, "<stdout>");
  }
}

void WriteErr(std::string_view text) { std::ignore = os::Print(os::Stream::kErrors, text); }

void Report(std::span<const Diagnostic> diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) WriteErr(diagnostic.ToString() + '\n');
}

std::string Shown(std::string_view name) {
  const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7F; };
  return name.empty() || std::ranges::any_of(name, is_control) ? Quote(name) : std::string(name);
}

}  // namespace pir::cli
