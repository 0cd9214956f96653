#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <pirkit/analysis/verifier.h>
#include <pirkit/ir/text.h>
#include <pirkit/model/inspect.h>

#include "ir/core/ports.h"
#include "model/origin.h"
#include "model/runtimes.h"
#include "model/support.h"
#include "translate/legacy/wire.h"

namespace pir {
namespace {

Port PortOf(const Operation& op, Value value) {
  const Type type = value.type();
  Port port{std::string(op.given_name().value_or("")), ToString(type)};
  if (!type) return port;
  port.dtype = type.dtype();
  port.dims.assign(type.dims().begin(), type.dims().end());
  return port;
}

void DescribeFile(const Model& loaded, ModelInfo& info) {
  std::map<std::string, size_t> counts;
  if (loaded.format == Format::kLegacy) {
    const legacy::Program program = legacy::Read(*loaded.origin->legacy);
    if (const int64_t version = program.version; version > 0)
      info.written_by =
          fmt::format("{}.{}.{}", version / 1000000, version / 1000 % 1000, version % 1000);
    for (const legacy::Block& block : program.blocks) {
      for (const legacy::Op& op : block.ops) ++counts[std::string(op.type)];
    }
  } else {
    const ReleaseInfo& release = Describe(loaded.program.release());
    info.written_by = release.name;
    if (loaded.format == Format::kJson) info.json_version = release.json_version;
    loaded.program.block()->Walk([&](const Operation& op) { ++counts[std::string(op.name())]; });
  }
  info.ops.assign(counts.begin(), counts.end());
  std::ranges::stable_sort(info.ops, std::greater(), [](const auto& op) { return op.second; });
}

}  // namespace

std::string_view Name(Support::Level level) {
  constexpr std::string_view kLevels[] = {"as-is", "after-conversion", "no"};
  return kLevels[static_cast<size_t>(level)];
}

ModelInfo Inspect(const std::filesystem::path& path, const LoadOptions& options) {
  std::vector<std::string> runtimes;
  for (const transform::Profile& profile : transform::BuiltinProfiles())
    runtimes.push_back(profile.name);
  return Inspect(path, options, runtimes);
}

ModelInfo Inspect(const std::filesystem::path& path, const LoadOptions& options,
                  const std::vector<std::string>& runtimes) {
  LoadOptions loading = options;
  loading.keep_unknown = true;
  loading.target.reset();
  const Model loaded = LoadModel(path, loading);
  ModelInfo info{.file = loaded.file,
                 .format = loaded.format,
                 .parameters = loaded.weights.tensors,
                 .weights_file = loaded.weights.source};
  for (const Operation* op : Inputs(loaded.program))
    info.inputs.push_back(PortOf(*op, op->result(0)));
  for (const Operation* op : Outputs(loaded.program))
    info.outputs.push_back(PortOf(*op, op->operand(0)));
  try {
    info.weight_bytes = CheckWeights(loaded);
  } catch (const Error& fault) {
    info.weight_faults = fault.diagnostics();
  }
  DescribeFile(loaded, info);
  info.releases = model::FindSupport(loaded, options.definitions);
  std::erase_if(info.releases, [&](const Support& entry) {
    return entry.release != options.target.value_or(entry.release);
  });
  for (const std::string& runtime : runtimes)
    info.runtimes.push_back(model::FindRuntimeSupport(loaded, runtime, options.definitions));
  return info;
}

std::vector<Diagnostic> VerifyModel(const std::filesystem::path& path, const LoadOptions& options,
                                    bool strict) {
  try {
    const Model loaded = LoadModel(path, options);
    std::vector<Diagnostic> found =
        Verify(loaded.program, {.specs = &options.definitions.specs(), .strict = strict});
    for (Diagnostic& diagnostic : found) diagnostic.file = loaded.file.string();
    return found;
  } catch (const Error& error) {
    return error.diagnostics();
  }
}

}  // namespace pir
