#include <algorithm>
#include <memory>

#include "model/files.h"
#include "model/run/summary.h"
#include "tools/cli/input.h"
#include "tools/cli/running.h"

namespace pir::cli {
namespace {

struct RunArguments {
  std::string file;
  std::string output;
  bool json = false;
  InputOptions input;
  RunningOptions running;
};

void RefuseToReplaceInput(const RunArguments& arguments, const Model& model) {
  const auto is_output = [&](const std::string& file) {
    return model::IsSameFile(file, arguments.output);
  };
  if (model::IsFileOf(model, arguments.output) ||
      std::ranges::any_of(arguments.running.files(), is_output)) {
    throw Error("writing would replace this input; choose another name", {}, arguments.output);
  }
}

std::vector<NamedTensor> ComputeOutputs(RunArguments& arguments) {
  const RunOptions options = arguments.running.options();
  const Model model = arguments.input.Load(arguments.file);
  RefuseToReplaceInput(arguments, model);
  return Run(model, arguments.running.ReadFeeds(), options);
}

int RunModel(RunArguments& arguments) {
  const std::vector<NamedTensor> outputs = ComputeOutputs(arguments);
  if (!arguments.output.empty()) WriteNpz(arguments.output, outputs);
  WriteOut(arguments.json ? model::SummaryJson(outputs) : model::SummaryText(outputs));
  return kSuccess;
}

}  // namespace

void DeclareRun(Command& pirkit) {
  const auto arguments = std::make_shared<RunArguments>();
  Command command = pirkit.Subcommand("run", "Computes a model's outputs, without Paddle");
  command.Option("MODEL", "", arguments->file, "A program, a model's folder, or -",
                 Need::kRequired);
  command.Option("-o,--output", "OUT.npz", arguments->output,
                 "Saves the outputs by name, in the order of their columns");
  arguments->running.Declare(command);
  command.Flag("--json", arguments->json, "Prints the summary as JSON");
  arguments->input.DeclareWithWeights(command);
  command.Footer(
      "Examples:\n"
      "  pirkit run export/\n"
      "  pirkit run inference.json --feeds feeds.npz -o outputs.npz\n"
      "  pirkit run inference.pdmodel --feed x=image.npy --outputs conv2d_0.tmp_0");
  command.Action([arguments] { return RunModel(*arguments); });
}

}  // namespace pir::cli
