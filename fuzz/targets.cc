// Every fuzzer, in one libFuzzer program. The variable PIRKIT_FUZZ names the one to run.
//
// An input may be refused with `Error`. Any other exception is a finding, and so is an output that
// pirkit cannot read back.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>

#include <fmt/format.h>
#include <pirkit/analysis/compare.h>
#include <pirkit/analysis/verifier.h>
#include <pirkit/ir/builder.h>
#include <pirkit/ir/json.h>
#include <pirkit/ir/text.h>
#include <pirkit/model/check.h>
#include <pirkit/model/edit.h>
#include <pirkit/model/model.h>
#include <pirkit/model/simplify.h>
#include <pirkit/transform/input_shapes.h>

#include "conformance/cases/case.h"
#include "conformance/protocol/serve.h"
#include "conformance/values/tensor_text.h"
#include "fuzz/mutate.h"
#include "ir/base/file.h"
#include "ir/base/system/console.h"
#include "ir/core/ports.h"
#include "ir/core/structure.h"
#include "model/encode.h"
#include "model/kept_legacy.h"
#include "model/npy.h"
#include "model/npz.h"
#include "model/run/summary.h"
#include "model/runtimes.h"
#include "model/variable_info.h"
#include "model/weights.h"
#include "translate/legacy/text.h"
#include "translate/legacy/wire.h"
#include "translate/spec/describe.h"

namespace pir::fuzz {
namespace {

[[noreturn]] void Report(std::string_view finding, std::string_view detail) {
  fmt::print(stderr, "finding: {}\n{}\n", finding, detail);
  std::abort();
}

template <typename Action>
void MayRefuse(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.diagnostics().at(0).message.empty()) Report("an error without a message", "");
  }
}

template <typename Action>
void MustAccept(std::string_view what, const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    Report(fmt::format("{} is refused", what), error.what());
  }
}

// The options follow from the bytes, so that a finding is an ordinary file and repeats.
LoadOptions OptionsFor(std::string_view bytes) {
  const size_t hash = std::hash<std::string_view>()(bytes);
  return {.target = hash % 2 == 0 ? kDefaultRelease
                                  : AllReleases()[hash / 32 % AllReleases().size()].release,
          .keep_unknown = hash / 2 % 4 != 0,
          .like_paddle = hash / 8 % 4 == 0};
}

void WriteFor(const transform::Profile& runtime, const Program& program,
              const LoadOptions& options) {
  MayRefuse([&] {
    const std::string bytes =
        model::EncodeFor(runtime, program, {.definitions = options.definitions}).bytes;
    MustAccept("the file for a runtime", [&] {
      Describe(runtime.release).json_version != 0 ? void(ReadJson(bytes))
                                                  : void(legacy::Read(bytes));
    });
  });
}

void WriteEveryForm(const Program& program, const LoadOptions& options) {
  for (const Release release : {Release::k2023_06, Release::k2_6, kDefaultRelease}) {
    Print(program, {.release = release});
  }
  const std::string exact = Print(program, {.exact = true});
  MustAccept("the exact text", [&] {
    const Program copy = Parse(exact);
    if (Print(copy, {.exact = true}) != exact) Report("the exact text changes", exact);
    if (const auto difference = Compare(program, copy)) Report(difference->message, exact);
  });
  const SaveOptions saving{.target = options.target,
                           .keep_unknown = options.keep_unknown,
                           .definitions = options.definitions};
  MayRefuse([&] {
    const std::string json = model::Encode(program, Format::kJson, saving).bytes;
    MustAccept("the written JSON", [&] { ReadJson(json); });
  });
  MayRefuse([&] {
    const std::string bytes = model::Encode(program, Format::kLegacy, saving).bytes;
    MustAccept("the written .pdmodel", [&] { legacy::Read(bytes); });
  });
  const std::span<const transform::Profile> runtimes = transform::BuiltinProfiles();
  WriteFor(runtimes[exact.size() % runtimes.size()], program, options);
}

void WriteAsItIs(const Model& model) {
  std::vector<Diagnostic> warnings;
  if (const auto kept = model::KeepLegacy(model, model::UnusedWeights::kKeep, warnings)) {
    MustAccept("the edited .pdmodel", [&] { legacy::Read(kept->encoding.bytes); });
  }
}

// What the commands `names`, `extract`, `rename` and `convert --input-shape` do.
void Edit(Model& model, const LoadOptions& options) {
  const NameTable names = NamesOf(model);
  if (names.entries().empty()) return;
  const NamedValue& first = names.entries().front();
  const std::string outputs[] = {names.entries().back().name};
  MayRefuse([&] {
    const Model part = Extract(model, {}, outputs);
    Print(part.program);
    WriteAsItIs(part);
  });
  MayRefuse([&] {
    if (!first.value) return;
    InputShape shape{first.name, {}};
    for (const int64_t size : first.value.type().dims()) shape.dims.push_back(size < 0 ? 3 : size);
    SetInputShapes(model.program, {&shape, 1}, options.definitions.specs());
  });
  const Renaming renamings[] = {{first.name, "renamed"}};
  Rename(model, renamings);
  WriteAsItIs(model);
}

