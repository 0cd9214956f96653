// What `info`, `verify` and `diff` find, as data.
#include <pirkit/model/diff.h>
#include <pirkit/model/inspect.h>

#include "model/tests/model_files.h"

namespace pir {
namespace {

using testing::HasSubstr;

TEST_F(ModelFiles, AreInspected) {
  PutModel();
  const ModelInfo info = Inspect(root / "in");
  EXPECT_EQ(info.format, Format::kLegacy);
  ASSERT_EQ(info.inputs.size(), 1U);
  EXPECT_EQ(info.inputs[0].name + ": " + info.inputs[0].type, "x: tensor<1xf32>");
  EXPECT_EQ(info.parameters.size(), 2U);
  EXPECT_EQ(info.weight_bytes, weights.size());
  EXPECT_THAT(info.ops, testing::Contains(testing::Pair("elementwise_mul", 1)));
  EXPECT_EQ(info.releases.front().level, Support::Level::kAsItIs);
  EXPECT_EQ(info.releases.back().level, Support::Level::kAfterConversion);
  EXPECT_EQ(Inspect(root / "in", {.target = Release::k3_1}).releases.size(), 1U);

  Put("in/m.pdiparams", Record('a'));
  EXPECT_EQ(Inspect(root / "in").weight_faults.size(), 1U);
}

TEST_F(ModelFiles, AreVerifiedEvenIfTheyDoNotLoad) {
  PutModel();
  EXPECT_THAT(VerifyModel(root / "in"), testing::IsEmpty());
  EXPECT_THAT(VerifyModel(root / "none").at(0).ToString(), HasSubstr("none"));
}

TEST_F(ModelFiles, AreComparedWithTheirWeights) {
  PutModel();
  Put("same/m.pdmodel", Legacy());
  Put("same/m.pdiparams", Record('y') + Record('z'));
  const Model first = LoadModel(root / "in");
  EXPECT_TRUE(Diff(first, LoadModel(root / "same")).is_same());
  EXPECT_EQ(Diff(first, LoadModel(root / "same"), {.weights = true}).weights.size(), 2U);
  const ModelDifference found =
      Diff(first, LoadModelFromBytes(Legacy("c")), {.second_name = "theirs"});
  ASSERT_TRUE(found.program);
  EXPECT_EQ(found.program.value().second.file, "theirs");
  EXPECT_THAT(found.program.value().second.op, HasSubstr("parameter_name:\"c\""));
}

}  // namespace
}  // namespace pir
