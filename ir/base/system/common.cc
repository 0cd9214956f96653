// What needs no call of its own on any system.
#include <random>
#include <tuple>

#include <fmt/format.h>

#include "ir/base/system/files.h"
#include "ir/base/system/process.h"

namespace pir::os {

std::filesystem::path PassingName(const std::filesystem::path& beside) {
  std::random_device random;
  return beside.parent_path() / fmt::format(".pirkit-{:08x}{:08x}", random(), random());
}

Draft::~Draft() {
  std::ignore = file_.Close();
  if (!temporary_.empty()) std::ignore = Remove(temporary_);
}

std::string Exit::ToString() const {
  return signal != 0 ? fmt::format("it was killed by signal {}", signal)
                     : fmt::format("it exited with status {}", status);
}

std::optional<Finished> RunProgram(const std::vector<std::string>& arguments,
                                   std::string_view input) {
  constexpr int kPollMilliseconds = 5;
  std::optional<Process> process;
  try {
    process.emplace(arguments);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::no_such_file_or_directory) return std::nullopt;
    throw;
  }
  Finished finished;
  while (true) {
    if (input.empty()) process->CloseInput();
    // What it wrote before its end may still be in the pipes, which its children may hold open.
    const std::optional<Exit> exit = process->PollExit();
    const size_t errors = finished.errors.size();
    const bool has_more =
        process->Pump(input, finished.output, finished.errors, kPollMilliseconds) ||
        finished.errors.size() > errors;
    if (exit && !has_more) {
      // POSIX also allows this way of saying that the program could not be started.
      if (exit->status == 127 && finished.output.empty() && finished.errors.empty())
        return std::nullopt;
      finished.exit = *exit;
      return finished;
    }
  }
}

}  // namespace pir::os
