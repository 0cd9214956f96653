#include <memory>
#include <string>

#include <pirkit/model/diff.h>

#include "ir/base/file.h"
#include "ir/base/json_writer.h"
#include "tools/cli/command_line.h"
#include "tools/cli/input.h"

namespace pir::cli {
namespace {

struct DiffArguments {
  std::string first;
  std::string second;
  std::vector<std::string> params;
  bool json = false;
  bool weights = false;
  InputOptions input;
};

void WriteSide(JsonWriter& json, std::string_view key, const ProgramDifference::Side& side) {
  json.Key(key).BeginObject().Field("file", side.file);
  if (!side.op.empty()) json.Field("location", side.location.ToString()).Field("op", side.op);
  json.EndObject();
}

std::string DifferenceJson(const ModelDifference& difference, bool with_weights) {
  JsonWriter json;
  json.BeginObject()
      .Field("version", 1)
      .Field("same", difference.is_same())
      .Field("exact", difference.is_exact);
  if (const auto& program = difference.program) {
    json.Field("message", program->message);
    WriteSide(json, "first", program->first);
    WriteSide(json, "second", program->second);
  }
  if (with_weights) {
    json.Key("weights").BeginArray();
    for (const auto& [name, message] : difference.weights)
      json.BeginObject().Field("name", name).Field("message", message).EndObject();
    json.EndArray();
  }
  return json.EndObject().str() + '\n';
}

int RunDiff(DiffArguments& arguments) {
  if (arguments.first == "-" && arguments.second == "-") {
    throw UsageError("only one of the two programs can come from standard input");
  }
  const std::vector<std::string>& params = arguments.params;
  if (params.size() > 2) throw UsageError("--params is given once for B, or twice for A and B");
  arguments.weights = arguments.weights || !params.empty();
  LoadOptions options = arguments.input.options();
  options.find_weights = arguments.weights;
  if (params.size() == 2) options.params = params.front();
  const Model first = LoadModel(arguments.first, options);
  if (!params.empty()) options.params = params.back();
  const Model second = LoadModel(arguments.second, options);
  const ModelDifference difference =
      Diff(first, second,
           {arguments.weights, DisplayName(arguments.first), DisplayName(arguments.second)});
  if (arguments.json) {
    WriteOut(DifferenceJson(difference, arguments.weights));
  } else {
    if (difference.program) WriteOut(difference.program->explanation);
    for (const WeightDifference& weight : difference.weights) WriteOut(weight.message + '\n');
  }
  return difference.is_same() ? kSuccess : kFailure;
}

}  // namespace

void DeclareDiff(Command& pirkit) {
  const auto arguments = std::make_shared<DiffArguments>();
  Command command = pirkit.Subcommand("diff", "Compares two programs by structure");
  command.Option("A", "", arguments->first, "A program, a model's folder, or -", Need::kRequired);
  command.Option("B", "", arguments->second, "Another, in any format", Need::kRequired);
  command.Flag("--json", arguments->json, "Reports as JSON");
  command.Flag("--weights", arguments->weights, "Also compares the weights, by name");
  command.Option("--params", "FILE", arguments->params,
                 "Compares with these weights for B; given twice, for A and then B");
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
