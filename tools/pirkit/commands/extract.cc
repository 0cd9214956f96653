#include <memory>

#include "ir/base/strings.h"
#include "tools/cli/input.h"

namespace pir::cli {
namespace {

struct ExtractArguments {
  std::string file;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  InputOptions input;
  OutputOptions output;
};

std::vector<std::string> SplitLists(const std::vector<std::string>& lists,
                                    const std::string& option) {
  std::vector<std::string> names;
  for (const std::string& list : lists) {
    const std::vector<std::string_view> pieces = Split(list, ",");
    if (pieces.empty()) throw UsageError(option + " needs at least one name");
    names.insert(names.end(), pieces.begin(), pieces.end());
  }
  return names;
}

int RunExtract(ExtractArguments& arguments) {
  return arguments.output.Convert(arguments.input, arguments.file,
                                  {.inputs = SplitLists(arguments.inputs, "--inputs"),
                                   .outputs = SplitLists(arguments.outputs, "--outputs")});
}

}  // namespace

void DeclareExtract(Command& pirkit) {
  const auto arguments = std::make_shared<ExtractArguments>();
  Command command = pirkit.Subcommand("extract", "Cuts out a subgraph");
  command.Option("IN", "", arguments->file, "A program, a model's folder, or -", Need::kRequired);
  command.Option("--inputs", "A,B", arguments->inputs,
                 "The new inputs; by default those of the model that the outputs need");
  command.Option("--outputs", "C,D", arguments->outputs, "The new outputs", Need::kRequired);
  arguments->output.Declare(command);
  arguments->input.DeclareWithWeights(command);
  command.Footer(
      "Give the names that 'pirkit names' lists, or a value as 'pirkit print' numbers it: %12.");
  command.Action([arguments] { return RunExtract(*arguments); });
}

}  // namespace pir::cli
