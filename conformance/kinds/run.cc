// What a program computes from its feeds.
#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <pirkit/ir/text.h>
#include <pirkit/model/model.h>

#include "conformance/kinds/kind.h"
#include "conformance/kinds/scratch_folder.h"
#include "conformance/values/model_request.h"
#include "conformance/values/tensor_text.h"
#include "conformance/values/tolerance.h"
#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "ir/core/ports.h"
#include "model/npy.h"
#include "model/weights.h"
#include "semantics/run/interpreter.h"

namespace pir::conformance {
namespace {

Tensor TensorNamed(const Request& request, std::string_view prefix, std::string_view name) {
  const Field* const field = FindField(request.inputs, fmt::format("{}{}", prefix, name));
  if (field == nullptr) throw Error(fmt::format("the input {}{} is missing", prefix, name));
  return DecodeTensor(field->bytes);
}

Tensor FeedNamed(const Request& request, std::string_view name) {
  Tensor feed = TensorNamed(request, kFeedPrefix, name);
  if (const Field* const offsets =
          FindField(request.inputs, fmt::format("{}{}@lod", kFeedPrefix, name))) {
    const auto level = semantics::Memory().As<int64_t>(DecodeTensor(offsets->bytes));
    feed.set_lod({std::vector<uint64_t>(level.begin(), level.end())});
  }
  return feed;
}

Answer RunProgram(const Request& request) {
  const Field* const text = FindField(request.inputs, "program");
  const Field* const legacy = FindField(request.inputs, "pdmodel");
  const Field* const params = FindField(request.inputs, "params");
  std::map<std::string, Tensor, std::less<>> weights;
  Program program;
  if (text != nullptr) {
    program = Parse(text->bytes, {.release = request.release});
  } else {
    const ScratchFolder scratch;
    LoadOptions options;
    if (params != nullptr) WriteFile(options.params = scratch / "params", params->bytes);
    Model loaded =
        LoadModelFromBytes(legacy != nullptr ? legacy->bytes : request.Input("json"), options);
    if (params != nullptr) {
      size_t index = 0;
      for (const model::Record& record : model::LocateWeights(loaded.weights)) {
        const auto bytes =
            std::as_bytes(std::span(params->bytes))
                .subspan(record.elements, record.offset + record.size - record.elements);
        weights[loaded.weights.tensors[index++].name] = Tensor(record.dtype, record.dims, bytes);
      }
    }
    program = std::move(loaded.program);
  }
  const auto source = [&](Value value) {
    if (value.is_argument()) throw Error("the program has an argument");
    const std::string_view name = value.defining_op()->given_name().value_or("");
    if (const auto weight = weights.find(name); weight != weights.end()) return weight->second;
    return IsStored(*value.defining_op()) ? TensorNamed(request, kParamPrefix, name)
                                          : FeedNamed(request, name);
  };
  const std::vector<Operation*> fetches = Outputs(program);
  std::vector<Value> wanted;
  for (const Operation* const fetch : fetches) wanted.push_back(fetch->result(0));
  Answer answer;
  for (const semantics::Datum& datum :
       semantics::Interpreter(program, SpecTable::Builtin(), {}).Run(source, wanted)) {
    const std::string name = fmt::format("{}{}", kFetchPrefix, answer.outputs.size());
    if (!datum.tensor) throw Error(name + " is no tensor");
    answer.outputs.push_back({name, model::EncodeNpy(datum.tensor), /*is_binary=*/true});
  }
  return answer;
}

Fields PrepareRun(const Request& request, Release release, std::string_view format) {
  const Field* const text = FindField(request.inputs, "program");
  if (text == nullptr) return request.inputs;
  Fields inputs =
      ModelInputs(Parse(text->bytes, {.release = request.release}), release, format,
                  [&](std::string_view name) { return TensorNamed(request, kParamPrefix, name); });
  for (const Field& input : request.inputs) {
    if (input.name.starts_with(kFeedPrefix)) inputs.push_back(input);
  }
  return inputs;
}

// Spells a tensor as a case stores it, whatever the version, order and NaNs of its file.
void ToStoredTensor(Field& output) {
  if (!output.name.starts_with(kFetchPrefix)) return;
  output.bytes = model::EncodeNpy(ParseTensor(PrintTensor(DecodeTensor(output.bytes))));
}

std::string CompareWithinTolerance(const Comparison& comparison) {
  std::string difference;
  for (const Field& expected : comparison.expected) {
    const Field* const actual = FindField(comparison.actual, expected.name);
    const std::string fault = actual == nullptr ? "is missing\n"
                                                : CompareTensors(DecodeTensor(expected.bytes),
                                                                 DecodeTensor(actual->bytes));
    if (!fault.empty()) difference += fmt::format("the output {} {}", Quote(expected.name), fault);
  }
  return difference;
}

}  // namespace

Kind RunKind() {
  return {.name = "run",
          .inputs = {"program?", "json?", "pdmodel?", "params?", "feed:", "param:"},
          .other_releases = OtherReleases::kSame,
          .is_approximate = true,
          .run = RunProgram,
          .prepare = PrepareRun,
          .normalize = ToStoredTensor,
          .compare = CompareWithinTolerance};
}

}  // namespace pir::conformance