void SimplifyTwice(Model model) {
  Simplify(model);
  const std::string once = Print(model.program, {.exact = true});
  MustAccept("the simplified program", [&] {
    Parse(once);
    Simplify(model);
  });
  if (Print(model.program, {.exact = true}) != once) Report("simplifying again changes it", once);
}

void Exercise(Model model, const LoadOptions& options) {
  Verify(model.program, {.specs = &options.definitions.specs()});
  model.param_map.ToString(model.program.release());
  WriteEveryForm(model.program, options);
  SimplifyTwice({model.program.Clone()});
  Edit(model, options);
}

void FuzzLegacy(std::string_view bytes) {
  const LoadOptions options = OptionsFor(bytes);
  Exercise(LoadModelFromBytes(bytes, options), options);
}

void FuzzJson(std::string_view bytes) { Exercise({ReadJson(bytes)}, OptionsFor(bytes)); }
void FuzzText(std::string_view bytes) { Exercise({Parse(bytes)}, OptionsFor(bytes)); }

// Two targets need a program too. It comes first, as legacy text, and ends at an empty line.
legacy::Program TakeProgram(std::string_view& bytes) {
  const std::string_view text = bytes.substr(0, bytes.find("\n\n"));
  bytes.remove_prefix(std::min(bytes.size(), text.size() + 2));
  return legacy::ParseText(text);
}

void FuzzWeights(std::string_view bytes) {
  struct ScratchFile {
    std::filesystem::path path =
        std::filesystem::temp_directory_path() / fmt::format("pirkit-fuzz-{}", os::ProcessId());
    ~ScratchFile() { std::ignore = os::Remove(path); }
  };
  const ScratchFile file;
  const Weights weights{file.path, model::ExpectedWeights(TakeProgram(bytes))};
  WriteFile(file.path, bytes);
  const bool is_by_name = model::FormOfSource(weights) != model::WeightsForm::kPaddle;
  const std::vector<model::Extent> plan = model::PlanWeights(weights, weights.tensors);
  const auto copy = [&] {
    OutputFile out(file.path);
    model::CopyExtents(weights, plan, out, {});
    out.Commit();
  };
  if (is_by_name) {
    copy();  // An archive's damage may show only now.
    MustAccept("the weights that came by name", [&] { model::LocateWeights(weights); });
    return;
  }
  MustAccept("copying the weights", copy);
  if (ReadFile(file.path) != bytes) Report("the weights change when they are copied", "");
}

void FuzzInfo(std::string_view bytes) {
  const std::optional<model::VariableInfo> info = model::ReadVariableInfo(bytes);
  if (info && model::ReadVariableInfo(model::WriteVariableInfo(*info)) != info) {
    Report("the info changes when it is written", "");
  }
}

void FuzzSpecs(std::string_view bytes) {
  LoadOptions options = OptionsFor(bytes);
  const legacy::Program source = TakeProgram(bytes);
  options.definitions.LoadText(bytes, "ops.yaml");
  for (const legacy::Op& op : source.blocks.at(0).ops) {
    for (const Rule& rule : options.definitions.rules().Find(op.type)) {
      Describe(rule);
      const OpSpec* const spec = options.definitions.specs().Find(rule.op, kDefaultRelease);
      if (spec != nullptr) Describe(*spec);
    }
  }
  Exercise(LoadModelFromBytes(legacy::Write(source), options), options);
}

void FuzzProfile(std::string_view bytes) {
  const Model model = LoadModelFromBytes(legacy::Write(TakeProgram(bytes)));
  WriteFor(transform::ReadProfile(bytes, "profile.yaml", SpecTable::Builtin()), model.program, {});
}

void CheckAnswer(const conformance::Answer& answer) {
  if (answer.status == conformance::Answer::Status::kCrashed) Report("a crash", answer.message);
}

void FuzzCase(std::string_view bytes) {
  const conformance::Case test = conformance::ParseCase(bytes);
  conformance::PrintCase(test);
  MayRefuse([&] { conformance::LegacyOpsOf(test); });
  MayRefuse([&] { conformance::PirOpsOf(test); });
  CheckAnswer(conformance::Respond(test.request));
}

void FuzzProtocol(std::string_view bytes) {
  MayRefuse([&] { conformance::DecodeHello(bytes); });
  MayRefuse([&] { conformance::DecodeAnswer(bytes, 1); });
  std::istringstream in{std::string(bytes)};
  conformance::Serve(in, [](std::string_view line) {
    if (line.find(R"("status":"crashed")") != std::string_view::npos) Report("a crash", line);
  });
}

