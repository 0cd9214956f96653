#include "conformance/compare/json_answer.h"

#include <optional>

#include <pirkit/analysis/compare.h>
#include <pirkit/ir/json.h>
#include <pirkit/ir/text.h>

#include "model/identify.h"

namespace pir::conformance {
namespace {

// JSON gives every parameter these, whether or not it had them.
void DropFilledInFlags(Program& program) {
  program.block()->Walk([](Operation& op) {
    if (op.naming() != Naming::kParameter) return;
    for (const std::string_view flag :
         {"is_distributed", "is_parameter", "need_clip", "trainable"}) {
      op.set_attribute(flag, {});
    }
  });
}

}  // namespace

bool IsJsonAnswer(std::string_view bytes) { return model::IsJsonObject(bytes); }

std::string CompareJsonAnswer(std::string_view text, std::string_view json, Release release) {
  Program expected = Parse(text, {.file = "expected", .release = release});
  const bool is_exact = RecognizeText(text) == TextForm::kExact;
  Program actual = Parse(Print(ReadJson(json), {.release = release, .exact = is_exact}),
                         {.file = "actual", .release = release});
  DropFilledInFlags(expected);
  DropFilledInFlags(actual);
  const std::optional<Difference> difference = Compare(expected, actual);
  return difference ? Explain(*difference, expected, actual, "expected", "actual") : "";
}

}  // namespace pir::conformance
