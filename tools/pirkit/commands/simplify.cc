#include "tools/pirkit/commands/convert.h"

namespace pir::cli {

void DeclareSimplify(Command& pirkit) {
  Command command = pirkit.Subcommand(
      "simplify", "Folds constants and batch norms, and drops the ops that a model does not need");
  DeclareConversion(command, /*simplifies=*/true);
  command.Footer(
      "Examples:\n"
      "  pirkit simplify export/ -o small/ --check\n"
      "  pirkit simplify inference.pdmodel -o small.pdmodel --input-shape x=1,3,640,640");
}

}  // namespace pir::cli
