#include "conformance/values/model_request.h"

#include <fmt/format.h>
#include <pirkit/ir/json.h>
#include <pirkit/transform/retarget.h>

#include "ir/json/loadable.h"
#include "model/encode.h"
#include "model/weights.h"
#include "model/weights/paddle_files.h"
#include "transform/loaders/loaders.h"

namespace pir::conformance {
namespace {

// Unlike a user's conversion, this steers round no fault of the release: the suite is to show them.
model::Encoding AsJson(const Program& program, Release release) {
  Program copy = program.Clone();
  model::Encoding encoding{
      .notes = Retarget(copy, Describe(release).json_version != 0 ? release : kDefaultRelease)};
  transform::NarrowNumbers(copy, SpecTable::Builtin());
  json::RefuseUnloadable(copy, copy.release());
  encoding.bytes = WriteJson(copy);
  encoding.weights = model::ExpectedWeights(copy);
  return encoding;
}

}  // namespace

std::string_view FormatFor(const Hello& hello, Release release) {
  if (!hello.formats.empty()) return hello.formats[0];
  return Describe(release).json_version != 0 ? "json" : "pdmodel";
}

model::Encoding EncodeFaithfully(const Program& program, Release release, std::string_view format) {
  model::Encoding encoding =
      format == "json" ? AsJson(program, release) : model::Encode(program, Format::kLegacy, {});
  for (const Diagnostic& note : encoding.notes) {
    // These two warn only of Paddle's predictor with oneDNN. The file itself is faithful.
    if (note.rule == "resize-sampling" || note.rule == "pool-windows") continue;
    if (note.severity != Severity::kNote) throw Error(note.message);
  }
  return encoding;
}

Fields ModelInputs(const model::Encoding& encoding, std::string_view format,
                   const std::function<Tensor(const Weight&)>& weight) {
  Fields inputs = {{std::string(format), encoding.bytes, /*is_binary=*/format != "json"}};
  if (!weight || encoding.weights.empty()) return inputs;
  Field& params = inputs.emplace_back(Field{"params", {}, /*is_binary=*/true});
  for (const Weight& wanted : encoding.weights) {
    const Tensor tensor = weight(wanted);
    params.bytes += model::RecordHeader(tensor.dtype(), tensor.shape());
    for (const std::byte byte : tensor.bytes()) params.bytes += static_cast<char>(byte);
  }
  return inputs;
}

}  // namespace pir::conformance
