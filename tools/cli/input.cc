#include "tools/cli/input.h"

#include <chrono>
#include <memory>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/text.h>

#include "ir/base/system/console.h"
#include "model/runtimes.h"
#include "model/save.h"

namespace pir::cli {
namespace {

// A line on standard error that appears once some work has taken a while, and is wiped at its end.
class ProgressLine {
 public:
  ProgressLine(std::string_view activity, std::string_view unit, int shift)
      : activity_(activity), unit_(unit), shift_(shift) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (is_shown_) WriteErr("\r\x1b[K");
  }

  void Update(uint64_t done, uint64_t total) {
    if (Clock::now() < due_) return;
    due_ = Clock::now() + kInterval;
    is_shown_ = true;
    WriteErr(fmt::format("\r{}: {} of {} {} ({}%)\x1b[K", activity_, done >> shift_,
                         total >> shift_, unit_, 100 * done / total));
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kInterval{200};

  std::string_view activity_;
  std::string_view unit_;
  int shift_;
  Clock::time_point due_ = Clock::now() + kInterval;
  bool is_shown_ = false;
};

std::function<void(uint64_t, uint64_t)> OnTerminal(std::string_view activity, std::string_view unit,
                                                   int shift) {
  if (!os::IsTerminal(os::Stream::kErrors)) return {};
  return [line = std::make_shared<ProgressLine>(activity, unit, shift)](
             uint64_t done, uint64_t total) { line->Update(done, total); };
}

}  // namespace

void InputOptions::Declare(Command& command) {
  command.Option("--target", options_.target,
                 "The release whose ops and syntax to use; by default the input's own");
  command.Option("--ops", "FILE", ops_files_, "Adds op specs and translation rules from YAML");
  command.Flag("--keep-unknown", options_.keep_unknown,
               "Carries unknown ops through instead of refusing the program");
  command.Flag("--like-paddle", options_.like_paddle,
               "Turns corrections off, to translate as Paddle does even where that is wrong");
}

void InputOptions::DeclareWithWeights(Command& command) {
  Declare(command);
  options_.find_weights = true;
  command.Option("--params", "FILE", params_,
                 "The weights, also as .npz or .safetensors; by default those beside the program");
}

const LoadOptions& InputOptions::options() {
  for (const std::string& file : std::exchange(ops_files_, {})) options_.definitions.Load(file);
  options_.params = params_;
  return options_;
}

void OutputOptions::Declare(Command& command) {
  command.Option("-o,--output", "OUT", path_,
                 "The .json, .pdmodel or .pir file to write, or a folder; the weights go beside it",
                 Need::kRequired);
  command.Option(
      "--for", "RUNTIME", runtime_,
      "Rewrites what openvino, lite or paddle2onnx, or the runtime of this profile, lacks "
      "or gets wrong");
  command.Flag("--force", force_,
               "Allows the output to replace an input, or another program's weights");
  command.Flag("--no-workarounds", no_workarounds_,
               "Warns of faults in the target's Paddle, instead of steering round them");
}

int OutputOptions::Convert(InputOptions& input, const std::string& file,
                           ConvertOptions options) const {
  try {
    LoadOptions load = input.options();
    load.target = model::TargetFor(runtime_, load.target, path_, load.definitions.specs());
    model::LoadOptionsFor(path_, load);
  } catch (const Error& error) {
    throw UsageError(error.diagnostics());
  }
  options.load = input.options();
  options.force = force_;
  options.runtime = runtime_;
  options.progress = TerminalProgress();
  options.workarounds = !no_workarounds_;
  const std::vector<Diagnostic> notes = pir::Convert(file, path_, options);
  options.progress = {};  // Wipes its line.
  Report(notes);
  return kSuccess;
}

std::string PrintModel(const Model& model, bool exact) {
  try {
    return Print(model.program, {.exact = exact});
  } catch (const Error& error) {
    throw error.InFile(model.file.string());
  }
}

std::function<void(uint64_t, uint64_t)> TerminalProgress() {
  return OnTerminal("copying weights", "MiB", 20);
}

std::function<void(uint64_t, uint64_t)> TerminalRunProgress() {
  return OnTerminal("running", "ops", 0);
}

}  // namespace pir::cli
