#include <memory>

#include <pirkit/model/check.h>

#include "conformance/check/check.h"
#include "tools/cli/input.h"
#include "tools/cli/running.h"

namespace pir::cli {
namespace {

struct CheckArguments {
  std::string files[2];
  conformance::Launch launch = {.timeout_seconds = 300};
  std::string folder;
  bool json = false;
  InputOptions input;
  RunningOptions running;
};

CheckReport CheckRuntime(CheckArguments& arguments) {
  const RunOptions options = arguments.running.options();
  if (!arguments.files[1].empty() || !options.outputs.empty())
    throw UsageError("--impl goes with one model, and not with --outputs");
  const Model model = arguments.input.Load(arguments.files[0]);
  return CheckImplementation(model, arguments.launch, arguments.running.ReadFeeds(), options,
                             arguments.folder);
}

CheckReport CheckModels(CheckArguments& arguments) {
  if (arguments.files[1].empty()) throw UsageError("name a second model, or a runtime with --impl");
  if (!arguments.folder.empty()) throw UsageError("-o goes only with --impl");
  if (arguments.files[0] == "-" && arguments.files[1] == "-")
    throw UsageError("only one model can come from standard input");
  const RunOptions options = arguments.running.options();
  const Model a = arguments.input.Load(arguments.files[0]);
  const Model b = arguments.input.Load(arguments.files[1]);
  return Check(a, b, arguments.running.ReadFeeds(), options);
}

int RunCheck(CheckArguments& arguments) {
  const CheckReport report =
      arguments.launch.command.empty() ? CheckModels(arguments) : CheckRuntime(arguments);
  WriteOut(arguments.json ? report.ToJson() : report.ToString());
  return report.agreement == Agreement::kDifferent ? kFailure : kSuccess;
}

}  // namespace

void DeclareCheck(Command& pirkit) {
  const auto arguments = std::make_shared<CheckArguments>();
  Command command = pirkit.Subcommand("check", "Runs two models, and finds where they part");
  command.Option("A", "", arguments->files[0], "A program, a model's folder, or -",
                 Need::kRequired);
  command.Option("B", "", arguments->files[1], "The model to compare it with");
  command.Option("--impl", "CMD", arguments->launch.command,
                 "In place of B: the adapter of a runtime to compare pirkit with");
  command.Option("-o,--output", "DIR", arguments->folder,
                 "With --impl: a new folder for the smallest model that shows a difference");
  command.Option("--timeout", "SECONDS", arguments->launch.timeout_seconds,
                 "With --impl: for each run. By default 300");
  arguments->running.Declare(command);
  command.Flag("--json", arguments->json, "Prints the report as JSON");
  arguments->input.DeclareWithWeights(command);
  command.Footer(
      "Exits with 1 if they differ by more than rounding.\n\n"
      "Examples:\n"
      "  pirkit check export/ legacy/\n"
      "  pirkit check export/ --impl 'pirkit-adapter openvino' -o bug/\n"
      "  pirkit check inference.pdmodel inference.json --feeds feeds.npz");
  command.Action([arguments] { return RunCheck(*arguments); });
}

}  // namespace pir::cli
