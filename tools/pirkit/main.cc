#include "tools/cli/command_line.h"

// CMake lists the files of commands/ here. Each defines `Declare` and its own name: names.cc has
// DeclareNames.
namespace pir::cli {
#define PIRKIT_COMMAND(Name) void Declare##Name(Command& pirkit);
#include "tools/commands.inc"
#undef PIRKIT_COMMAND
}  // namespace pir::cli

int main(int argc, char** argv) {
  return pir::cli::Main(argc, argv, "pirkit",
                        "Translates, checks and converts PaddlePaddle models.",
                        [](pir::cli::Command& pirkit) {
                          pirkit.Footer("Run 'pirkit COMMAND --help' for a command's options.");
#define PIRKIT_COMMAND(Name) pir::cli::Declare##Name(pirkit);
#include "tools/commands.inc"
#undef PIRKIT_COMMAND
                        });
}
