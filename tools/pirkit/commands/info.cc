#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <pirkit/ir/text.h>

#include "ir/base/file.h"
#include "ir/base/json_writer.h"
#include "tools/cli/command_line.h"
#include "tools/cli/input.h"
#include "translate/legacy/wire.h"
#include "ir/core/ports.h"
#include "model/support.h"

namespace pir::cli {
namespace {

using model::Support;

struct InfoArguments {
  std::string file;
  bool json = false;
  InputOptions input;
};

struct Port {
  std::string_view name;
  Type type;
};

struct Summary {
  Model model;
  /// Of the Paddle that saved a legacy program; 0 if it does not say.
  int64_t legacy_version = 0;
  std::vector<Port> inputs = {};
  std::vector<Port> outputs = {};
  uint64_t elements = 0;
  uint64_t weight_bytes = 0;
  /// Why the weights do not fit the program.
  std::vector<Diagnostic> faults = {};
  /// As the file has them, the commonest first.
  std::vector<std::pair<std::string, size_t>> ops = {};
  size_t op_count = 0;
  std::vector<Support> support = {};
};

void CountOps(Summary& summary, const std::string& piped) {
  std::map<std::string, size_t> counts;
  if (summary.model.format == Format::kLegacy) {
    const std::string bytes = piped.empty() ? ReadFile(summary.model.file) : piped;
    const legacy::Program program = legacy::Read(bytes);
    summary.legacy_version = program.version;
    for (const legacy::Block& block : program.blocks) {
      for (const legacy::Op& op : block.ops) ++counts[std::string(op.type)];
    }
  } else {
    summary.model.program.block()->Walk(
        [&](const Operation& op) { ++counts[std::string(op.name())]; });
  }
  summary.ops.assign(counts.begin(), counts.end());
  std::ranges::stable_sort(summary.ops, std::greater(), [](const auto& op) { return op.second; });
  for (const auto& [name, count] : summary.ops) summary.op_count += count;
}

Summary Summarize(InfoArguments& arguments) {
  LoadOptions options = arguments.input.options();
  options.keep_unknown = true;
  options.target.reset();
  // A pipe can be read only once, and a legacy program is needed twice.
  std::error_code error;
  const bool is_piped = arguments.file == "-" || std::filesystem::is_other(arguments.file, error);
  const std::string piped = is_piped ? ReadFile(arguments.file) : "";
  Summary summary{is_piped ? LoadModelFromBytes(piped, options, DisplayName(arguments.file))
                           : LoadModel(arguments.file, options)};
  const Model& loaded = summary.model;
  for (const Operation* op : Inputs(loaded.program)) {
    summary.inputs.push_back({*op->given_name(), op->result(0).type()});
  }
  for (const Operation* op : Outputs(loaded.program)) {
    summary.outputs.push_back({*op->given_name(), op->operand(0).type()});
  }
  for (const Weight& weight : loaded.weights.tensors) {
    uint64_t elements = 1;
    for (const int64_t size : weight.dims)
      elements *= static_cast<uint64_t>(std::max<int64_t>(size, 0));
    summary.elements += elements;
  }
  try {
    summary.weight_bytes = CheckWeights(loaded);
  } catch (const Error& fault) {
    summary.faults = fault.diagnostics();
  }
  CountOps(summary, piped);
  summary.support = model::FindSupport(loaded, options.definitions);
  if (const std::optional<Release> target = arguments.input.options().target) {
    std::erase_if(summary.support, [&](const Support& entry) { return entry.release != *target; });
  }
  return summary;
}

// The release that wrote the file, if it says.
std::string Origin(const Summary& summary) {
  if (summary.model.format != Format::kLegacy) {
    return std::string(Describe(summary.model.program.release()).name);
  }
  const int64_t version = summary.legacy_version;
  if (version <= 0) return "";
  return fmt::format("{}.{}.{}", version / 1000000, version / 1000 % 1000, version % 1000);
}

std::string Verdict(const Support& support) {
  if (support.level == Support::Level::kAsItIs) return "runs as it is";
  if (support.level == Support::Level::kNone) return "cannot run";
  const ReleaseInfo& release = Describe(support.release);
  return release.json_version == 0
             ? "runs after `pirkit convert -o OUT.pdmodel`"
             : fmt::format("runs after `pirkit convert -o OUT.json --target {}`", release.name);
}

std::string ToText(const Summary& summary) {
  const Model& loaded = summary.model;
  const std::string origin = Origin(summary);
  std::string text = fmt::format("file: {}\nformat: {}", loaded.file.string(), Name(loaded.format));
  if (loaded.format == Format::kJson) {
    text += fmt::format(" version {}", Describe(loaded.program.release()).json_version);
  }
  text += origin.empty() ? "\n" : fmt::format(", of Paddle {}\n", origin);
  const auto list = [&](std::string_view title, const std::vector<Port>& ports) {
    text += fmt::format("{}: {}\n", title, ports.size());
    for (const Port& port : ports)
      text += fmt::format("  {}: {}\n", Shown(port.name), ToString(port.type));
  };
  list("inputs", summary.inputs);
  list("outputs", summary.outputs);
  text += fmt::format("parameters: {}, with {} elements\n", loaded.weights.tensors.size(),
                      summary.elements);
  if (!loaded.weights.source.empty()) {
    text += fmt::format("weights: {}, {}\n", loaded.weights.source.string(),
                        summary.faults.empty() ? fmt::format("{} bytes", summary.weight_bytes)
                                               : "which do not fit the program");
  } else if (!loaded.weights.tensors.empty()) {
    text += "weights: not found\n";
  }
  text += fmt::format("ops: {}\n", summary.op_count);
  for (const auto& [name, count] : summary.ops)
    text += fmt::format("  {:>6} {}\n", count, Shown(name));
  text += "releases:\n";
  for (const Support& support : summary.support) {
    text += fmt::format("  {}: {}\n", Describe(support.release).name, Verdict(support));
    for (const std::string& reason : support.reasons)
      text += fmt::format("    {}\n", Shown(reason));
    for (const std::string& warning : support.warnings)
      text += fmt::format("    warning: {}\n", Shown(warning));
  }
  return text;
}

void WritePorts(JsonWriter& json, std::string_view key, const std::vector<Port>& ports) {
  json.Key(key).BeginArray();
  for (const Port& port : ports) {
    json.BeginObject().Field("name", port.name).Field("type", ToString(port.type));
    json.Field("dtype", Name(port.type.dtype())).ArrayField("shape", port.type.dims()).EndObject();
  }
  json.EndArray();
}

std::string ToJson(const Summary& summary) {
  constexpr std::string_view kLevels[] = {"as-is", "after-conversion", "no"};
  const Model& loaded = summary.model;
  JsonWriter json;
  json.BeginObject().Field("version", 1).Field("file", loaded.file.string());
  json.Field("format", Name(loaded.format));
  if (const std::string origin = Origin(summary); !origin.empty()) json.Field("release", origin);
  WritePorts(json, "inputs", summary.inputs);
  WritePorts(json, "outputs", summary.outputs);
  json.Key("parameters").BeginArray();
  for (const Weight& weight : loaded.weights.tensors) {
    json.BeginObject().Field("name", weight.name).Field("dtype", Name(weight.dtype));
    json.ArrayField("shape", weight.dims).EndObject();
  }
  json.EndArray();
  if (!loaded.weights.source.empty()) {
    json.Key("weights").BeginObject().Field("file", loaded.weights.source.string());
    summary.faults.empty() ? json.Field("bytes", summary.weight_bytes)
                           : json.Field("error", summary.faults[0].message);
    json.EndObject();
  }
  json.Key("ops").BeginObject();
  for (const auto& [name, count] : summary.ops) json.Field(name, count);
  json.EndObject().Key("releases").BeginArray();
  for (const Support& support : summary.support) {
    json.BeginObject().Field("release", Describe(support.release).name);
    json.Field("runs", kLevels[static_cast<size_t>(support.level)]);
    json.ArrayField("reasons", support.reasons);
    if (!support.warnings.empty()) json.ArrayField("warnings", support.warnings);
    json.EndObject();
  }
  return json.EndArray().EndObject().str() + '\n';
}

}  // namespace

void DeclareInfo(Command& pirkit) {
  const auto arguments = std::make_shared<InfoArguments>();
  Command command = pirkit.Subcommand(
      "info", "Shows a model's format, inputs, outputs and ops, and which releases can run it");
  command.Option("FILE", "", arguments->file, "A program, a model's folder, or -", Need::kRequired);
  command.Flag("--json", arguments->json, "Reports as JSON");
  arguments->input.DeclareWithWeights(command);
  command.Action([arguments] {
    const Summary summary = Summarize(*arguments);
    WriteOut(arguments->json ? ToJson(summary) : ToText(summary));
    Report(summary.faults);
    return summary.faults.empty() ? kSuccess : kFailure;
  });
}

}  // namespace pir::cli
