// `pirkit convert` and `info`.
#include <filesystem>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "conformance/tests/scratch.h"
#include "translate/legacy/text.h"
#include "translate/legacy/wire.h"

namespace pir {
namespace {

using testing::HasSubstr;

constexpr std::string_view kModel = R"({
  (%0) = "builtin.parameter" () {parameter_name:"w"} : () -> tensor<2xf32>
  (%1) = "pd_op.data" () {dtype:float32,name:"x",place:Place(undefined:0),shape:[-1,2]} : () -> tensor<-1x2xf32>
  (%2) = "pd_op.add" (%1, %0) {} : (tensor<-1x2xf32>, tensor<2xf32>) -> tensor<-1x2xf32>
  (%3) = "pd_op.leaky_relu" (%2) {negative_slope:0.5} : (tensor<-1x2xf32>) -> tensor<-1x2xf32>
  (%4) = "pd_op.fetch" (%3) {col:0,name:"y"} : (tensor<-1x2xf32>) -> tensor<-1x2xf32>
})";

class ConvertCommands : public ScratchTest {
 protected:
  void SetUp() override {
    Put("m.pir", kModel);
    ASSERT_EQ(Pirkit("convert m.pir -o m.json"), 0);
  }
};

TEST_F(ConvertCommands, SayWhatTheyChanged) {
  EXPECT_EQ(Pirkit("convert - -o old.json --target 3.0 --input-shape x=5,2 <m.json"), 0);
  EXPECT_EQ(output, "");
  EXPECT_THAT(errors, HasSubstr("pd_op.leaky_relu: made negative_slope f32 [conform]"));
  EXPECT_EQ(Pirkit("info old.json"), 0);
  EXPECT_THAT(output, HasSubstr("format: json version 1, of Paddle 3.0\n"));
  EXPECT_THAT(output, HasSubstr("y: tensor<5x2xf32>\n"));
  EXPECT_THAT(output, HasSubstr("3.2: runs as it is\n"));
  EXPECT_THAT(output, HasSubstr("--target 3.3`\n    pd_op.leaky_relu: kept apart"));
}

TEST_F(ConvertCommands, InfoKnowsThatPaddlePatchesOnlyPlainOps) {
  for (const std::string op : {"leaky_relu", "leaky_relu_"}) {
    Put("old.pir", R"(pir exact 1 release 3.0
{
  (%0) = "pd_op.data" () {dtype:(pd_op.DataType)float32,name:"x",place:(pd_op.Place)Place(cpu),shape:(pd_op.IntArray)[2]} : () -> tensor<2xf32>
  (%1) = "pd_op.)" + op +
                       R"(" (%0) {negative_slope:(Float)0.5} : (tensor<2xf32>) -> tensor<2xf32>
  (%2) = "pd_op.fetch" (%1) {col:(Int32)0,name:"y"} : (tensor<2xf32>) -> tensor<2xf32>
})");
    ASSERT_EQ(Pirkit("convert old.pir -o old.json"), 0);
    ASSERT_EQ(Pirkit("info old.json"), 0);
    EXPECT_THAT(output, HasSubstr(op.ends_with('_') ? "3.3: runs after" : "3.3: runs as it is"));
  }
}

TEST_F(ConvertCommands, WarnWhereAReleaseComputesOtherwise) {
  Put("half.pir", R"({
  (%0) = "pd_op.data" () {dtype:float32,name:"x",place:Place(cpu),shape:[2]} : () -> tensor<2xf32>
  (%1) = "pd_op.cast" (%0) {dtype:float16} : (tensor<2xf32>) -> tensor<2xf16>
  (%2) = "pd_op.fetch" (%1) {col:0,name:"y"} : (tensor<2xf16>) -> tensor<2xf16>
})");
  EXPECT_EQ(Pirkit("convert half.pir -o half.json --target 3.2"), 0);
  EXPECT_THAT(errors, testing::Not(HasSubstr("warning")));
  EXPECT_EQ(Pirkit("convert half.pir -o half.pdmodel"), 0);
  EXPECT_THAT(errors, HasSubstr("warning: pd_op.cast in Paddle 2.6: a number that float16"));
  EXPECT_EQ(Pirkit("info half.json"), 0);
  EXPECT_THAT(output, HasSubstr("warning: pd_op.cast in Paddle 3.1"));
}

TEST_F(ConvertCommands, RefuseBadUsage) {
  for (const char* arguments :
       {"", "-o a.onnx", "-o a.json --target 2.6", "-o a.json --input-shape x",
        "-o a.json --input-shape x=1,,2", "-o a.json --input-shape x=-2,2"}) {
    EXPECT_EQ(Pirkit(std::string("convert m.json ") + arguments), 2) << arguments;
  }
  EXPECT_EQ(Pirkit("convert m.json -o a.json --input-shape x=1,3"), 1);
  EXPECT_FALSE(std::filesystem::exists(folder / "a.json"));
}

