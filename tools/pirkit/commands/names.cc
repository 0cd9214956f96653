#include <algorithm>
#include <memory>

#include <fmt/format.h>
#include <pirkit/ir/text.h>
#include <pirkit/model/edit.h>

#include "ir/base/json_writer.h"
#include "tools/cli/input.h"

namespace pir::cli {
namespace {

struct NamesArguments {
  std::string file;
  std::vector<std::string> references;
  bool json = false;
  InputOptions input;
};

std::string NumberText(const NameTable& table, Value value) {
  const std::optional<size_t> number = table.NumberOf(value);
  return number ? fmt::format("%{}", *number) : "-";
}

std::string_view OpText(Value value) {
  return value.defining_op() != nullptr ? value.defining_op()->name() : "-";
}

std::string AsTable(const NameTable& table, const std::vector<NamedValue>& entries) {
  constexpr size_t kWidestAligned = 48;
  size_t name_width = 0;
  size_t number_width = 0;
  size_t op_width = 0;
  for (const NamedValue& entry : entries) {
    name_width = std::max(name_width, std::min(Shown(entry.name).size(), kWidestAligned));
    number_width = std::max(number_width, NumberText(table, entry.value).size());
    op_width = std::max(op_width, std::min(OpText(entry.value).size(), kWidestAligned));
  }
  std::string text;
  for (const NamedValue& entry : entries) {
    text += fmt::format("{:9}  {:{}}  {:{}}  {:{}}  {}\n", Name(entry.role), Shown(entry.name),
                        name_width, NumberText(table, entry.value), number_width,
                        Shown(OpText(entry.value)), op_width, ToString(entry.value.type()));
  }
  return text;
}

std::string AsJson(const NameTable& table, const std::vector<NamedValue>& entries) {
  JsonWriter json;
  json.BeginObject().Field("version", 1).Key("names").BeginArray();
  for (const NamedValue& entry : entries) {
    const Value value = entry.value;
    json.BeginObject().Field("name", entry.name).Field("role", Name(entry.role));
    if (table.NumberOf(value)) json.Field("value", NumberText(table, value));
    if (value.defining_op() != nullptr) json.Field("op", OpText(value));
    json.Field("type", ToString(value.type()));
    if (value.type().is_shaped()) {
      json.Field("dtype", Name(value.type().dtype())).ArrayField("shape", value.type().dims());
    }
    json.EndObject();
  }
  return json.EndArray().EndObject().str() + "\n";
}

int RunNames(NamesArguments& arguments) {
  const Model model = arguments.input.Load(arguments.file);
  const NameTable table = NamesOf(model);
  std::vector<NamedValue> found;
  std::vector<Diagnostic> misses;
  for (const std::string& reference : arguments.references) {
    try {
      std::ranges::move(table.Find(reference), std::back_inserter(found));
    } catch (const Error& error) {
      misses.push_back(error.InFile(model.file.string()).diagnostics()[0]);
    }
  }
  const std::vector<NamedValue>& entries = arguments.references.empty() ? table.entries() : found;
  WriteOut(arguments.json ? AsJson(table, entries) : AsTable(table, entries));
  Report(misses);
  return misses.empty() ? kSuccess : kFailure;
}

}  // namespace

void DeclareNames(Command& pirkit) {
  const auto arguments = std::make_shared<NamesArguments>();
  Command command = pirkit.Subcommand("names", "Lists named values, or looks some up");
  command.Option("FILE", "", arguments->file, "A program, a model's folder, or -", Need::kRequired);
  command.Option("NAME", "", arguments->references,
                 "A name, a role and a name (output:x), or a value as printed (%12)");
  command.Flag("--json", arguments->json, "Reports as JSON");
  arguments->input.Declare(command);
  command.Footer("Each line gives the role, the name, the value, its op and its type.");
  command.Action([arguments] { return RunNames(*arguments); });
}

}  // namespace pir::cli
