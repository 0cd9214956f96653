// What `convert` and `simplify` share.
#pragma once

#include "tools/cli/command_line.h"

namespace pir::cli {

/// Gives `command` the options of `convert`, and its action.
void DeclareConversion(Command& command, bool simplifies);

}  // namespace pir::cli
