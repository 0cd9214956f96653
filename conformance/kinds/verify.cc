// Text, checked against the rules.
#include <utility>
#include <vector>

#include <pirkit/analysis/verifier.h>
#include <pirkit/ir/text.h>

#include "conformance/kinds/kind.h"

namespace pir::conformance {
namespace {

Answer RunVerify(const Request& request) {
  const Program program = Parse(request.Input("program"), {.release = request.release});
  std::vector<Diagnostic> found = Verify(program, {.strict = request.Has("strict")});
  if (HasErrors(found)) throw Error(std::move(found));
  return {};
}

}  // namespace

Kind VerifyKind() {
  return {.name = "verify",
          .inputs = {"program"},
          .options = {"strict"},
          .other_releases = OtherReleases::kUnsupported,
          .run = RunVerify};
}

}  // namespace pir::conformance
