// What a program computes from its feeds.
#include <vector>

#include <fmt/format.h>
#include <pirkit/ir/text.h>
#include <pirkit/model/run.h>

#include "conformance/kinds/kind.h"
#include "conformance/kinds/scratch_folder.h"
#include "conformance/values/model_request.h"
#include "conformance/values/tensor_text.h"
#include "conformance/values/tolerance.h"
#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "ir/core/ports.h"
#include "model/npy.h"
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

// A case's own inputs. Every op runs, whether or not an output needs it.
std::vector<Tensor> RunText(const Request& request) {
  const Program program = Parse(request.Input("program"), {.release = request.release});
  const auto source = [&](Value value) {
    if (value.is_argument()) throw Error("the program has an argument");
    const std::string_view name = value.defining_op()->given_name().value_or("");
    return IsStored(*value.defining_op()) ? TensorNamed(request, kParamPrefix, name)
                                          : FeedNamed(request, name);
  };
  std::vector<Value> wanted;
  for (const Operation* const fetch : Outputs(program)) wanted.push_back(fetch->result(0));
  std::vector<Tensor> outputs;
  for (const semantics::Datum& datum :
       semantics::Interpreter(program, SpecTable::Builtin(), {}).Run(source, wanted)) {
    if (!datum.tensor) throw Error(fmt::format("output {} is no tensor", outputs.size()));
    outputs.push_back(datum.tensor);
  }
  return outputs;
}

std::vector<Tensor> RunModelFiles(const Request& request, const Field& program,
                                  const ScratchFolder& scratch) {
  LoadOptions options;
  if (const Field* const params = FindField(request.inputs, "params")) {
    options.params = scratch / params->name;
    WriteFile(options.params, params->bytes);
  }
  std::vector<NamedTensor> feeds;
  for (const Field& input : request.inputs) {
    if (input.name.starts_with(kFeedPrefix))
      feeds.push_back({input.name.substr(kFeedPrefix.size()), DecodeTensor(input.bytes)});
  }
  std::vector<Tensor> outputs;
  for (const NamedTensor& output :
       Run(LoadModelFromBytes(program.bytes, options), feeds, {.threads = 1}))
    outputs.push_back(output.tensor);
  return outputs;
}

Answer WithFetches(const std::vector<Tensor>& outputs) {
  Answer answer;
  for (const Tensor& output : outputs) {
    answer.outputs.push_back({fmt::format("{}{}", kFetchPrefix, answer.outputs.size()),
                              model::EncodeNpy(output), /*is_binary=*/true});
  }
  return answer;
}

Answer RunProgram(const Request& request) {
  if (FindField(request.inputs, "program") != nullptr) return WithFetches(RunText(request));
  for (const std::string_view format : {"json", "pdmodel"}) {
    const Field* const file = FindField(request.inputs, format);
    if (file != nullptr) return WithFetches(RunModelFiles(request, *file, ScratchFolder()));
  }
  return {Answer::Status::kUnsupported,
          {},
          "the kind run needs the input 'json', 'pdmodel' or 'program'"};
}

Fields PrepareRun(const Request& request, Release release, std::string_view format) {
  const Field* const text = FindField(request.inputs, "program");
  if (text == nullptr) return request.inputs;
  Fields inputs = ModelInputs(
      EncodeFaithfully(Parse(text->bytes, {.release = request.release}), release, format), format,
      [&](const Weight& weight) { return TensorNamed(request, kParamPrefix, weight.name); });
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
