// A model and its weights, converted for a release.
#include <filesystem>
#include <string>

#include <fmt/format.h>
#include <pirkit/ir/json.h>
#include <pirkit/ir/text.h>
#include <pirkit/model/convert.h>

#include "conformance/compare/json_answer.h"
#include "conformance/kinds/kind.h"
#include "conformance/kinds/scratch_folder.h"
#include "ir/base/file.h"
#include "ir/base/strings.h"

namespace pir::conformance {
namespace {

namespace fs = std::filesystem;

Answer RunConvert(const Request& request) {
  const ScratchFolder scratch;
  ConvertOptions options{.load = {.target = request.release,
                                  .keep_unknown = request.Has("keep-unknown"),
                                  .like_paddle = request.Has("like-paddle")},
                         .workarounds = request.Has("workarounds")};
  for (const Field& input : request.inputs) {
    WriteFile(scratch / input.name, input.bytes);
    if (input.name == "params") options.load.params = scratch / input.name;
    if (input.name == "ops") options.load.definitions.LoadText(input.bytes, "ops");
  }
  for (const std::string_view shape : Split(request.Option("input-shape"), ";")) {
    options.input_shapes.push_back(ParseInputShape(shape));
  }
  const fs::path output =
      scratch / (Describe(request.release).json_version != 0 ? "out.json" : "out.pir");
  try {
    Convert(scratch / "model", output, options);
  } catch (const Error& error) {
    std::vector<Diagnostic> diagnostics = error.diagnostics();
    for (Diagnostic& fault : diagnostics) fault.file = fs::path(fault.file).filename().string();
    throw Error(diagnostics);
  }
  Answer answer{.outputs = {{"program", ReadFile(output)}}};
  if (const fs::path weights = scratch / "out.pdiparams"; fs::exists(weights)) {
    answer.outputs.push_back({"params", ReadFile(weights), /*is_binary=*/true});
  }
  return answer;
}

// Exact text loses nothing of the JSON, and is a quarter as long.
void ToExactText(Field& output) {
  if (output.name != "program" || !IsJsonAnswer(output.bytes)) return;
  output.bytes = Print(ReadJson(output.bytes), {.exact = true});
}

std::string CompareByStructure(const Comparison& comparison) {
  const Request& request = comparison.request;
  if (const Field* const program = FindField(comparison.actual, "program")) {
    const Release release = Parse(program->bytes, {.release = request.release}).release();
    if (release != request.release) {
      return fmt::format("the program is for release {}", Describe(release).name);
    }
  }
  return CompareOutputs({request, comparison.expected, comparison.actual, /*structural=*/true});
}

}  // namespace

Kind ConvertKind() {
  return {.name = "convert",
          .inputs = {"model", "params?", "ops?"},
          .options = {"like-paddle", "keep-unknown", "input-shape=", "workarounds"},
          .programs = {"program"},
          .run = RunConvert,
          .normalize = ToExactText,
          .compare = CompareByStructure};
}

}  // namespace pir::conformance
