#include <memory>
#include <string>
#include <vector>

#include <pirkit/model/convert.h>

#include "tools/cli/command_line.h"
#include "tools/cli/input.h"

namespace pir::cli {
namespace {

struct ConvertArguments {
  std::string file;
  std::vector<std::string> shapes;
  bool check = false;
  InputOptions input;
  OutputOptions output;
};

int RunConvert(ConvertArguments& arguments) {
  ConvertOptions options{.check = arguments.check};
  try {
    for (const std::string& text : arguments.shapes) {
      options.input_shapes.push_back(ParseInputShape(text));
    }
  } catch (const Error& error) {
    throw UsageError(error.diagnostics());
  }
  return arguments.output.Convert(arguments.input, arguments.file, options);
}

}  // namespace

void DeclareConvert(Command& pirkit) {
  const auto arguments = std::make_shared<ConvertArguments>();
  Command command =
      pirkit.Subcommand("convert", "Writes a model in another format or for another release");
  command.Option("IN", "", arguments->file, "A program, a model's folder, or -", Need::kRequired);
  arguments->output.Declare(command);
  arguments->input.DeclareWithWeights(command);
  command.Option("--input-shape", "NAME=1,3,640,640", arguments->shapes,
                 "Fixes the sizes of an input, and of all that follows from it");
  command.Flag("--check", arguments->check,
               "Runs the result beside the input, and writes it only if the two agree");
  command.Footer(
      "Examples:\n"
      "  pirkit convert export/ -o legacy/inference.pdmodel\n"
      "  pirkit convert export/ -o old/inference.json --target 3.0\n"
      "  pirkit convert inference.pdmodel -o inference.json --check");
  command.Action([arguments] { return RunConvert(*arguments); });
}

}  // namespace pir::cli
