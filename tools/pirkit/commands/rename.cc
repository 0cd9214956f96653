#include <algorithm>
#include <memory>

#include "ir/base/strings.h"
#include "tools/cli/input.h"

namespace pir::cli {
namespace {

struct RenameArguments {
  std::string file;
  std::vector<std::string> pairs;
  InputOptions input;
  OutputOptions output;
};

// The last sign separates, so that an old name may hold one.
Renaming ParsePair(const std::string& pair) {
  const size_t sign = pair.rfind('=');
  if (sign == std::string::npos || sign + 1 == pair.size()) {
    throw UsageError("expected OLD=NEW, but got " + Quote(pair));
  }
  return {pair.substr(0, sign), pair.substr(sign + 1)};
}

int RunRename(RenameArguments& arguments) {
  std::vector<Renaming> renamings(arguments.pairs.size());
  std::ranges::transform(arguments.pairs, renamings.begin(), ParsePair);
  return arguments.output.Convert(arguments.input, arguments.file, {.renamings = renamings});
}

}  // namespace

void DeclareRename(Command& pirkit) {
  const auto arguments = std::make_shared<RenameArguments>();
  Command command = pirkit.Subcommand("rename", "Renames inputs, outputs and parameters");
  command.Option("IN", "", arguments->file, "A program, a model's folder, or -", Need::kRequired);
  command.Option("RENAMINGS", "OLD=NEW", arguments->pairs, "The names to change, all at once",
                 Need::kRequired);
  arguments->output.Declare(command);
  arguments->input.DeclareWithWeights(command);
  command.Footer(
      "a=b b=a swaps two names. Where an input and an output are both named x, x=y renames the\n"
      "input, and output:x=y the output.");
  command.Action([arguments] { return RunRename(*arguments); });
}

}  // namespace pir::cli
