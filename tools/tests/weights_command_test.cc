// `pirkit weights`, and `--params` with what it writes.
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/model/run.h>

#include "conformance/tests/scratch.h"

namespace pir {
namespace {

using testing::HasSubstr;

class WeightsCommand : public ScratchTest {
 protected:
  void SetUp() override {
    Put("m.pir", R"({
  (%0) = "builtin.parameter" () {parameter_name:"w"} : () -> tensor<2xf32>
  (%1) = "pd_op.fetch" (%0) {col:0,name:"y"} : (tensor<2xf32>) -> tensor<2xf32>
})");
    for (const double last : {2, 3}) {
      const NamedTensor w = {"w", Tensor::Of(DataType::kFloat32, {2}, {{1, last}})};
      WriteNpz(folder / (last == 2 ? "w.npz" : "other.npz"), {&w, 1});
    }
  }
};

TEST_F(WeightsCommand, ListsStoredWeightsOrElseDeclaredOnes) {
  EXPECT_EQ(Pirkit("weights m.pir --params w.npz --json"), 0);
  EXPECT_EQ(output + errors,
            R"({"version":1,"weights":[{"name":"w","dtype":"float32","shape":[2],"bytes":8}]})"
            "\n");
  EXPECT_EQ(Pirkit("weights - <m.pir"), 0);
  EXPECT_EQ(output, "w  float32[2]  8 bytes\n");
  EXPECT_THAT(errors, HasSubstr("no weights were found"));
}

TEST_F(WeightsCommand, EveryCommandReadsWhatItWrites) {
  EXPECT_EQ(Pirkit("weights m.pir --params w.npz -o new/w.safetensors"), 0);
  EXPECT_EQ(output + errors, "");
  for (const std::string command :
       {"info m.pir", "run m.pir", "check m.pir m.pir", "rename m.pir w=v -o renamed.json",
        "extract m.pir --outputs y -o cut.json", "convert m.pir -o n.pir", "diff n.pir m.pir"}) {
    EXPECT_EQ(Pirkit(command + " --params new/w.safetensors"), 0) << command << errors;
  }
  EXPECT_EQ(Pirkit("diff m.pir m.pir --params w.npz --params other.npz"), 1);
  EXPECT_EQ(output, "the weight 'w' differs in 1 of 2 elements, first in element 1\n");
}

TEST_F(WeightsCommand, RefusesBadUsageAndWeightsAsAModel) {
  EXPECT_EQ(Pirkit("weights m.pir -o w.pdparams"), 2);
  EXPECT_EQ(Pirkit("diff m.pir m.pir --params a --params b --params c"), 2);
  EXPECT_EQ(Pirkit("weights w.npz"), 1);
  EXPECT_THAT(errors, HasSubstr("--params"));
}

}  // namespace
}  // namespace pir
