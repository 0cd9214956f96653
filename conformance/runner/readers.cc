#include "conformance/runner/readers.h"

#include <pirkit/analysis/verifier.h>
#include <pirkit/ir/text.h>
#include <pirkit/model/model.h>

#include "conformance/values/model_request.h"
#include "model/identify.h"

namespace pir::conformance {
namespace {

std::optional<Field> InFormat(const Field& source, Release written_for, Release release,
                              std::string_view format) try {
  const Format own = model::IdentifyProgram(source.bytes);
  if (own == Format::kLegacy && format == Name(own))
    return Field{std::string(format), source.bytes, /*is_binary=*/true};
  const Program program = own == Format::kText
                              ? Parse(source.bytes, {.release = written_for})
                              : LoadModelFromBytes(source.bytes, {.find_weights = false}).program;
  if (HasErrors(Verify(program))) return std::nullopt;
  return ModelInputs(EncodeFaithfully(program, release, format), format)[0];
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace

bool IsReader(const Hello& hello) { return hello.kinds == std::vector<std::string>{"graph"}; }

std::vector<Request> GraphRequests(const Case& test, const Hello& reader) {
  const Release release = reader.releases[0];
  std::vector<std::string> formats = reader.formats;
  if (formats.empty()) formats.emplace_back(FormatFor(reader, release));
  std::vector<Request> requests;
  for (const std::string_view name : {"model", "program", "text"}) {
    const Field* const source = FindField(test.request.inputs, name);
    if (source == nullptr || test.IsInvalid()) continue;
    for (const std::string& format : formats) {
      if (std::optional<Field> input = InFormat(*source, test.request.release, release, format)) {
        requests.push_back({.kind = "graph", .release = release, .inputs = {std::move(*input)}});
      }
    }
  }
  return requests;
}

}  // namespace pir::conformance
