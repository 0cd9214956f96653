#include "conformance/check/trial.h"

#include <system_error>

#include <fmt/format.h>

#include "conformance/compare/diff.h"
#include "conformance/kinds/scratch_folder.h"
#include "conformance/values/model_request.h"
#include "conformance/values/tensor_text.h"
#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "model/check/gap.h"
#include "model/npy.h"
#include "semantics/tensor/memory.h"

namespace pir::conformance {
namespace {

namespace fs = std::filesystem;
using Finding = Trial::Finding;

Finding FindingOf(const Tensor& expected, const Tensor& actual) {
  if (model::IsClose(model::GapBetween(expected, actual))) return Finding::kAgrees;
  const bool is_single = expected.size() == 1 && actual.size() == 1;
  const Tensor alike = semantics::Memory().Cast(
      is_single ? actual.Reshaped(expected.shape()) : actual, expected.dtype());
  return model::IsClose(model::GapBetween(expected, alike)) ? Finding::kOtherTypes
                                                            : Finding::kOtherValues;
}

void ReadOutputs(Trial& trial, const Answer& answer) {
  constexpr std::string_view kWords[] = {"", "it refuses the model",
                                         "it does not support the model", "it crashes", "it hangs"};
  if (answer.status != Answer::Status::kOk) {
    throw Error(fmt::format("{}: {}", kWords[static_cast<size_t>(answer.status)],
                            Printable(Trim(answer.message))));
  }
  trial.finding = Finding::kAgrees;
  for (const auto& [name, expected] : trial.expected) {
    const Field* const output =
        FindField(answer.outputs, fmt::format("{}{}", kFetchPrefix, trial.actual.size()));
    if (output == nullptr) throw Error("it does not give the output " + Quote(name));
    const Tensor& actual =
        trial.actual.emplace_back(NamedTensor{name, DecodeTensor(output->bytes)}).tensor;
    if (const Finding finding = FindingOf(expected, actual); finding > trial.finding) {
      trial.finding = finding;
      trial.gap = model::GapBetween(expected, actual);
    }
  }
}

}  // namespace

void Try(Trial& trial, Implementation& implementation) {
  Request request{
      .kind = "run", .release = implementation.hello().releases[0], .inputs = trial.files};
  for (const auto& [name, tensor] : trial.feeds)
    request.inputs.push_back(
        {std::string(kFeedPrefix) + name, model::EncodeNpy(tensor), /*is_binary=*/true});
  size_t sent = 0;
  size_t returned = 0;
  for (const Field& input : request.inputs) sent += input.bytes.size();
  for (const NamedTensor& output : trial.expected) returned += output.tensor.bytes().size();
  if (std::max(sent, returned) > kMostTensorBytes) {
    trial.message = "it is too large for one message of the protocol";
    return;
  }
  const Answer answer = implementation.Ask(request);
  try {
    ReadOutputs(trial, answer);
  } catch (const Error& error) {
    trial.finding = Finding::kNoAnswer;
    trial.message = error.diagnostics()[0].message;
    trial.actual.clear();
  }
}

void RequireFreeFolder(const fs::path& folder) {
  std::error_code ignored;
  if (fs::exists(folder, ignored) &&
      !(fs::is_directory(folder, ignored) && fs::is_empty(folder, ignored))) {
    throw Error("this exists, and is no empty folder; choose another name", {}, folder.string());
  }
}

fs::path SaveTrial(const Trial& trial, const fs::path& folder) try {
  const fs::path target = (os::RealPath(folder) / "").parent_path();
  fs::create_directories(target.parent_path());
  const ScratchFolder scratch(target.parent_path());
  const fs::path draft = scratch / "model";
  fs::create_directory(draft);
  const auto name_of = [](const Field& file) {
    return file.name == "params" ? "model.pdiparams" : "model." + file.name;
  };
  for (const Field& file : trial.files) WriteFile(draft / name_of(file), file.bytes);
  WriteNpz(draft / "feeds.npz", trial.feeds);
  WriteNpz(draft / "expected.npz", trial.expected);
  if (!trial.actual.empty()) WriteNpz(draft / "actual.npz", trial.actual);
  fs::rename(draft, target);
  return folder / name_of(trial.files[0]);
} catch (const std::system_error& error) {
  throw Error("cannot write the folder: " + error.code().message(), {}, folder.string());
}

}  // namespace pir::conformance
