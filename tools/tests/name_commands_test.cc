// The exit statuses of `pirkit names`, `rename` and `extract`. docs/names.md shows what they print.
#include <filesystem>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include "conformance/tests/scratch.h"

namespace pir {
namespace {

constexpr std::string_view kNamed = R"({
  (%0) = "builtin.parameter" () {parameter_name:"w"} : () -> tensor<4xf32>
  (%1) = "pd_op.feed" () {col:0,name:"x"} : () -> tensor<4xf32>
  (%2) = "pd_op.add" (%1, %0) {} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  (%3) = "pd_op.fetch" (%2) {col:0,name:"y"} : (tensor<4xf32>) -> tensor<4xf32>
})";

class NameCommands : public ScratchTest {
 protected:
  void SetUp() override { Put("model.pir", kNamed); }
};

TEST_F(NameCommands, FailForAMissAClashOrAnOpenCut) {
  for (const char* arguments : {"names model.pir x z", "rename model.pir x=w -o a.pir",
                                "extract model.pir --inputs w --outputs y -o a.pir"}) {
    EXPECT_EQ(Pirkit(arguments), 1) << arguments;
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "a.pir"));
  EXPECT_EQ(Pirkit("extract model.pir --outputs %2 -o a.pir"), 0) << errors;
}

TEST_F(NameCommands, RefuseBadUsageAndKeepTheirInput) {
  for (const char* arguments :
       {"rename model.pir w -o a.pir", "rename model.pir w= -o a.pir", "rename model.pir -o a.pir",
        "extract model.pir -o a.pir", "extract model.pir --outputs , -o a.pir",
        "extract model.pir --outputs w -o a.onnx"}) {
    EXPECT_EQ(Pirkit(arguments), 2) << arguments;
  }
  EXPECT_EQ(Pirkit("rename model.pir w=v -o model.pir"), 1);
  EXPECT_EQ(Get("model.pir"), kNamed);
  EXPECT_EQ(Pirkit("rename model.pir w=v -o model.pir --force"), 0);
  EXPECT_EQ(Pirkit("names model.pir v"), 0);
}

}  // namespace
}  // namespace pir