TEST_F(ConvertCommands, TakeWhatPeopleType) {
  Put("in/net.json", Get("m.json"));
  EXPECT_EQ(Pirkit("convert in/net -o new/ --target 3.0.0"), 0);
  EXPECT_EQ(Pirkit("rename in/net x=image -o old/ --target 2.6.2"), 0);
  EXPECT_EQ(Pirkit("convert - -o piped/ <m.json"), 0);
  EXPECT_EQ(Pirkit("verify new/net.json old/net.pdmodel piped/model.json old/net"), 0);
  EXPECT_EQ(Pirkit("diff in/net piped/model"), 0);
}

TEST_F(ConvertCommands, LeaveCalibrationAndWeightsForDiffToSee) {
  const std::string header = std::string(16, '\0') + std::string("\4\0\0\0\x08\5\x10\1", 8);
  for (const std::string name : {"1", "2"}) {
    Put(name + ".pdmodel",
        legacy::Write(legacy::ParseText("var w: f32[1] persistable\nvar y: f32[1]\n"
                                        "relu(X=w) -> (Out=y) {out_threshold=" +
                                        name + ".0}")));
    Put(name + ".pdiparams", header + "abc" + name);
  }
  EXPECT_EQ(Pirkit("diff 1.pdmodel 2.pdmodel"), 1);
  EXPECT_THAT(output, HasSubstr("pd_op.relu: attribute 'out_threshold' is 1 versus 2"));
  Put("2.pdmodel", Get("1.pdmodel"));
  EXPECT_EQ(Pirkit("diff 1.pdmodel 2.pdmodel"), 0);
  EXPECT_EQ(Pirkit("diff 1.pdmodel 2.pdmodel --weights"), 1);
  EXPECT_EQ(output, "the weight 'w' differs in 1 of 1 elements, first in element 0\n");
  EXPECT_EQ(Pirkit("diff 1.pdmodel 2.pdmodel --weights --json"), 1);
  EXPECT_THAT(output, HasSubstr(R"("same":false,"exact":true,"weights":[{"name":"w",)"));
}

TEST_F(ConvertCommands, DescribeAModel) {
  EXPECT_EQ(Pirkit("info m.json"), 0);
  EXPECT_THAT(output, HasSubstr("inputs: 1\n  x: tensor<-1x2xf32>\n"));
  EXPECT_THAT(output, HasSubstr("parameters: 1, with 2 elements\nweights: not found\nops: 5\n"));
  EXPECT_THAT(output, HasSubstr("2.6: runs after `pirkit convert -o OUT.pdmodel`\n"));
  EXPECT_THAT(output, HasSubstr("--target 3.2`\n    pd_op.leaky_relu: made negative_slope f32\n"));

  ASSERT_EQ(Pirkit("convert m.json -o m.pdmodel"), 0);
  EXPECT_EQ(Pirkit("info - --json <m.pdmodel"), 0);
  EXPECT_THAT(output, HasSubstr(R"("format":"pdmodel")"));
  EXPECT_THAT(output, HasSubstr(R"("elementwise_add":1)"));
  EXPECT_THAT(output, HasSubstr(R"({"release":"2.6","runs":"as-is","reasons":[]})"));

  Put("m.pdiparams", "short");
  EXPECT_EQ(Pirkit("info m.json"), 1);
  EXPECT_THAT(output, HasSubstr("m.pdiparams, which do not fit the program"));
  EXPECT_EQ(Pirkit("print m.json"), 0);
}

TEST_F(ConvertCommands, KeepAModelsNamesFromActingOnTheTerminal) {
  Put("m.pir", "{ (%0) = \"pd_op.feed\" () {col:0,name:\"a\x1b[2J\"} : () -> tensor<f32> }");
  for (const char* command : {"info m.pir", "names m.pir"}) {
    EXPECT_EQ(Pirkit(command), 0);
    EXPECT_THAT(output, HasSubstr("'a\\x1b[2J'"));
    EXPECT_EQ(output.find('\x1b'), std::string::npos);
  }
}

TEST_F(ConvertCommands, SayWhyAReleaseCannotRunAModel) {
  std::string text(kModel);
  Put("m.pir", text.replace(text.find("0.5"), 3, "1e300"));
  EXPECT_EQ(Pirkit("info m.pir --target 3.1"), 0);
  EXPECT_THAT(output, HasSubstr("releases:\n  3.1: cannot run\n"));
  EXPECT_THAT(output, HasSubstr("1e+300 does not fit f32"));
}

}  // namespace
}  // namespace pir
