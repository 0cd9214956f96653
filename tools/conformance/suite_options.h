// The options that pirkit-conformance and pirkit-regen share.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "conformance/protocol/implementation.h"
#include "tools/cli/command_line.h"

namespace pir::cli {

struct SuiteOptions {
  void Declare(Command& command, const std::string& impl_help);

  /// SUITE, or else the suite installed with this program, or else that of its source tree.
  std::filesystem::path Root() const;
  /// Starts `--impl`, or else the pirkit beside this program.
  conformance::Launch Launch() const;

  std::string suite;
  std::vector<std::string> filters;
  conformance::Launch launch;
};

}  // namespace pir::cli
