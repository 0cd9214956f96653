#include <memory>
#include <string>

#include "tools/cli/command_line.h"
#include "tools/cli/input.h"

namespace pir::cli {
namespace {

struct PrintArguments {
  std::string file;
  bool exact = false;
  InputOptions input;
};

int RunPrint(PrintArguments& arguments) {
  const Model model = arguments.input.Load(arguments.file);
  Report(model.notes);
  WriteOut(PrintModel(model, arguments.exact));
  return kSuccess;
}

}  // namespace

void DeclarePrint(Command& pirkit) {
  const auto arguments = std::make_shared<PrintArguments>();
  Command command = pirkit.Subcommand("print", "Prints any program as text");
  command.Option("FILE", "", arguments->file, "A program, a model's folder, or -", Need::kRequired);
  command.Flag("--exact", arguments->exact,
               "Prints text that loses nothing when it is read back, in place of Paddle's");
  arguments->input.Declare(command);
  command.Footer(
      "Examples:\n"
      "  pirkit print inference.json\n"
      "  pirkit print inference.json --exact > inference.pir\n"
      "  pirkit print pasted.txt --target 2.6");
  command.Action([arguments] { return RunPrint(*arguments); });
}

}  // namespace pir::cli
