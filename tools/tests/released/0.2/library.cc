// Uses every public declaration that pirkit 0.2 added. Usage: library STORED_FOLDER
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <pirkit/analysis/extract.h>
#include <pirkit/analysis/rename.h>
#include <pirkit/model/check.h>
#include <pirkit/model/convert.h>
#include <pirkit/model/diff.h>
#include <pirkit/model/edit.h>
#include <pirkit/model/graph.h>
#include <pirkit/model/inspect.h>
#include <pirkit/model/model.h>
#include <pirkit/model/run.h>
#include <pirkit/model/simplify.h>
#include <pirkit/model/weights.h>
#include <pirkit/semantics/tensor.h>
#include <pirkit/transform/input_shapes.h>
#include <pirkit/transform/retarget.h>
#include <pirkit/translate/catalog.h>

#define CHECK(...) Expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __LINE__)

namespace {

using namespace pir;
namespace fs = std::filesystem;
using Dims = std::vector<int64_t>;
using Doubles = std::vector<double>;
using Strings = std::vector<std::string>;

constexpr const char* kOutput = "save_infer_model/scale_0.tmp_0";
constexpr const char* kBias = "linear_0.b_0";

struct Files {
  fs::path stored;
  fs::path linear;
  fs::path out;
};

int failures = 0;

void Expect(bool holds, const char* text, int line) {
  if (holds) return;
  std::cerr << "library.cc:" << line << ": expected " << text << '\n';
  ++failures;
}

bool Has(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

void Ignore(uint64_t /*done*/, uint64_t /*total*/) {}

void Tensors() {
  const Doubles values = {1, 2, 3, 4};
  Tensor tensor = Tensor::Of(DataType::kInt32, {2, 2}, values);
  CHECK(tensor && !Tensor() && tensor.dtype() == DataType::kInt32 && tensor.size() == 4);
  CHECK(tensor.Reshaped({4}).shape() == Dims{4} && tensor.bytes().size() == 16);
  CHECK(Tensor(DataType::kInt32, {4}, tensor.bytes()).ToDoubles() == values);
  CHECK(Tensor(DataType::kInt32, {4}, tensor.elements()).elements() == tensor.elements());
  tensor.set_lod({{0, 2}});
  CHECK(tensor.lod().size() == 1);
}

void Running(const Files& files) {
  const Model model = LoadModel(files.linear);
  const std::vector<NamedTensor> outputs = Run(model, ReadNpz(files.stored / "feeds.npz", 1024));
  WriteNpz(files.out / "outputs.npz", outputs);
  const NamedTensor now = ReadNpz(files.out / "outputs.npz").at(0);
  const NamedTensor then = ReadNpz(files.stored / "outputs.npz").at(0);
  CHECK(now.name == then.name && now.tensor.shape() == then.tensor.shape());
  CHECK(std::abs(now.tensor.ToDoubles().at(0) - then.tensor.ToDoubles().at(0)) < 1e-4);

  Runner first(model, {.outputs = {"linear_1.tmp_0"},
                       .input_shapes = {{"x", {3, 4}}},
                       .seed = 7,
                       .random_weights = true,
                       .threads = 1,
                       .max_memory = 1 << 26,
                       .max_steps = 9,
                       .progress = Ignore});
  Runner runner(model);
  runner = Runner(std::move(first));
  CHECK(runner.Run(runner.SeededFeeds()).at(0).tensor.shape() == Dims{3, 2});
}

void Checking(const Files& files) {
  const Model model = LoadModel(files.linear);
  CHECK(Check(model, model).agreement == Agreement::kSame);
  CHECK(Name(Agreement::kRounding) == "rounding" && Name(Agreement::kRandom) == "random");

  const CheckReport report = Check(model, LoadModel(files.stored / "tanh.pir"),
                                   ReadNpz(files.stored / "feeds.npz"), {.threads = 1});
  CHECK(report.agreement == Agreement::kDifferent && report.notes.empty());
  CHECK(Has(report.ToString(), "tanh") && Has(report.ToJson(), R"("different")"));
  const CheckReport::Output& output = report.outputs.at(0);
  CHECK(output.names[1] == kOutput && output.agreement == Agreement::kDifferent);
  const Gap& gap = output.gap;
  CHECK(gap.types[0] == "float32[2,2]" && gap.count > 0 && gap.place.size() == 2);
  CHECK(std::abs(gap.error - std::abs(gap.elements[0] - gap.elements[1])) < 1e-4);
  const CheckReport::Parting& parting = report.parting.value();
  CHECK(parting.gap.error > 0 && parting.causes.empty());
  const OpPlace& relu = parting.ops[0];
  CHECK(relu.op == "pd_op.relu" && relu.legacy_op == "relu" && relu.variable == "relu_0.tmp_0");
  CHECK(Has(relu.file, "linear") && relu.location == Location::Legacy(0, 3) && !relu.value.empty());
}

void Comparing(const Files& files) {
  const Model model = LoadModel(files.linear);
  CHECK(Diff(model, model).is_same());
  Model tanh = LoadModel(files.stored / "tanh.pir");
  tanh.weights.in_memory[kBias] = Tensor::Of(DataType::kFloat32, {2}, Doubles{5, 6});
  const ModelDifference found =
      Diff(model, tanh, {.weights = true, .first_name = "a", .second_name = "b"});
  const ProgramDifference& program = found.program.value();
  const ProgramDifference::Side& first = program.first;
  CHECK(found.is_exact && !program.message.empty() && !program.explanation.empty());
  CHECK(first.file == "a" && first.location == Location::Legacy(0, 3));
  CHECK(Has(first.op, "relu") && Has(program.second.op, "tanh"));
  const WeightDifference& weight = found.weights.at(0);
  CHECK(weight.name == kBias && Has(weight.message, kBias));
}

void Inspecting(const Files& files) {
  const ModelInfo info = Inspect(files.linear);
  CHECK(info.file == files.linear && info.format == Format::kLegacy && info.written_by == "2.6.2");
  CHECK(info.json_version == 0 && info.parameters.size() == 2 && info.ops.size() == 6);
  CHECK(!info.weights_file.empty() && info.weight_bytes == 90 && info.weight_faults.empty());
  const Port& x = info.inputs.at(0);
  CHECK(x.name == "x" && x.type == "tensor<-1x4xf32>" && x.dtype == DataType::kFloat32);
  CHECK(x.dims == Dims{-1, 4} && info.outputs.at(0).name == kOutput);
  const Support& oldest = info.releases.at(0);
  CHECK(oldest.release == Release::k2_6 && oldest.level == Support::Level::kAsItIs);
  CHECK(oldest.reasons.empty() && oldest.warnings.empty() && Name(Support::Level::kNone) == "no");

  const std::string profile = (files.stored / "every.yaml").string();
  const RuntimeSupport runtime = Inspect(files.linear, {}, {profile}).runtimes.at(0);
  CHECK(runtime.name == profile && runtime.title == "Every word" && runtime.version == "7.1");
  CHECK(runtime.format == Format::kJson && runtime.level == Support::Level::kAfterConversion);
  CHECK(!runtime.reasons.empty() && runtime.warnings.empty());
  CHECK(VerifyModel(files.linear, {}, /*strict=*/true).empty());
  CHECK(VerifyModel(files.out / "absent").size() == 1);
}

void LookingUp() {
  const Catalog catalog = LookUpOps("reduce_max", Release::k3_3, Definitions());
  const OpInfo& op = catalog.ops.at(0);
  CHECK(op.name == "pd_op.max" && !op.family.empty() && !op.releases.empty());
  CHECK(Has(op.signature, "keepdim") && !op.releases_text.empty() && !op.type_rule.empty());
  CHECK(op.effects.empty() && !op.differences.empty() && op.results.size() == 1);
  const FieldInfo& keepdim = op.attributes.at(0);
  CHECK(keepdim.name == "keepdim" && keepdim.kind == "bool" && keepdim.fallback == "false");
  CHECK(!keepdim.optional && !op.operands.at(0).variadic);
  const RuleInfo& rule = catalog.rules.at(0);
  CHECK(rule.type == "reduce_max" && rule.op == op.name && Has(rule.text, "keep_dim"));
  CHECK(!rule.family.empty() && rule.handler == "none");
  const Catalog upgraded = LookUpOps("one_hot");
  CHECK(upgraded.upgrade == "one-hot-v1" && !upgraded.upgrade_text.empty());
}

void Editing(const Files& files) {
  Model model = LoadModel(files.linear);
  const Strings inputs = {"x"};
  const Strings outputs = {"relu_0.tmp_0"};
  const Extraction cut = Extract(NamesOf(model), inputs, outputs, SpecTable::Builtin());
  CHECK(cut.inputs.at(0).name == "x" && cut.outputs.at(0).name == "relu_0.tmp_0");
  const RenameResult renamed =
      Rename(model.program, NamesOf(model), std::vector<Renaming>{{"x", "z"}});
  CHECK(renamed.inputs.size() == 1 && renamed.outputs.empty());
  CHECK(ParseInputShape("x=any,4").dims == Dims{kAnySize, 4});
}

void Converting(const Files& files) {
  const std::string npu = (files.stored / "npu.yaml").string();
  Convert(files.linear, files.out / "a.pdmodel",
          {.workarounds = false,
           .inputs = {"x"},
           .outputs = {"relu_0.tmp_0"},
           .renamings = {{"x", "z"}},
           .check = true,
           .simplify = true,
           .runtime = npu});
  const ModelInfo info = Inspect(files.out / "a.pdmodel");
  CHECK(info.inputs.at(0).name == "z" && info.outputs.at(0).name == "relu_0.tmp_0");
  for (const auto& op : info.ops) CHECK(op.first != "relu");

  Model model = LoadModel(files.linear);
  CHECK(!Simplify(model).empty());
  SaveModel(model, files.out / "b.pdmodel", {.workarounds = false, .runtime = npu});
  CHECK(!Has(DrawDot(LoadModel(files.out / "b.pdmodel")), "<b>relu"));
}

void Exporting(const Files& files) {
  const Model model = LoadModel(files.linear, {.params = files.stored / "weights.safetensors"});
  const WeightInfo bias = ListWeights(model).at(0);
  CHECK(bias.name == kBias && bias.dtype == DataType::kFloat32);
  CHECK(bias.dims == Dims{2} && bias.bytes == 8);
  ExportWeights(model, files.out / "w.npz", ExportOptions{.progress = Ignore});
  CHECK(ReadNpz(files.out / "w.npz").size() == 2);

  const GraphOptions near_input = {.around = "x", .depth = 1};
  SaveGraph(model, files.out / "g.dot", near_input);
  CHECK(fs::file_size(files.out / "g.dot") == DrawDot(model, near_input).size());
  try {
    CHECK(Has(DrawSvg(model, near_input), "<svg"));
  } catch (const Error& error) {
    CHECK(Has(error.what(), "dot"));  // Graphviz need not be installed.
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const fs::path stored = fs::canonical(argv[1]);
  const Files files = {
      stored, stored.parent_path().parent_path() / "0.1/stored/models/linear.pdmodel",
      fs::temp_directory_path() / ("pirkit-library-" + std::to_string(std::random_device()()))};
  if (!fs::create_directory(files.out)) return 2;
  try {
    Tensors();
    Running(files);
    Checking(files);
    Comparing(files);
    Inspecting(files);
    LookingUp();
    Editing(files);
    Converting(files);
    Exporting(files);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    ++failures;
  }
  fs::remove_all(files.out);
  return failures == 0 ? 0 : 1;
}
