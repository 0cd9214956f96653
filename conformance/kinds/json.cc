// PIR JSON, read and printed.
#include <pirkit/ir/json.h>
#include <pirkit/ir/text.h>
#include <pirkit/transform/retarget.h>

#include "conformance/kinds/kind.h"

namespace pir::conformance {
namespace {

Answer RunJson(const Request& request) {
  Program program = ReadJson(request.Input("model"));
  Retarget(program, request.release, {.keep_unknown = true});
  return {.outputs = {{"text", Print(program)}}};
}

}  // namespace

Kind JsonKind() {
  return {.name = "json", .inputs = {"model"}, .programs = {"text"}, .run = RunJson};
}

}  // namespace pir::conformance
