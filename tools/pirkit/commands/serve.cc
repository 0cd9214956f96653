#include "conformance/protocol/serve.h"

#include <iostream>

#include "tools/cli/command_line.h"

namespace pir::cli {

void DeclareServe(Command& pirkit) {
  Command serve = pirkit.Subcommand("serve", "Answers the conformance protocol");
  serve.Footer(
      "Writes a handshake, then answers each JSON line of standard input with one of its own.\n"
      "pirkit-conformance starts this by itself. docs/protocol.md defines the messages.");
  serve.Action([] {
    std::ios::sync_with_stdio(false);
    conformance::Serve(std::cin, WriteOut);
    return kSuccess;
  });
}

}  // namespace pir::cli
