#include <memory>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <pirkit/translate/convert.h>

#include "ir/base/strings.h"
#include "tools/cli/command_line.h"
#include "tools/cli/input.h"

namespace pir::cli {
namespace {

struct Arguments {
  std::string file;
  std::vector<std::string> shapes;
  InputOptions input;
  OutputOptions output;
};

InputShape ParseShape(std::string_view text) {
  const auto refuse = [&] {
    throw UsageError(fmt::format("--input-shape takes NAME=1,3,640,640, not {}", Quote(text)));
  };
  const size_t equals = text.rfind('=');
  if (equals == std::string_view::npos || equals == 0) refuse();
  InputShape shape{.name = std::string(text.substr(0, equals))};
  const std::string_view sizes = text.substr(equals + 1);
  for (size_t start = 0; !sizes.empty() && start <= sizes.size();) {
    const std::string_view piece = sizes.substr(start, sizes.find(',', start) - start);
    const std::optional<int64_t> size = ParseNumber<int64_t>(Trim(piece));
    if (!size || *size < kDynamic) refuse();
    shape.dims.push_back(*size);
    start += piece.size() + 1;
  }
  return shape;
}

int Run(Arguments& arguments) {
  arguments.output.Check(arguments.input);
  ConvertOptions options{.load = arguments.input.options(),
                         .force = arguments.output.force(),
                         .progress = TerminalProgress()};
  for (const std::string& text : arguments.shapes) options.input_shapes.push_back(ParseShape(text));
  const std::vector<Diagnostic> notes = Convert(arguments.file, arguments.output.path(), options);
  options.progress = {};  // Wipes its line.
  Report(notes);
  return kSuccess;
}

}  // namespace

void DeclareConvert(Command& pirkit) {
  const auto arguments = std::make_shared<Arguments>();
  Command command =
      pirkit.Subcommand("convert", "Writes a model in another format or for another release");
  command.Option("IN", "", arguments->file, "A program, a model's folder, or -", Need::kRequired);
  arguments->output.Declare(command);
  arguments->input.DeclareWithWeights(command);
  command.Option("--input-shape", "NAME=1,3,640,640", arguments->shapes,
                 "Fixes the sizes of an input, and of all that follows from it");
  command.Footer(
      "Examples:\n"
      "  pirkit convert inference.json -o old/inference.pdmodel\n"
      "  pirkit convert inference.json -o old/inference.json --target 3.0\n"
      "  pirkit convert inference.pdmodel -o inference.json");
  command.Action([arguments] { return Run(*arguments); });
}

}  // namespace pir::cli
