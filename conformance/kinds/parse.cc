// Text, read and printed again.
#include <pirkit/ir/text.h>

#include "conformance/kinds/kind.h"

namespace pir::conformance {
namespace {

Answer RunParse(const Request& request) {
  const Program program = Parse(request.Input("text"), {.release = request.release});
  return {.outputs = {{"text", Print(program, {.exact = request.Has("exact")})}}};
}

}  // namespace

Kind ParseKind() {
  return {.name = "parse",
          .inputs = {"text"},
          .options = {"exact"},
          .programs = {"text"},
          .other_releases = OtherReleases::kUnsupported,
          .run = RunParse};
}

}  // namespace pir::conformance
