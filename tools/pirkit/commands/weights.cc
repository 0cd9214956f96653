#include <algorithm>
#include <memory>

#include <fmt/format.h>
#include <pirkit/model/weights.h>

#include "ir/base/json_writer.h"
#include "model/weights/export.h"
#include "model/weights/record.h"
#include "tools/cli/input.h"

namespace pir::cli {
namespace {

struct WeightsArguments {
  std::string file;
  std::string output;
  bool json = false;
  InputOptions input;
};

std::string WeightsTable(const std::vector<WeightInfo>& weights) {
  constexpr size_t kWidestAligned = 48;
  const auto type_of = [](const WeightInfo& weight) {
    return model::TypeText(weight.dtype, weight.dims);
  };
  size_t name_width = 0;
  size_t type_width = 0;
  size_t bytes_width = 0;
  for (const WeightInfo& weight : weights) {
    name_width = std::max(name_width, std::min(Shown(weight.name).size(), kWidestAligned));
    type_width = std::max(type_width, std::min(type_of(weight).size(), kWidestAligned));
    bytes_width = std::max(bytes_width, std::to_string(weight.bytes).size());
  }
  std::string text;
  for (const WeightInfo& weight : weights) {
    text += fmt::format("{:{}}  {:{}}  {:{}} bytes\n", Shown(weight.name), name_width,
                        type_of(weight), type_width, weight.bytes, bytes_width);
  }
  return text;
}

std::string WeightsJson(const std::vector<WeightInfo>& weights) {
  JsonWriter json;
  json.BeginObject().Field("version", 1).Key("weights").BeginArray();
  for (const WeightInfo& weight : weights) {
    json.BeginObject().Field("name", weight.name).Field("dtype", Name(weight.dtype));
    json.ArrayField("shape", weight.dims).Field("bytes", weight.bytes).EndObject();
  }
  return json.EndArray().EndObject().str() + '\n';
}

int RunWeights(WeightsArguments& arguments) {
  const bool is_export = !arguments.output.empty();
  try {
    if (is_export) model::ExportForm(arguments.output);
  } catch (const Error& error) {
    throw UsageError(error.diagnostics());
  }
  LoadOptions options = arguments.input.options();
  // What the ops are does not matter here.
  options.keep_unknown = true;
  options.target.reset();
  const Model model = LoadModel(arguments.file, options);
  if (is_export) {
    const std::vector<Diagnostic> notes =
        ExportWeights(model, arguments.output, {.progress = TerminalProgress()});
    Report(notes);
    if (!arguments.json) return kSuccess;
  }
  const std::vector<WeightInfo> weights = ListWeights(model);
  WriteOut(arguments.json ? WeightsJson(weights) : WeightsTable(weights));
  if (model.weights.source.empty() && !weights.empty()) {
    const Diagnostic note{
        .severity = Severity::kNote,
        .message =
            "no weights were found, so these are as the program declares them; --params "
            "names the weights",
        .file = model.file.string()};
    Report({&note, 1});
  }
  return kSuccess;
}

}  // namespace

void DeclareWeights(Command& pirkit) {
  const auto arguments = std::make_shared<WeightsArguments>();
  Command command =
      pirkit.Subcommand("weights", "Lists a model's weights, or exports them by name");
  command.Option("MODEL", "", arguments->file, "A program, a model's folder, or -",
                 Need::kRequired);
  command.Option("-o,--output", "OUT", arguments->output, "The .npz or .safetensors file to write");
  command.Flag("--json", arguments->json, "Prints the list as JSON");
  arguments->input.DeclareWithWeights(command);
  command.Footer(
      "Examples:\n"
      "  pirkit weights export/\n"
      "  pirkit weights inference.json -o weights.safetensors\n"
      "  pirkit convert inference.json --params weights.safetensors -o new/inference.json");
  command.Action([arguments] { return RunWeights(*arguments); });
}

}  // namespace pir::cli
