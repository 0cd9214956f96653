#include <algorithm>
#include <string_view>

#include "tools/cli/command_line.h"

namespace pir::cli {

// CMake lists the files of commands/ here. Each defines `Declare` and its own name: names.cc has
// DeclareNames.
#define PIRKIT_COMMAND(word, Name) void Declare##Name(Command& pirkit);
#include "tools/commands.inc"
#undef PIRKIT_COMMAND

namespace {

struct Declaration {
  std::string_view name;
  void (*declare)(Command& pirkit);
};

constexpr Declaration kDeclarations[] = {
#define PIRKIT_COMMAND(word, Name) {#word, Declare##Name},
#include "tools/commands.inc"
#undef PIRKIT_COMMAND
};

// Declaring every command takes as long as translating a model, so only the help and an unknown
// word get them all.
void DeclareCommands(Command& pirkit, std::string_view first_word) {
  pirkit.Footer("Run 'pirkit COMMAND --help' for a command's options.");
  const bool is_command = std::ranges::count(kDeclarations, first_word, &Declaration::name) != 0;
  for (const auto& [name, declare] : kDeclarations) {
    if (!is_command || name == first_word) declare(pirkit);
  }
}

}  // namespace
}  // namespace pir::cli

int main(int argc, char** argv) {
  return pir::cli::Main(argc, argv, "pirkit",
                        "Translates, checks and converts PaddlePaddle models.",
                        [&](pir::cli::Command& pirkit) {
                          pir::cli::DeclareCommands(pirkit, argc > 1 ? argv[1] : "");
                        });
}
