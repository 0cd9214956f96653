#include "tools/pirkit/commands/convert.h"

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

int RunConvert(ConvertArguments& arguments, bool simplifies) {
  ConvertOptions options{.check = arguments.check, .simplify = simplifies};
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

void DeclareConversion(Command& command, bool simplifies) {
  const auto arguments = std::make_shared<ConvertArguments>();
  command.Option("IN", "", arguments->file, "A program, a model's folder, or -", Need::kRequired);
  arguments->output.Declare(command);
  arguments->input.DeclareWithWeights(command);
  command.Option("--input-shape", "NAME=1,3,640,640", arguments->shapes,
                 "Fixes the sizes of an input, and of all that follows from it; 'any' frees a "
                 "size, and -1 leaves it");
  command.Flag("--check", arguments->check,
               "Runs the result beside the input, and writes it only if the two agree");
  command.Action([arguments, simplifies] { return RunConvert(*arguments, simplifies); });
}

void DeclareConvert(Command& pirkit) {
  Command command =
      pirkit.Subcommand("convert", "Writes a model in another format or for another release");
  DeclareConversion(command, /*simplifies=*/false);
  command.Footer(
      "Examples:\n"
      "  pirkit convert export/ -o legacy/inference.pdmodel\n"
      "  pirkit convert export/ -o old/inference.json --target 3.0\n"
      "  pirkit convert inference.pdmodel -o inference.json --check");
}

}  // namespace pir::cli
