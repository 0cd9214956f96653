#include <memory>

#include <pirkit/ir/text.h>
#include <pirkit/translate/translate.h>

#include "ir/base/file.h"
#include "tools/cli/command_line.h"

namespace pir::cli {

void DeclareTranslate(Command& pirkit) {
  struct Arguments {
    std::string model;
    std::optional<Release> target;
    bool param_map = false;
    TranslateOptions options;
  };
  const auto arguments = std::make_shared<Arguments>();
  Command command = pirkit.Subcommand("translate", "Print a legacy program as PIR");
  command.Option("MODEL", "", arguments->model, "A .pdmodel file, a model's folder, or -",
                 Need::kRequired);
  command.Option("--target", arguments->target, "The release");
  command.Flag("--param-map", arguments->param_map, "Also print which values each variable became");
  command.Flag("--keep-unknown", arguments->options.keep_unknown, "Carry unknown ops through");
  command.Flag("--like-paddle", arguments->options.like_paddle, "Turn corrections off");
  command.Action([arguments] {
    arguments->options.target = arguments->target.value_or(kDefaultRelease);
    const Translation result = Translate(ReadFile(arguments->model), arguments->options);
    WriteOut(Print(result.program));
    if (arguments->param_map)
      WriteOut("\n" + result.param_map.ToString(result.program.release()) + "\n");
    return kSuccess;
  });
}

}  // namespace pir::cli
