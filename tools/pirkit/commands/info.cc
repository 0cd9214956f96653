#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <pirkit/model/inspect.h>

#include "ir/base/json_writer.h"
#include "ir/base/strings.h"
#include "ir/base/system/process.h"
#include "model/runtimes.h"
#include "tools/cli/command_line.h"
#include "tools/cli/input.h"

namespace pir::cli {
namespace {

struct InfoArguments {
  std::string file;
  bool json = false;
  std::vector<std::string> runtimes;
  InputOptions input;
};

uint64_t CountElements(const std::vector<Weight>& weights) {
  uint64_t total = 0;
  for (const Weight& weight : weights) {
    uint64_t elements = 1;
    for (const int64_t size : weight.dims)
      elements *= static_cast<uint64_t>(std::max<int64_t>(size, 0));
    total += elements;
  }
  return total;
}

std::string CommandFor(const Support& support) {
  const ReleaseInfo& release = Describe(support.release);
  return release.json_version == 0
             ? "pirkit convert -o OUT.pdmodel"
             : fmt::format("pirkit convert -o OUT.json --target {}", release.name);
}

std::string CommandFor(const RuntimeSupport& support) {
  return fmt::format("pirkit convert -o OUT.{} --for {}", Name(support.format),
                     os::ShellQuote(support.name));
}

template <typename AnySupport>
std::string Verdict(std::string_view title, const AnySupport& support) {
  using enum Support::Level;
  std::string text =
      fmt::format("  {}: {}\n", Shown(title),
                  support.level == kAsItIs ? "runs as it is"
                  : support.level == kNone ? "cannot run"
                                           : fmt::format("runs after `{}`", CommandFor(support)));
  for (const std::string& reason : support.reasons) text += fmt::format("    {}\n", Shown(reason));
  for (const std::string& warning : support.warnings)
    text += fmt::format("    warning: {}\n", Shown(warning));
  return text;
}

template <typename AnySupport>
void WriteVerdict(JsonWriter& json, const AnySupport& support) {
  json.Field("runs", Name(support.level)).ArrayField("reasons", support.reasons);
  if (!support.warnings.empty()) json.ArrayField("warnings", support.warnings);
}

std::string ToText(const ModelInfo& info) {
  std::string text = fmt::format("file: {}\nformat: {}", info.file.string(), Name(info.format));
  if (info.format == Format::kJson) {
    text += fmt::format(" version {}", info.json_version);
  }
  text += info.written_by.empty() ? "\n" : fmt::format(", of Paddle {}\n", info.written_by);
  const auto list = [&](std::string_view title, const std::vector<Port>& ports) {
    text += fmt::format("{}: {}\n", title, ports.size());
    for (const Port& port : ports) text += fmt::format("  {}: {}\n", Shown(port.name), port.type);
  };
  list("inputs", info.inputs);
  list("outputs", info.outputs);
  text += fmt::format("parameters: {}, with {} elements\n", info.parameters.size(),
                      CountElements(info.parameters));
  if (!info.weights_file.empty()) {
    text += fmt::format("weights: {}, {}\n", info.weights_file.string(),
                        info.weight_faults.empty() ? fmt::format("{} bytes", info.weight_bytes)
                                                   : "which do not fit the program");
  } else if (!info.parameters.empty()) {
    text += "weights: not found\n";
  }
  size_t op_count = 0;
  for (const auto& [name, count] : info.ops) op_count += count;
  text += fmt::format("ops: {}\n", op_count);
  for (const auto& [name, count] : info.ops)
    text += fmt::format("  {:>6} {}\n", count, Shown(name));
  text += "releases:\n";
  for (const Support& support : info.releases)
    text += Verdict(Describe(support.release).name, support);
  text += "runtimes:\n";
  for (const RuntimeSupport& support : info.runtimes)
    text += Verdict(Trim(fmt::format("{} {}", support.title, support.version)), support);
  return text;
}

void WritePorts(JsonWriter& json, std::string_view key, const std::vector<Port>& ports) {
  json.Key(key).BeginArray();
  for (const Port& port : ports) {
    json.BeginObject().Field("name", port.name).Field("type", port.type);
    json.Field("dtype", Name(port.dtype)).ArrayField("shape", port.dims).EndObject();
  }
  json.EndArray();
}

std::string ToJson(const ModelInfo& info) {
  JsonWriter json;
  json.BeginObject().Field("version", 1).Field("file", info.file.string());
  json.Field("format", Name(info.format));
  if (!info.written_by.empty()) json.Field("release", info.written_by);
  WritePorts(json, "inputs", info.inputs);
  WritePorts(json, "outputs", info.outputs);
  json.Key("parameters").BeginArray();
  for (const Weight& weight : info.parameters) {
    json.BeginObject().Field("name", weight.name).Field("dtype", Name(weight.dtype));
    json.ArrayField("shape", weight.dims).EndObject();
  }
  json.EndArray();
  if (!info.weights_file.empty()) {
    json.Key("weights").BeginObject().Field("file", info.weights_file.string());
    info.weight_faults.empty() ? json.Field("bytes", info.weight_bytes)
                               : json.Field("error", info.weight_faults[0].message);
    json.EndObject();
  }
  json.Key("ops").BeginObject();
  for (const auto& [name, count] : info.ops) json.Field(name, count);
  json.EndObject().Key("releases").BeginArray();
  for (const Support& support : info.releases) {
    json.BeginObject().Field("release", Describe(support.release).name);
    WriteVerdict(json, support);
    json.EndObject();
  }
  json.EndArray().Key("runtimes").BeginArray();
  for (const RuntimeSupport& support : info.runtimes) {
    json.BeginObject().Field("name", support.name).Field("title", support.title);
    json.Field("version", support.version).Field("format", Name(support.format));
    WriteVerdict(json, support);
    if (support.level == Support::Level::kAfterConversion)
      json.Field("command", CommandFor(support));
    json.EndObject();
  }
  return json.EndArray().EndObject().str() + '\n';
}

void CheckRuntime(const std::string& runtime, const LoadOptions& options) try {
  model::FindProfile(runtime, options.definitions.specs());
} catch (const Error& error) {
  throw UsageError(error.diagnostics());
}

}  // namespace

void DeclareInfo(Command& pirkit) {
  const auto arguments = std::make_shared<InfoArguments>();
  Command command = pirkit.Subcommand("info",
                                      "Shows a model's format, inputs, outputs and ops, and which "
                                      "releases and runtimes can run it");
  command.Option("FILE", "", arguments->file, "A program, a model's folder, or -", Need::kRequired);
  command.Flag("--json", arguments->json, "Reports as JSON");
  command.Option("--for", "RUNTIME", arguments->runtimes,
                 "Judges just this runtime, or the runtime of this profile");
  arguments->input.DeclareWithWeights(command);
  command.Action([arguments] {
    const LoadOptions& options = arguments->input.options();
    for (const std::string& runtime : arguments->runtimes) CheckRuntime(runtime, options);
    const ModelInfo info = arguments->runtimes.empty()
                               ? Inspect(arguments->file, options)
                               : Inspect(arguments->file, options, arguments->runtimes);
    WriteOut(arguments->json ? ToJson(info) : ToText(info));
    Report(info.weight_faults);
    return info.weight_faults.empty() ? kSuccess : kFailure;
  });
}

}  // namespace pir::cli
