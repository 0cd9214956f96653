// Writes the value cases for each runtime, and holds the result to the outputs that Paddle gave.
#include <algorithm>
#include <set>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>
#include <pirkit/ir/text.h>

#include "conformance/cases/suite.h"
#include "conformance/profiles/evidence.h"
#include "conformance/values/model_request.h"
#include "conformance/values/tensor_text.h"
#include "model/runtimes.h"
#include "transform/releases/patterns.h"
#include "transform/runtimes/fit.h"
#include "transform/runtimes/flow/flow.h"
#include "transform/runtimes/lowerings.h"

namespace pir::conformance {
namespace {

// Whether the outputs were compared, which a warning makes pointless.
bool ExpectSameOutputs(const Case& test, const model::Encoding& encoding, bool is_json) {
  const auto changes_results = [](const Diagnostic& note) {
    return note.severity == Severity::kWarning && note.rule != transform::kRuntimeLacks;
  };
  if (std::ranges::any_of(encoding.notes, changes_results)) return false;
  Request request = test.request;
  request.inputs = ModelInputs(encoding, is_json ? "json" : "pdmodel", [&](const Weight& weight) {
    return DecodeTensor(test.request.Input(std::string(kParamPrefix) + weight.name));
  });
  for (const Field& input : test.request.inputs) {
    if (input.name.starts_with(kFeedPrefix)) request.inputs.push_back(input);
  }
  const Fields& expected = test.expected.at(request.release).outputs;
  EXPECT_NO_THROW({
    const Answer answer = test.kind->run(request);
    EXPECT_EQ(test.kind->compare({request, expected, answer.outputs}), "");
  });
  return true;
}

// Adds the patterns that the profile needs for the case, and whose result is right or warned of.
void Follow(const Case& test, const Program& program, const transform::Profile& profile,
            std::set<std::string>& applied) {
  SCOPED_TRACE(test.name + " for " + profile.name);
  const bool is_json = Describe(profile.release).json_version != 0;
  model::Encoding encoding;
  try {
    // Folding would hide the lowerings of constants.
    encoding = model::Encode(program, is_json ? Format::kJson : Format::kLegacy,
                             {.target = profile.release}, &profile);
  } catch (const Error&) {
    return;
  }
  const auto is_lowering = [](const transform::Log::Entry& entry) {
    return std::ranges::count(transform::Lowerings(), entry.diagnostic.rule,
                              &transform::Pattern::name) != 0;
  };
  if (!transform::NeededFitting(encoding.log) ||
      std::ranges::none_of(encoding.log.entries(), is_lowering))
    return;
  const bool is_compared = ExpectSameOutputs(test, encoding, is_json);
  for (const auto& entry : encoding.log.entries()) {
    if (is_compared || entry.diagnostic.severity == Severity::kWarning)
      applied.insert(entry.diagnostic.rule);
  }
}

// A vendor's runtime may lack an op that all the built-in ones have.
transform::Profile WithEveryOp(const Suite& suite) {
  std::set<std::string> ops = {"data", "fetch", "builtin.parameter"};
  for (const Case& test : suite.cases) {
    for (const std::string& op : PirOpsOf(test)) {
      if (op.starts_with("pd_op.") && !FormsOf(SpecTable::Builtin(), op).empty()) ops.insert(op);
    }
  }
  return transform::ReadProfile(
      fmt::format("runtime: {{name: all, release: 3.3}}\nops:\n  {}:\n", fmt::join(ops, ":\n  ")),
      "all", SpecTable::Builtin());
}

TEST(Lowerings, EachKeepsWhatTheValueCasesCompute) {
  std::set<std::string> applied;
  const Suite suite = LoadSuite(PIRKIT_SOURCE_DIR "/golden", std::vector<std::string>{"run"});
  transform::Profile all = WithEveryOp(suite);
  for (const Case& test : suite.cases) {
    // No profile speaks of sequence offsets, and no lowering keeps them.
    if (!test.HasValues() || HasEdgeNumbers(test) || HasSequences(test) ||
        test.name.starts_with("run/sequence/lod_"))
      continue;
    const Program program = Parse(test.request.Input("program"), {.release = test.request.release});
    for (const transform::Profile& profile : transform::BuiltinProfiles())
      Follow(test, program, profile, applied);
    const std::vector<std::string> subjects = SubjectsOf(test);
    if (subjects.size() != 1) continue;
    auto lacked = all.ops.extract(subjects[0].substr(subjects[0].find('.') + 1));
    Follow(test, program, all, applied);
    all.ops.insert(std::move(lacked));
    if (subjects[0] != "pd_op.gather") continue;
    for (const std::string dtype : {"int32", "int64"}) {
      all.ops.at("gather").exceptions = {{"index.dtype=" + dtype}};
      Follow(test, program, all, applied);
    }
    all.ops.at("gather").exceptions.clear();
  }
  // The decompositions have cases of their own.
  for (const transform::Pattern& pattern : transform::Decompositions())
    applied.emplace(pattern.name);
  for (const transform::Pattern& pattern : transform::Lowerings())
    EXPECT_TRUE(applied.contains(std::string(pattern.name))) << "no case needs " << pattern.name;
}

TEST(Lowerings, AStraightenedFlowKeepsWhatTheValueCasesCompute) {
  const transform::Profile without_ops{"bare", "Bare"};
  std::set<std::string> straightened;
  const Suite suite = LoadSuite(PIRKIT_SOURCE_DIR "/golden", std::vector<std::string>{"run"});
  for (const Case& test : suite.cases) {
    if (!test.HasValues() || test.pinned) continue;
    SCOPED_TRACE(test.name);
    Program program = Parse(test.request.Input("program"), {.release = test.request.release});
    if (transform::StraightenFlow(program, without_ops, SpecTable::Builtin()) &&
        ExpectSameOutputs(test, model::Encode(program, Format::kJson, {}), /*is_json=*/true))
      straightened.insert(test.name);
  }
  for (const char* const name :
       {"run/builtin/if_basic", "run/builtin/while_known_count", "run/builtin/while_writes_outer",
        "run/control_flow/array_read_basic", "run/control_flow/array_write_carried"})
    EXPECT_TRUE(straightened.contains(name)) << name;
}

TEST(Lowerings, AnArrayWhosePlaceIsNanStays) {
  Program program = Parse(R"({
    (%0) = "pd_op.data" () {dtype:float32,name:"x",place:Place(cpu),shape:[2]} : () -> tensor<2xf32>
    (%1) = "pd_op.create_array" () {dtype:float32} : () -> pd_op.tensor_array<f32>
    (%2) = "pd_op.full" () {dtype:float32,place:Place(cpu),shape:[1],value:nan} : () -> tensor<1xf32>
    (%3) = "pd_op.array_write_" (%1, %0, %2) {} : (pd_op.tensor_array<f32>, tensor<2xf32>, tensor<1xf32>) -> pd_op.tensor_array<f32>
    (%4) = "pd_op.array_length" (%3) {} : (pd_op.tensor_array<f32>) -> tensor<1xi64>
    (%5) = "pd_op.fetch" (%4) {col:0,name:"out"} : (tensor<1xi64>) -> tensor<1xi64>
})");
  EXPECT_FALSE(transform::StraightenFlow(program, {"bare", "Bare"}, SpecTable::Builtin()));
}

TEST(Lowerings, ATransposedConvolutionWhoseFilterLacksAnAxisStays) {
  Program program = Parse(R"({
    (%0) = "pd_op.data" () {dtype:float32,name:"x",place:Place(cpu),shape:[1,4,3,3]} : () -> tensor<1x4x3x3xf32>
    (%1) = "pd_op.data" () {dtype:float32,name:"w",place:Place(cpu),shape:[4,3,3]} : () -> tensor<4x3x3xf32>
    (%2) = "pd_op.full_int_array" () {dtype:int64,place:Place(cpu),value:[8,8]} : () -> tensor<2xi64>
    (%3) = "pd_op.conv2d_transpose" (%0, %1, %2) {data_format:"NCHW",dilations:[1,1],groups:1,output_padding:[],padding_algorithm:"EXPLICIT",paddings:[0,0],strides:[2,2]} : (tensor<1x4x3x3xf32>, tensor<4x3x3xf32>, tensor<2xi64>) -> tensor<1x3x8x8xf32>
    (%4) = "pd_op.fetch" (%3) {col:0,name:"out"} : (tensor<1x3x8x8xf32>) -> tensor<1x3x8x8xf32>
})");
  transform::Log log;
  transform::FitRuntime(program, {"bare", "Bare"}, SpecTable::Builtin(), log);
  EXPECT_NE(Print(program).find(R"("pd_op.conv2d_transpose" (%0, %1, %2))"), std::string::npos);
}

}  // namespace
}  // namespace pir::conformance
