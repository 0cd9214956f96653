#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <pirkit/analysis/verifier.h>
#include <pirkit/model/inspect.h>

#include "ir/base/file.h"
#include "ir/base/json_writer.h"
#include "tools/cli/command_line.h"
#include "tools/cli/input.h"

namespace pir::cli {
namespace {

struct VerifyArguments {
  std::vector<std::string> files;
  bool strict = false;
  bool json = false;
  InputOptions input;
};

size_t Count(const std::vector<Diagnostic>& found, Severity severity) {
  return std::ranges::count(found, severity, &Diagnostic::severity);
}

std::string Tally(const std::vector<Diagnostic>& found) {
  const size_t errors = Count(found, Severity::kError);
  const size_t warnings = Count(found, Severity::kWarning);
  std::string text = errors == 0 ? "ok" : fmt::format("{} error{}", errors, errors > 1 ? "s" : "");
  if (warnings > 0) text += fmt::format(", {} warning{}", warnings, warnings > 1 ? "s" : "");
  return text;
}

void WriteFile(JsonWriter& json, const std::string& name, const std::vector<Diagnostic>& found) {
  json.BeginObject().Field("file", name).Field("ok", !HasErrors(found));
  json.Field("errors", Count(found, Severity::kError));
  json.Field("warnings", Count(found, Severity::kWarning));
  json.Key("diagnostics").BeginArray();
  for (const Diagnostic& diagnostic : found) {
    json.BeginObject().Field("severity", Name(diagnostic.severity));
    json.Field("rule", diagnostic.rule).Field("location", diagnostic.location.ToString());
    json.Field("message", diagnostic.message).EndObject();
  }
  json.EndArray().EndObject();
}

int RunVerify(VerifyArguments& arguments) {
  if (std::ranges::count(arguments.files, "-") > 1) {
    throw UsageError("only one program can come from standard input");
  }
  const LoadOptions& options = arguments.input.options();
  JsonWriter json;
  json.BeginObject().Field("version", 1).Key("files").BeginArray();
  bool ok = true;
  for (const std::string& path : arguments.files) {
    const std::vector<Diagnostic> found = VerifyModel(path, options, arguments.strict);
    ok = ok && !HasErrors(found);
    if (arguments.json) {
      WriteFile(json, DisplayName(path), found);
    } else {
      Report(found);
      WriteOut(fmt::format("{}: {}\n", DisplayName(path), Tally(found)));
    }
  }
  if (arguments.json) WriteOut(json.EndArray().Field("ok", ok).EndObject().str() + '\n');
  return ok ? kSuccess : kFailure;
}

}  // namespace

void DeclareVerify(Command& pirkit) {
  const auto arguments = std::make_shared<VerifyArguments>();
  Command command = pirkit.Subcommand("verify", "Reports every broken rule");
  command.Option("FILE", "", arguments->files, "Programs, models' folders, or -", Need::kRequired);
  command.Flag("--strict", arguments->strict, "Counts warnings as errors");
  command.Flag("--json", arguments->json, "Reports as JSON");
  arguments->input.Declare(command);
  command.Footer(
      "Exits with 1 if any file has an error. A declared type that contradicts its op is a\n"
      "warning. docs/rules.md states each rule under its number.\n"
      "\n"
      "Examples:\n"
      "  pirkit verify inference.json\n"
      "  pirkit verify --strict --like-paddle inference.pdmodel");
  command.Action([arguments] { return RunVerify(*arguments); });
}

}  // namespace pir::cli
