#include <memory>

#include <fmt/format.h>
#include <pirkit/translate/catalog.h>

#include "ir/base/json_writer.h"
#include "tools/cli/command_line.h"

namespace pir::cli {
namespace {

struct OpsArguments {
  std::string name;
  std::optional<Release> target;
  std::vector<std::string> files;
  bool json = false;
};

void WriteFields(JsonWriter& json, std::string_view key, const std::vector<FieldInfo>& fields) {
  json.Key(key).BeginArray();
  for (const FieldInfo& field : fields) {
    json.BeginObject()
        .Field("name", field.name)
        .Field("kind", field.kind)
        .Field("optional", field.optional);
    if (key != "attributes") json.Field("variadic", field.variadic);
    if (field.fallback) json.Field("default", *field.fallback);
    json.EndObject();
  }
  json.EndArray();
}

std::string CatalogJson(const Catalog& catalog) {
  JsonWriter json;
  json.BeginObject().Field("version", 1).Key("ops").BeginArray();
  for (const OpInfo& op : catalog.ops) {
    json.BeginObject()
        .Field("name", op.name)
        .Field("family", op.family)
        .Key("releases")
        .BeginArray();
    for (const Release release : op.releases) json.Value(Describe(release).name);
    json.EndArray();
    WriteFields(json, "operands", op.operands);
    WriteFields(json, "attributes", op.attributes);
    WriteFields(json, "results", op.results);
    json.ArrayField("effects", op.effects).Field("type_rule", op.type_rule).EndObject();
  }
  json.EndArray().Key("rules").BeginArray();
  for (const RuleInfo& rule : catalog.rules) {
    json.BeginObject().Field("type", rule.type).Field("op", rule.op).Field("family", rule.family);
    json.Field("handler", rule.handler).Field("text", rule.text).EndObject();
  }
  json.EndArray();
  if (!catalog.upgrade.empty()) json.Field("upgrade", catalog.upgrade);
  return json.EndObject().str() + "\n";
}

std::string CatalogText(const Catalog& catalog, bool is_list) {
  std::string text;
  for (const OpInfo& op : catalog.ops)
    text +=
        is_list ? op.signature + "\n" : fmt::format("{}:\n  {}\n", op.releases_text, op.signature);
  if (is_list) return text;
  if (!catalog.ops.empty()) {
    const OpInfo& op = catalog.ops.back();
    for (const std::string& effect : op.effects) text += fmt::format("  effect: {}\n", effect);
    for (const std::string& line : op.differences) text += fmt::format("  {}\n", line);
  }
  if (!catalog.rules.empty()) text += "rules:\n";
  for (const RuleInfo& rule : catalog.rules) text += "  " + rule.text + "\n";
  if (!catalog.upgrade.empty())
    text += fmt::format("upgrade {}:\n  {}\n", catalog.upgrade, catalog.upgrade_text);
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
    const Catalog catalog = LookUpOps(arguments->name, arguments->target, definitions);
    WriteOut(arguments->json ? CatalogJson(catalog)
                             : CatalogText(catalog, arguments->name.empty()));
    return kSuccess;
  });
}

}  // namespace pir::cli
