#include <memory>

#include "ir/base/file.h"
#include "tools/cli/input.h"

namespace pir::cli {

void DeclareTranslate(Command& pirkit) {
  struct Arguments {
    std::string model;
    InputOptions input;
    bool param_map = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  Command command = pirkit.Subcommand("translate", "Prints a legacy program as PIR");
  command.Option("MODEL", "", arguments->model,
                 "A .pdmodel file, a model's folder, or - for standard input", Need::kRequired);
  command.Flag("--param-map", arguments->param_map,
               "Also prints which values each variable became");
  arguments->input.Declare(command);
  command.Footer(
      "Examples:\n  pirkit translate inference.pdmodel\n"
      "  pirkit translate model_folder --target 2.6 --param-map");
  command.Action([arguments] {
    const Model model = arguments->input.Load(arguments->model);
    if (model.format != Format::kLegacy) {
      throw Error("this is PIR already, not a legacy program; 'pirkit print' shows it", {},
                  DisplayName(arguments->model));
    }
    Report(model.notes);
    WriteOut(PrintModel(model));
    if (arguments->param_map)
      WriteOut("\n" + model.param_map.ToString(model.program.release()) + "\n");
    return kSuccess;
  });
}

}  // namespace pir::cli