void FuzzNpz(std::string_view bytes) {
  constexpr uint64_t kMostBytes = 1 << 20;
  std::vector<NamedTensor> arrays;
  if (bytes.starts_with("PK")) {
    arrays = model::DecodeNpz(bytes, kMostBytes);
  } else {
    arrays.push_back({"x", model::DecodeNpy(bytes)});
  }
  model::SummaryText(arrays);
  for (NamedTensor& array : arrays) array.name = "x";
  MustAccept("the written .npz", [&] {
    const auto encoded = [](const NamedTensor& array) { return model::EncodeNpy(array.tensor); };
    if (!std::ranges::equal(arrays, model::DecodeNpz(model::EncodeNpz(arrays), 4 * kMostBytes), {},
                            encoded, encoded))
      Report("the arrays change when they are written", "");
  });
}

// The model without the first op that could pass its operand on.
Model WithOneOpLess(const Model& model) {
  Model changed{model.program.Clone()};
  for (Operation& op : *changed.program.block()) {
    if (op.num_operands() == 0 || op.num_results() == 0 || op.use_empty() || !op.operand(0))
      continue;
    op.result(0).ReplaceAllUsesWith(op.operand(0));
    break;
  }
  return changed;
}

// The program of a case of the kind `run`, and its feeds.
std::pair<Model, std::vector<NamedTensor>> ReadRunCase(std::string_view bytes) {
  constexpr std::string_view kFeed = "feed:";
  const conformance::Request request = conformance::ParseCase(bytes).request;
  const conformance::Field* const text = conformance::FindField(request.inputs, "program");
  if (text == nullptr) throw Error("the case has no program");
  std::vector<NamedTensor> feeds;
  for (const conformance::Field& input : request.inputs) {
    if (input.name.starts_with(kFeed))
      feeds.push_back({input.name.substr(kFeed.size()), conformance::DecodeTensor(input.bytes)});
  }
  return {Model{Parse(text->bytes, {.release = request.release})}, std::move(feeds)};
}

// With the feeds as weights, every op can be folded.
void FuzzSimplify(std::string_view bytes) {
  auto [model, feeds] = ReadRunCase(bytes);
  Context& context = model.program.context();
  for (Operation* const input : Inputs(model.program)) {
    const auto feed = std::ranges::find(feeds, *input->given_name(), &NamedTensor::name);
    if (feed == feeds.end()) continue;
    Operation* const parameter =
        Builder::Before(*input).Create(structure::kParameter, {}, {input->result(0).type()});
    parameter->set_attribute("parameter_name", Attribute::String(context, feed->name));
    input->result(0).ReplaceAllUsesWith(parameter->result(0));
    input->Erase();
    model.weights.in_memory[feed->name] = feed->tensor;
  }
  SimplifyTwice(std::move(model));
}

// On the case's own feeds, and on seeded ones.
void FuzzRun(std::string_view bytes) {
  const auto read = ReadRunCase(bytes);
  const Model& model = read.first;
  const std::vector<NamedTensor>& feeds = read.second;
  const RunOptions options{
      .random_weights = true, .threads = 1, .max_memory = 1 << 18, .max_steps = 20};
  MayRefuse([&] {
    const CheckReport report = Check(model, model, feeds, options);
    if (report.agreement != Agreement::kSame) Report("two runs differ", report.ToString());
  });
  MayRefuse([&] { model::SummaryText(Run(model, {}, options)); });
  Check(model, WithOneOpLess(model), feeds, options).ToJson();
}

struct Target {
  std::string_view name;
  void (*run)(std::string_view bytes);
  std::string (*mutate)(std::string_view bytes, unsigned seed) = nullptr;
};

constexpr Target kTargets[] = {
    {"legacy", FuzzLegacy},
    {"structure", FuzzLegacy, MutateProgram},
    {"json", FuzzJson},
    {"text", FuzzText},
    {"weights", FuzzWeights},
    {"named", FuzzWeights},  // With seeds of its own.
    {"specs", FuzzSpecs},
    {"profile", FuzzProfile},
    {"case", FuzzCase},
    {"protocol", FuzzProtocol},
    {"info", FuzzInfo},
    {"npz", FuzzNpz},
    {"run", FuzzRun, MutateNumber},
    {"simplify", FuzzSimplify, MutateNumber},
};

const Target& ChosenTarget() {
  const char* const name = std::getenv("PIRKIT_FUZZ");  // NOLINT(concurrency-mt-unsafe)
  std::string names;
  for (const Target& target : kTargets) {
    if (name != nullptr && target.name == name) return target;
    names += fmt::format(" {}", target.name);
  }
  fmt::print(stderr, "set PIRKIT_FUZZ to one of:{}\n", names);
  std::_Exit(2);
}

}  // namespace
}  // namespace pir::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's interface.
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace pir::fuzz;
  MayRefuse([&] { ChosenTarget().run({reinterpret_cast<const char*>(data), size}); });
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  using namespace pir::fuzz;
  std::string mutant;
  if (ChosenTarget().mutate != nullptr) {
    MayRefuse(
        [&] { mutant = ChosenTarget().mutate({reinterpret_cast<const char*>(data), size}, seed); });
  }
  if (mutant.empty() || mutant.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  std::ranges::copy(mutant, data);
  return mutant.size();
}
// NOLINTEND(readability-identifier-naming)
