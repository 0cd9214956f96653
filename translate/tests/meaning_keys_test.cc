// The keys of a spec that say what an op does: `effects`, `traits`, `renamed` and `shape`.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/analysis/extract.h>
#include <pirkit/analysis/verifier.h>
#include <pirkit/ir/text.h>
#include <pirkit/transform/retarget.h>
#include <pirkit/translate/catalog.h>

namespace pir {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Definitions WithOp(const std::string& name, const std::string& keys) {
  Definitions definitions;
  definitions.LoadText("ops:\n  " + name + ": {" + keys + "}", "my.yaml");
  return definitions;
}

std::vector<std::string> EffectsOf(const std::string& name, const Definitions& definitions = {}) {
  return LookUpOps(name, kDefaultRelease, definitions).ops.at(0).effects;
}

TEST(Effects, OfBuiltInOps) {
  EXPECT_THAT(EffectsOf("pd_op.relu"), IsEmpty());
  EXPECT_THAT(EffectsOf("pd_op.relu_"), ElementsAre("updates out=x"));
  EXPECT_THAT(EffectsOf("pd_op.where_"), ElementsAre("updates out=x"));
  EXPECT_THAT(EffectsOf("pd_op.batch_norm"), IsEmpty());
  EXPECT_THAT(EffectsOf("pd_op.batch_norm_"),
              ElementsAre("updates mean_out=mean", "updates variance_out=variance"));
  EXPECT_THAT(EffectsOf("pd_op.dropout_"), ElementsAre("updates out=x", "random"));
  EXPECT_THAT(EffectsOf("pd_op.full"), ElementsAre("constant value"));
  EXPECT_THAT(EffectsOf("cf.tuple_push"), ElementsAre("writes inlet"));
}

TEST(Effects, OfAUsersOpFollowItsNameUnlessStated) {
  const auto of = [](const std::string& name, const std::string& keys) {
    return EffectsOf(name, WithOp(name, "operands: 'a, b', " + keys));
  };
  EXPECT_THAT(of("my.op", ""), IsEmpty());
  EXPECT_THAT(of("my.op_", ""), ElementsAre("updates out=a"));
  EXPECT_THAT(of("my.op_", "results: b_out"), ElementsAre("updates b_out=b", "writes a"));
  EXPECT_THAT(of("my.op_", "effects: ''"), IsEmpty());
  EXPECT_THAT(of("my.op_", "effects: updates out=b"), ElementsAre("updates out=b"));
  EXPECT_THAT(of("my.op", "effects: 'aliases out=a, writes b, hint'"),
              ElementsAre("aliases out=a", "writes b", "hint"));
}

TEST(MeaningKeys, RefuseWhatNamesNothing) {
  for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
           {"shape: smae", "no type rule 'smae'"},
           {"shape: same y", "cannot take 'y'"},
           {"shape: same as flaot32", "cannot take 'flaot32'"},
           {"shape: slice x", "cannot take 'x'"},
           {"shape: 'dims x[n] -> [m]'", "cannot take 'm'"},
           {"shape: 'dims y[n] -> [n]'", "cannot take 'y'"},
           {"shape: 'dims x[n] -> [min(n]'", "needs ','"},
           {"shape: 'dims x[n]'", "needs '->'"},
           {"effects: randmo", "no effect 'randmo'"},
           {"effects: random k", "takes no attribute"},
           {"effects: constant", "takes one attribute"},
           {"effects: writes", "names no operand"},
           {"effects: writes y", "no operand 'y'"},
           {"effects: updates x", "no result 'x_out'"},
           {"effects: hint j", "no attribute 'j'"},
           {"traits: fast", "no trait 'fast'"},
           {"renamed: k", "write 'old=new'"},
           {"renamed: j=k", "no field 'j'"}}) {
    const std::string all = "operands: x, attributes: i32 k, " + keys;
    EXPECT_THAT([&] { WithOp("my.op", all); }, testing::ThrowsMessage<Error>(testing::AllOf(
                                                   HasSubstr("my.yaml:2:"), HasSubstr(message))))
        << keys;
  }
}

TEST(TypeRuleDims, SpellsShapesOut) {
  const Definitions definitions =
      WithOp("my.op",
             "operands: 'x, y', attributes: i32 k, results: 'a, b', shape: 'dims x[...,m,n] "
             "y[...,n] -> _ [...,min(m,n)*(k+1)-2,?] as _ int64'");
  const auto broken = [&](const std::string& y, const std::string& b) {
    const std::string text =
        "{\n(%0) = \"pd_op.feed\" () {col:0,name:\"x\"} : () -> tensor<5x1x4x3xf32>\n(%1) = "
        "\"pd_op.feed\" () {col:1,name:\"y\"} : () -> tensor<" +
        y + ">\n(%2, %3) = \"my.op\" (%0, %1) {k:2} : (tensor<5x1x4x3xf32>, tensor<" + y +
        ">) -> tensor<1xf32>, tensor<" + b + ">\n}";
    std::vector<std::string> rules;
    for (const Diagnostic& finding :
         Verify(Parse(text, {.specs = &definitions.specs()}), {&definitions.specs()}))
      rules.push_back(finding.rule);
    return rules;
  };
  EXPECT_THAT(broken("6x3xf32", "5x6x7x9xi64"), IsEmpty());
  EXPECT_THAT(broken("6x3xf32", "5x6x8x9xi64"), ElementsAre("V303"));
  EXPECT_THAT(broken("6x3xf32", "5x6x7x9xf32"), ElementsAre("V301"));
  EXPECT_THAT(broken("6x4xf32", "5x6x7x9xi64"), ElementsAre("V324"));
  EXPECT_THAT(broken("f32", "5x6x7x9xi64"), ElementsAre("V310"));
}

