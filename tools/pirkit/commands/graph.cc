#include <memory>

#include <pirkit/model/graph.h>

#include "model/graph/graph.h"
#include "tools/cli/input.h"

namespace pir::cli {
namespace {

struct GraphArguments {
  std::string file;
  std::string output;
  std::string around;
  int depth = 0;
  bool json = false;
  InputOptions input;
};

int RunGraph(GraphArguments& arguments) {
  GraphOptions options{.around = arguments.around};
  if (arguments.depth > 0) {
    if (options.around.empty()) throw UsageError("--depth needs --around");
    options.depth = arguments.depth;
  }
  const bool is_printed = arguments.output.empty() || arguments.output == "-";
  if (arguments.json && !is_printed) throw UsageError("--json is printed, and takes no -o");
  try {
    if (!is_printed) model::PictureFormatOf(arguments.output);
  } catch (const Error& error) {
    throw UsageError(error.diagnostics());
  }
  const Model model = arguments.input.Load(arguments.file);
  if (arguments.json) {
    WriteOut(model::WriteGraphJson(model::DescribeGraph(model, options)));
  } else if (is_printed) {
    WriteOut(DrawDot(model, options));
  } else {
    SaveGraph(model, arguments.output, options);
  }
  return kSuccess;
}

}  // namespace

void DeclareGraph(Command& pirkit) {
  const auto arguments = std::make_shared<GraphArguments>();
  Command command = pirkit.Subcommand("graph", "Draws a program");
  command.Option("MODEL", "", arguments->file, "A program, a model's folder, or -",
                 Need::kRequired);
  command.Option("-o,--output", "OUT", arguments->output,
                 "The .dot or .svg file to write; by default DOT goes to standard output");
  command.Option("--around", "NAME", arguments->around,
                 "Draws only the neighbourhood of this value: a name, or a number such as %12");
  command.Option("--depth", "N", arguments->depth,
                 "How many ops the neighbourhood reaches each way; by default 3");
  command.Flag("--json", arguments->json, "Prints the nodes and edges as JSON");
  arguments->input.Declare(command);
  command.Footer(
      "SVG needs Graphviz's 'dot' program. The picture shows names that 'pirkit extract' takes.");
  command.Action([arguments] { return RunGraph(*arguments); });
}

}  // namespace pir::cli
