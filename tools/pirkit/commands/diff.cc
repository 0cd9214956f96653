#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <pirkit/analysis/compare.h>
#include <pirkit/ir/text.h>

#include "ir/base/file.h"
#include "ir/base/json_writer.h"
#include "ir/base/strings.h"
#include "tools/cli/command_line.h"
#include "tools/cli/input.h"
#include "model/differences.h"

namespace pir::cli {
namespace {

struct DiffArguments {
  std::string first;
  std::string second;
  bool json = false;
  bool weights = false;
  InputOptions input;
};

struct Input {
  Model model;
  std::string name;
  bool plain = false;
};

Input Load(const std::string& path, const LoadOptions& options) {
  const std::string name = DisplayName(path);
  std::error_code error;
  // A pipe can be read only once.
  if (path == "-" || std::filesystem::is_other(path, error)) {
    const std::string bytes = ReadFile(path);
    return {LoadModelFromBytes(bytes, options, name), name,
            RecognizeText(bytes) == TextForm::kPlain};
  }
  Model model = LoadModel(path, options);
  const bool plain =
      model.format == Format::kText && RecognizeText(ReadFile(model.file)) == TextForm::kPlain;
  return {std::move(model), name, plain};
}

// Plain text has lost widths and digits, so beside it only what that syntax shows can be compared.
// Returns whether that is the case.
bool Level(Input& first, Input& second, const LoadOptions& options) {
  std::optional<Release> oldest;
  for (const Input* input : {&first, &second}) {
    const Release release = input->model.program.release();
    if (input->plain) oldest = std::min(oldest.value_or(release), release);
  }
  if (!oldest) return false;
  for (Input* input : {&first, &second}) {
    if (input->plain && input->model.program.release() == *oldest && !options.target) continue;
    input->name += " (as printed)";
    input->model.program =
        Parse(Print(input->model.program, {.release = oldest}),
              {.file = input->name, .specs = &options.definitions.specs(), .release = oldest});
  }
  return true;
}

void WriteOp(JsonWriter& json, std::string_view key, const Input& input, const Operation* op) {
  json.Key(key).BeginObject().Field("file", input.name);
  if (op != nullptr) {
    json.Field("location", op->location().ToString());
    json.Field("op", Trim(Listing(input.model.program).Line(*op)));
  }
  json.EndObject();
}

void WriteWeights(JsonWriter& json, const std::vector<model::WeightDifference>& weights) {
  json.Key("weights").BeginArray();
  for (const auto& [name, message] : weights) {
    json.BeginObject().Field("name", name).Field("message", message).EndObject();
  }
  json.EndArray();
}

int RunDiff(DiffArguments& arguments) {
  if (arguments.first == "-" && arguments.second == "-") {
    throw UsageError("only one of the two programs can come from standard input");
  }
  LoadOptions options = arguments.input.options();
  options.find_weights = arguments.weights;
  Input first = Load(arguments.first, options);
  Input second = Load(arguments.second, options);
  std::vector<model::WeightDifference> weights;
  if (arguments.weights) weights = model::CompareWeights(first.model, second.model);
  const bool as_printed = Level(first, second, options);
  for (Model* model : {&first.model, &second.model}) {
    std::optional<Program> calibrated = as_printed ? std::nullopt : model::WithCalibration(*model);
    if (calibrated) model->program = *std::move(calibrated);
  }
  const std::optional<Difference> difference = Compare(first.model.program, second.model.program);
  const bool same = !difference && weights.empty();
  if (arguments.json) {
    JsonWriter json;
    json.BeginObject().Field("version", 1).Field("same", same).Field("exact", !as_printed);
    if (difference) {
      json.Field("message", difference->message);
      WriteOp(json, "first", first, difference->left);
      WriteOp(json, "second", second, difference->right);
    }
    if (arguments.weights) WriteWeights(json, weights);
    WriteOut(json.EndObject().str() + '\n');
    return same ? kSuccess : kFailure;
  }
  if (difference) {
    WriteOut(
        Explain(*difference, first.model.program, second.model.program, first.name, second.name));
  }
  for (const model::WeightDifference& weight : weights) WriteOut(weight.message + '\n');
  return same ? kSuccess : kFailure;
}

}  // namespace

void DeclareDiff(Command& pirkit) {
  const auto arguments = std::make_shared<DiffArguments>();
  Command command = pirkit.Subcommand("diff", "Compares two programs by structure");
  command.Option("A", "", arguments->first, "A program, a model's folder, or -", Need::kRequired);
  command.Option("B", "", arguments->second, "Another, in any format", Need::kRequired);
  command.Flag("--json", arguments->json, "Reports as JSON");
  command.Flag("--weights", arguments->weights, "Also compares the weights, by name");
  arguments->input.Declare(command);
  command.Footer(
      "Shows the first difference and exits with 1, or prints nothing and exits with 0.\n"
      "Value numbers and the places of constants are not compared; calibration is. If either\n"
      "program is plain text, only what such text shows is compared.\n"
      "\n"
      "Examples:\n"
      "  pirkit diff before.json after.json --weights\n"
      "  pirkit diff inference.pdmodel printed_by_paddle.txt --like-paddle");
  command.Action([arguments] { return RunDiff(*arguments); });
}

}  // namespace pir::cli
