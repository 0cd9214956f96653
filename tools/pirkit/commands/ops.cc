#include <algorithm>
#include <memory>

#include <fmt/format.h>
#include <pirkit/translate/definitions.h>

#include "ir/base/json_writer.h"
#include "ir/base/strings.h"
#include "tools/cli/command_line.h"
#include "translate/repair/repair.h"
#include "translate/spec/describe.h"

namespace pir::cli {
namespace {

struct OpsArguments {
  std::string name;
  std::optional<Release> target;
  std::vector<std::string> files;
  bool json = false;
};

struct Selection {
  std::vector<const OpSpec*> specs;
  std::vector<const Rule*> rules;
  const repair::Info* upgrade = nullptr;
};

// A name may be a PIR op, with or without its dialect, a legacy type, or both.
Selection Select(const Definitions& definitions, const OpsArguments& arguments) {
  const std::string& name = arguments.name;
  std::vector<std::string_view> ops;
  std::vector<std::string_view> known;
  for (const std::string_view op : definitions.specs().Names()) {
    const std::string_view bare = known.emplace_back(op.substr(op.find('.') + 1));
    if (name.empty() || name == op || name == bare) ops.push_back(op);
  }
  Selection selection{.upgrade = repair::FindUpgrade(name)};
  for (const Rule* const rule : definitions.rules().All()) {
    known.push_back(rule->type);
    if (arguments.target && !rule->releases.contains(*arguments.target)) continue;
    if (rule->type == name || std::binary_search(ops.begin(), ops.end(), rule->op))
      selection.rules.push_back(rule);
  }
  for (const Rule& rule : definitions.rules().Find(name)) {
    if (std::find(ops.begin(), ops.end(), rule.op) == ops.end()) ops.push_back(rule.op);
  }
  if (ops.empty() && selection.upgrade == nullptr)
    throw Error("there is no op or legacy type " + Quote(name) + DidYouMean(name, known));

  const std::optional<Release> release =
      name.empty() ? arguments.target.value_or(kDefaultRelease) : arguments.target;
  for (const std::string_view op : ops) {
    for (const OpSpec* const form : FormsOf(definitions.specs(), op)) {
      if (!release || form->releases.contains(*release)) selection.specs.push_back(form);
    }
  }
  if (!ops.empty() && selection.specs.empty()) {
    throw Error(fmt::format("release {} has no op {}",
                            Describe(release.value_or(kDefaultRelease)).name, Quote(name)));
  }
  return selection;
}

void WriteValues(JsonWriter& json, std::string_view key, std::span<const ValueSpec> values) {
  json.Key(key).BeginArray();
  for (const ValueSpec& value : values) {
    json.BeginObject().Field("name", value.name).Field("kind", Name(value.kind));
    json.Field("optional", value.optional).Field("variadic", value.variadic);
    if (value.fallback) json.Field("default", *value.fallback);
    json.EndObject();
  }
  json.EndArray();
}

void WriteSpec(JsonWriter& json, const OpSpec& spec) {
  json.BeginObject()
      .Field("name", spec.name)
      .Field("family", spec.family)
      .Key("releases")
      .BeginArray();
  for (const ReleaseInfo& info : AllReleases()) {
    if (spec.releases.contains(info.release)) json.Value(info.name);
  }
  json.EndArray();
  WriteValues(json, "operands", spec.operands);
  json.Key("attributes").BeginArray();
  for (const AttributeSpec& attribute : spec.attributes) {
    json.BeginObject()
        .Field("name", attribute.name)
        .Field("kind", Name(attribute.type))
        .Field("optional", attribute.optional);
    if (attribute.fallback) json.Field("default", *attribute.fallback);
    json.EndObject();
  }
  json.EndArray();
  WriteValues(json, "results", spec.results);
  json.EndObject();
}

std::string SelectionJson(const Selection& selection) {
  JsonWriter json;
  json.BeginObject().Field("version", 1).Key("ops").BeginArray();
  for (const OpSpec* const spec : selection.specs) WriteSpec(json, *spec);
  json.EndArray().Key("rules").BeginArray();
  for (const Rule* const rule : selection.rules) {
    json.BeginObject()
        .Field("type", rule->type)
        .Field("op", rule->op)
        .Field("family", rule->family);
    json.Field("handler", HandlerNames()[static_cast<size_t>(rule->handler)])
        .Field("text", Describe(*rule))
        .EndObject();
  }
  json.EndArray();
  if (selection.upgrade != nullptr) json.Field("upgrade", selection.upgrade->name);
  return json.EndObject().str() + "\n";
}

std::string SelectionText(const Selection& selection, bool is_list) {
  std::string text;
  for (const OpSpec* const spec : selection.specs) {
    text += is_list ? Describe(*spec) + "\n"
                    : fmt::format("{}:\n  {}\n", Describe(spec->releases), Describe(*spec));
  }
  if (is_list) return text;
  if (!selection.specs.empty()) text += DescribeQuirks(*selection.specs[0]);
  if (!selection.rules.empty()) text += "rules:\n";
  for (const Rule* const rule : selection.rules) text += "  " + Describe(*rule) + "\n";
  if (selection.upgrade != nullptr)
    text +=
        fmt::format("upgrade {}:\n  {}\n", selection.upgrade->name, selection.upgrade->description);
  return text;
}

}  // namespace

void DeclareOps(Command& pirkit) {
  const auto arguments = std::make_shared<OpsArguments>();
  Command command = pirkit.Subcommand("ops", "Shows op specs and translation rules");
  command.Option("NAME", "", arguments->name,
                 "A PIR op or a legacy op type; without it, every op is listed");
  command.Option("--target", arguments->target, "Shows only this release's definitions");
  command.Option("--ops", "FILE", arguments->files,
                 "Adds op specs and translation rules from YAML");
  command.Flag("--json", arguments->json, "Reports as JSON");
  command.Footer("Examples:\n  pirkit ops pool2d\n  pirkit ops elementwise_add --target 2.6");
  command.Action([arguments] {
    Definitions definitions;
    for (const std::string& file : arguments->files) definitions.Load(file);
    const Selection selection = Select(definitions, *arguments);
    WriteOut(arguments->json ? SelectionJson(selection)
                             : SelectionText(selection, arguments->name.empty()));
    return kSuccess;
  });
}

}  // namespace pir::cli
