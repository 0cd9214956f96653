// A program, written as a legacy one.
#include <string>

#include <pirkit/ir/json.h>
#include <pirkit/ir/text.h>

#include "conformance/compare/json_answer.h"
#include "conformance/kinds/kind.h"
#include "model/encode.h"
#include "translate/legacy/text.h"
#include "translate/legacy/wire.h"

namespace pir::conformance {
namespace {

Answer RunExport(const Request& request) {
  const std::string& text = request.Input("program");
  const Program program = IsJsonAnswer(text) ? ReadJson(text) : Parse(text, {});
  const std::string bytes = model::Encode(program, Format::kLegacy, {}).bytes;
  return {.outputs = {{"model", legacy::PrintText(legacy::Read(bytes))}}};
}

}  // namespace

Kind ExportKind() {
  return {.name = "export",
          .inputs = {"program"},
          .other_releases = OtherReleases::kUnsupported,
          .run = RunExport};
}

}  // namespace pir::conformance
