#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include <pirkit/analysis/compare.h>
#include <pirkit/ir/text.h>

#include "ir/base/file.h"
#include "ir/base/json_writer.h"
#include "ir/base/strings.h"
#include "tools/cli/command_line.h"
#include "tools/cli/input.h"

namespace pir::cli {
namespace {

struct DiffArguments {
  std::string first;
  std::string second;
  bool json = false;
  InputOptions input;
};

struct Input {
  Program program;
  std::string name;
  bool plain = false;
};

Input Load(InputOptions& options, const std::string& path) {
  const std::string name = DisplayName(path);
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) return {options.Load(path).program, name};
  const std::string bytes = ReadFile(path);
  return {LoadModelFromBytes(bytes, options.options(), name).program, name,
          RecognizeText(bytes) == TextForm::kPlain};
}

// Plain text has lost widths and digits, so beside it only what that syntax shows can be compared.
// Returns whether that is the case.
bool Level(Input& first, Input& second, const LoadOptions& options) {
  std::optional<Release> oldest;
  for (const Input* input : {&first, &second}) {
    const Release release = input->program.release();
    if (input->plain) oldest = std::min(oldest.value_or(release), release);
  }
  if (!oldest) return false;
  for (Input* input : {&first, &second}) {
    if (input->plain && input->program.release() == *oldest && !options.target) continue;
    input->name += " (as printed)";
    input->program =
        Parse(Print(input->program, {.release = oldest}),
              {.file = input->name, .specs = &options.definitions.specs(), .release = oldest});
  }
  return true;
}

void WriteOp(JsonWriter& json, std::string_view key, const Input& input, const Operation* op) {
  json.Key(key).BeginObject().Field("file", input.name);
  if (op != nullptr) {
    json.Field("location", op->location().ToString());
    json.Field("op", Trim(Listing(input.program).Line(*op)));
  }
  json.EndObject();
}

int RunDiff(DiffArguments& arguments) {
  if (arguments.first == "-" && arguments.second == "-") {
    throw UsageError("only one of the two programs can come from standard input");
  }
  Input first = Load(arguments.input, arguments.first);
  Input second = Load(arguments.input, arguments.second);
  const bool as_printed = Level(first, second, arguments.input.options());
  const std::optional<Difference> difference = Compare(first.program, second.program);
  if (arguments.json) {
    JsonWriter json;
    json.BeginObject().Field("version", 1).Field("same", !difference).Field("exact", !as_printed);
    if (difference) {
      json.Field("message", difference->message);
      WriteOp(json, "first", first, difference->left);
      WriteOp(json, "second", second, difference->right);
    }
    WriteOut(json.EndObject().str() + '\n');
  } else if (difference) {
    WriteOut(Explain(*difference, first.program, second.program, first.name, second.name));
  }
  return difference ? kFailure : kSuccess;
}

}  // namespace

void DeclareDiff(Command& pirkit) {
  const auto arguments = std::make_shared<DiffArguments>();
  Command command = pirkit.Subcommand("diff", "Compares two programs by structure");
  command.Option("A", "", arguments->first, "A program, a model's folder, or -", Need::kRequired);
  command.Option("B", "", arguments->second, "Another, in any format", Need::kRequired);
  command.Flag("--json", arguments->json, "Reports as JSON");
  arguments->input.Declare(command);
  command.Footer(
      "Shows the first difference and exits with 1, or prints nothing and exits with 0.\n"
      "Value numbers, the places of constants and weights are not compared. If either\n"
      "program is plain text, only what such text shows is compared.\n"
      "\n"
      "Examples:\n"
      "  pirkit diff before.json after.json\n"
      "  pirkit diff inference.pdmodel printed_by_paddle.txt --like-paddle");
  command.Action([arguments] { return RunDiff(*arguments); });
}

}  // namespace pir::cli