TEST(MeaningKeys, CarryAFieldAcrossReleases) {
  const auto moved = [](const std::string& attributes, const std::string& keys,
                        const std::string& given) {
    const Definitions definitions = WithOp("my.op", "attributes: '" + attributes + "', " + keys);
    Program program = Parse("{\n(%0) = \"my.op\" () {" + given + "} : () -> tensor<1xf32>\n}",
                            {.specs = &definitions.specs()});
    Retarget(program, Release::k3_0, {.specs = &definitions.specs()});
    return Print(program);
  };
  EXPECT_THAT(moved("i32 j @..3.0, i32 k @3.1..", "renamed: j=k", "k:7"), HasSubstr("{j:7}"));
  EXPECT_THROW(moved("i32 j @..3.0, i32 k @3.1..", "", "k:7"), Error);
  EXPECT_THAT(moved("i32 k @3.1..", "effects: hint k", "k:7"), HasSubstr("{}"));
  // These hold without the keys.
  EXPECT_THAT(moved("i32 dims @..3.0, i32 axis @3.1..", "", "axis:7"), HasSubstr("{dims:7}"));
  EXPECT_THAT(moved("i32 k_ @..3.0, i32 k @3.1..", "", "k:7"), HasSubstr("{k_:7}"));
  EXPECT_THAT(moved("i32 output_size @3.1..", "", "output_size:7"), HasSubstr("{}"));
}

// Whether cutting out `relu(b)` keeps an op that reads `a` and `b` before it.
bool IsKept(const std::string& name, const Definitions& definitions = {}) {
  const Program program = Parse(R"({
    (%0) = "builtin.parameter" () {parameter_name:"a"} : () -> tensor<2xf32>
    (%1) = "builtin.parameter" () {parameter_name:"b"} : () -> tensor<2xf32>
    (%2) = ")" + name + R"(" (%0, %1) {} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    (%3) = "pd_op.relu" (%1) {} : (tensor<2xf32>) -> tensor<2xf32>
    (%4) = "pd_op.fetch" (%3) {col:0,name:"y"} : (tensor<2xf32>) -> tensor<2xf32>
  })");
  const std::string outputs[] = {"y"};
  return Print(Extract(NameTable(program), {}, outputs, definitions.specs()).program).find(name) !=
         std::string::npos;
}

TEST(Effects, DecideWhatACutKeeps) {
  EXPECT_FALSE(IsKept("pd_op.add"));
  EXPECT_FALSE(IsKept("pd_op.add_"));
  EXPECT_TRUE(IsKept("pd_op.assign_out_"));
  EXPECT_TRUE(IsKept("my.op"));
  EXPECT_FALSE(IsKept("my.op", WithOp("my.op", "operands: 'x, y'")));
  EXPECT_TRUE(IsKept("my.op", WithOp("my.op", "operands: 'x, y', effects: writes y")));
}

TEST(Effects, KeepAnOptimisersUpdateOfAnyOperand) {
  const Program program = Parse(R"({
    (%0) = "builtin.parameter" () {parameter_name:"weight"} : () -> tensor<1xf32>
    (%1) = "builtin.parameter" () {parameter_name:"moment"} : () -> tensor<1xf32>
    (%2) = "builtin.parameter" () {parameter_name:"step"} : () -> tensor<1xf32>
    (%3, %4, %5) = "pd_op.adagrad_" (%0, %2, %1, %2, <<NULL VALUE>>) {} : (tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, <<NULL TYPE>>) -> tensor<1xf32>, tensor<1xf32>, <<NULL TYPE>>
    (%6) = "pd_op.fetch" (%1) {col:0,name:"written"} : (tensor<1xf32>) -> tensor<1xf32>
    (%7) = "pd_op.fetch" (%2) {col:1,name:"read"} : (tensor<1xf32>) -> tensor<1xf32>
  })");
  const auto cut = [&](const std::string& output) {
    return Print(Extract(NameTable(program), {}, {&output, 1}).program);
  };
  EXPECT_THAT(cut("written"), HasSubstr("adagrad_"));
  EXPECT_THAT(cut("read"), testing::Not(HasSubstr("adagrad_")));
}

}  // namespace
}  // namespace pir
