// `pirkit run`, `check` and `convert --check`.
#include <filesystem>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/model/run.h>

#include "conformance/tests/scratch.h"
#include "model/npy.h"

namespace pir {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class RunCommands : public ScratchTest {
 protected:
  void SetUp() override {
    for (const std::string op : {"relu", "abs"}) {
      Put(op + ".pir", R"({
  (%0) = "pd_op.feed" () {col:0,name:"x"} : () -> tensor<-1xf32>
  (%1) = "pd_op.)" + op + R"(" (%0) {} : (tensor<-1xf32>) -> tensor<-1xf32>
  (%2) = "pd_op.fetch" (%1) {col:0,name:"y"} : (tensor<-1xf32>) -> tensor<-1xf32>
})");
    }
    const NamedTensor x = {"x", Tensor::Of(DataType::kFloat32, {2}, {{-1, 2}})};
    WriteNpz(folder / "feeds.npz", {&x, 1});
    Put("x.npy", model::EncodeNpy(Tensor::Of(DataType::kFloat32, {1}, {{7}})));
  }
};

TEST_F(RunCommands, RunSavesAndSummarises) {
  EXPECT_EQ(Pirkit("run relu.pir --feeds feeds.npz -o out.npz --threads 2"), 0);
  EXPECT_EQ(output, "y  float32[2]  0 2\n");
  EXPECT_EQ(errors, "");
  EXPECT_THAT(ReadNpz(folder / "out.npz").at(0).tensor.ToDoubles(), ElementsAre(0, 2));
  EXPECT_EQ(Pirkit("run - --feeds feeds.npz --feed x=x.npy --outputs x,y <relu.pir"), 0);
  EXPECT_EQ(output, "x  float32[1]  7\ny  float32[1]  7\n");
  EXPECT_EQ(Pirkit("run relu.pir --input-shape x=30 --seed 0 --json --max-memory 1.5KiB"), 0);
  EXPECT_THAT(
      output,
      HasSubstr(R"({"version":1,"outputs":[{"name":"y","dtype":"float32","shape":[30],"min":0,)"));
}

TEST_F(RunCommands, RunLeavesFilesAloneWhenItFails) {
  Put("out.npz", "earlier");
  EXPECT_EQ(Pirkit("run relu.pir --feed z=x.npy -o out.npz"), 1);
  EXPECT_THAT(errors, HasSubstr("no input 'z'"));
  EXPECT_EQ(Pirkit("run relu.pir --input-shape x=1000 --max-memory 1K -o out.npz"), 1);
  EXPECT_THAT(errors, HasSubstr("--max-memory"));
  EXPECT_EQ(Pirkit("run relu.pir --feed x=relu.pir -o out.npz"), 1);
  EXPECT_THAT(errors, HasSubstr("relu.pir: error: the feed 'x': this is no .npy"));
  EXPECT_EQ(Get("out.npz"), "earlier");
  for (const std::string input : {"feeds.npz", "./relu.pir"}) {
    const std::string before = Get(input);
    EXPECT_EQ(Pirkit("run relu.pir --feeds feeds.npz -o " + input), 1);
    EXPECT_EQ(Get(input), before);
  }
}

TEST_F(RunCommands, BadUsageExitsWith2) {
  for (const std::string options :
       {"--seed -1", "--max-steps many", "--max-memory 3X", "--max-memory 0", "--feed x.npy",
        "--outputs ,", "--input-shape x", "--input-shape x=2 --feeds feeds.npz", "--threads 0"}) {
    EXPECT_EQ(Pirkit("run relu.pir " + options), 2) << options;
  }
  EXPECT_EQ(Pirkit("check - -"), 2);
}

TEST_F(RunCommands, CheckSaysWhereTwoPart) {
  EXPECT_EQ(Pirkit("check relu.pir abs.pir --feed x=x.npy"), 0);
  EXPECT_EQ(Pirkit("check relu.pir abs.pir --feeds feeds.npz"), 1);
  EXPECT_EQ(output,
            "the models differ\n"
            "  output 'y': largest error 1 at [0]: 0 against 1; 1 beyond the tolerance\n"
            "they first part at\n"
            "  relu.pir:3:3: %1 = pd_op.relu, which gives 'y'\n"
            "  abs.pir:3:3: %1 = pd_op.abs, which gives 'y'\n"
            "  largest error 1 at [0]: 0 against 1\n");
  EXPECT_EQ(Pirkit("check relu.pir abs.pir --feeds feeds.npz --json"), 1);
  EXPECT_THAT(output, HasSubstr(R"({"version":1,"same":false,"agreement":"different",)"));
}

TEST_F(RunCommands, ConvertChecks) {
  EXPECT_EQ(Pirkit("convert - -o out/m.json --target 3.0 --check <relu.pir"), 0);
  EXPECT_THAT(errors, HasSubstr("out/m.json: note: on seeded feeds, the models agree [check]"));
  EXPECT_EQ(Pirkit("check relu.pir out"), 0);
}

}  // namespace
}  // namespace pir
