#include "tools/conformance/suite_options.h"

#include <system_error>

#include "ir/base/system/console.h"
#include "ir/base/system/process.h"

namespace pir::cli {

namespace fs = std::filesystem;

void SuiteOptions::Declare(Command& command, const std::string& impl_help) {
  command.Option("SUITE", "", suite, "A folder of cases, or one case. By default pirkit's suite");
  command.Option("--impl", "CMD", launch.command, impl_help);
  command.Option("--filter", "GLOB", filters,
                 "Only the cases whose name or folder matches. May be repeated");
  command.Option("-j,--jobs", "N", launch.jobs,
                 "Processes at once. By default one a core, up to 8");
  command.Option("--timeout", "SECONDS", launch.timeout_seconds,
                 "For the handshake and for each answer. By default 30");
}

fs::path SuiteOptions::Root() const {
  if (!suite.empty()) return suite;
  for (const fs::path& root : {os::ProgramBeside("pirkit").parent_path() / PIRKIT_INSTALLED_SUITE,
                               fs::path(PIRKIT_SOURCE_SUITE)}) {
    std::error_code ignored;
    if (fs::is_directory(root, ignored)) return root.lexically_normal();
  }
  throw UsageError("no suite is installed with this program; name one");
}

conformance::Launch SuiteOptions::Launch() const {
  conformance::Launch resolved = launch;
  if (resolved.command.empty()) {
    resolved.command = os::ShellQuote(os::ProgramBeside("pirkit").string()) + " serve";
  }
  return resolved;
}

}  // namespace pir::cli
