// `pirkit convert` and `info`.
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ir/base/file.h"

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

class ConvertCommands : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(mkdtemp(folder.data()), nullptr);
    WriteFile(folder + "/m.pir", kModel);
    ASSERT_EQ(Run("convert m.pir -o m.json"), 0);
  }
  void TearDown() override { std::filesystem::remove_all(folder); }

  int Run(const std::string& arguments) {
    const std::string line =
        "cd '" + folder + "' && '" PIRKIT_BIN_DIR "'/pirkit " + arguments + " >out 2>err";
    const int status = std::system(line.c_str());  // NOLINT: the tests need redirection.
    out = ReadFile(folder + "/out");
    err = ReadFile(folder + "/err");
    return WEXITSTATUS(status);
  }

  std::string folder = testing::TempDir() + "pirkit-convert-XXXXXX";
  std::string out;
  std::string err;
};

TEST_F(ConvertCommands, SayWhatTheyChanged) {
  EXPECT_EQ(Run("convert - -o old.json --target 3.0 --input-shape x=5,2 <m.json"), 0);
  EXPECT_EQ(out, "");
  EXPECT_THAT(err, HasSubstr("pd_op.leaky_relu: made negative_slope f32 [conform]"));
  EXPECT_EQ(Run("info old.json"), 0);
  EXPECT_THAT(out, HasSubstr("format: json version 1, of Paddle 3.0\n"));
  EXPECT_THAT(out, HasSubstr("y: tensor<5x2xf32>\n"));
  EXPECT_THAT(out, HasSubstr("3.3: runs as it is\n"));
}

TEST_F(ConvertCommands, RefuseBadUsage) {
  for (const char* arguments :
       {"", "-o a.onnx", "-o a.json --target 2.6", "-o a.json --input-shape x",
        "-o a.json --input-shape x=1,,2", "-o a.json --input-shape x=-2,2"}) {
    EXPECT_EQ(Run(std::string("convert m.json ") + arguments), 2) << arguments;
  }
  EXPECT_EQ(Run("convert m.json -o a.json --input-shape x=1,3"), 1);
  EXPECT_FALSE(std::filesystem::exists(folder + "/a.json"));
}

TEST_F(ConvertCommands, DescribeAModel) {
  EXPECT_EQ(Run("info m.json"), 0);
  EXPECT_THAT(out, HasSubstr("inputs: 1\n  x: tensor<-1x2xf32>\n"));
  EXPECT_THAT(out, HasSubstr("parameters: 1, with 2 elements\nweights: not found\nops: 5\n"));
  EXPECT_THAT(out, HasSubstr("2.6: runs after `pirkit convert -o OUT.pdmodel`\n"));
  EXPECT_THAT(out, HasSubstr("--target 3.2`\n    pd_op.leaky_relu: made negative_slope f32\n"));

  ASSERT_EQ(Run("convert m.json -o m.pdmodel"), 0);
  EXPECT_EQ(Run("info - --json <m.pdmodel"), 0);
  EXPECT_THAT(out, HasSubstr(R"("format":"pdmodel")"));
  EXPECT_THAT(out, HasSubstr(R"("elementwise_add":1)"));
  EXPECT_THAT(out, HasSubstr(R"({"release":"2.6","runs":"as-is","reasons":[]})"));

  WriteFile(folder + "/m.pdiparams", "short");
  EXPECT_EQ(Run("info m.json"), 1);
  EXPECT_THAT(out, HasSubstr("m.pdiparams, which do not fit the program"));
  EXPECT_EQ(Run("print m.json"), 0);
}

TEST_F(ConvertCommands, SayWhyAReleaseCannotRunAModel) {
  std::string text(kModel);
  WriteFile(folder + "/m.pir", text.replace(text.find("0.5"), 3, "1e300"));
  EXPECT_EQ(Run("info m.pir --target 3.1"), 0);
  EXPECT_THAT(out, HasSubstr("releases:\n  3.1: cannot run\n"));
  EXPECT_THAT(out, HasSubstr("1e+300 does not fit f32"));
}

}  // namespace
}  // namespace pir
