// What holds for the suite's JSON and conversion cases beyond their expectations.
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/analysis/verifier.h>
#include <pirkit/ir/json.h>
#include <pirkit/ir/text.h>
#include <pirkit/model/model.h>
#include <pirkit/transform/retarget.h>

#include "conformance/cases/suite.h"
#include "ir/base/strings.h"

namespace pir::conformance {
namespace {

std::vector<Case> Cases(const std::string& filter) {
  return LoadSuite(PIRKIT_SOURCE_DIR "/golden", {&filter, 1}).cases;
}

TEST(FrozenJson, IsWrittenAgainByteForByte) {
  for (const Case& test : Cases("json/frozen")) {
    const std::string_view file = Trim(test.request.Input("model"));
    EXPECT_EQ(WriteJson(ReadJson(file)), file) << test.name;
  }
}

TEST(FrozenJson, ReturnsUnchangedFromEveryOtherRelease) {
  for (const Case& test : Cases("json/frozen/*_3_0")) {
    for (const ReleaseInfo& other : AllReleases()) {
      Program program = ReadJson(test.request.Input("model"));
      const std::string before = Print(program, {.exact = true});
      Retarget(program, other.release);
      EXPECT_FALSE(HasErrors(Verify(program))) << test.name << " in " << other.name;
      Retarget(program, Release::k3_0);
      if (other.json_version == 0) continue;  // A constant that was an attribute comes back anew.
      EXPECT_EQ(Print(program, {.exact = true}), before) << test.name << " in " << other.name;
    }
  }
}

TEST(Decompositions, GiveValidPrograms) {
  for (const Case& test : Cases("convert/rewrites")) {
    if (test.IsInvalid()) continue;
    const Model model =
        LoadModelFromBytes(test.request.Input("model"), {.target = test.request.release});
    for (const Diagnostic& fault : Verify(model.program))
      ADD_FAILURE() << test.name << ": " << fault.ToString();
  }
}

TEST(JsonAnswers, StandInForText) {
  const Case test = Cases("json/frozen/conv_3_3")[0];
  const Fields& expected = test.expected.at(Release::k3_3).outputs;
  std::string json = test.request.Input("model");
  EXPECT_EQ(CompareOutputs({test.request, expected, {{"text", json}}}), "");
  json.replace(json.find("1.leaky_relu"), 12, "1.relu");
  EXPECT_THAT(CompareOutputs({test.request, expected, {{"text", json}}}),
              testing::HasSubstr("pd_op.leaky_relu"));
}

TEST(GraphAnswers, AreComparedByMeaning) {
  const auto normal = [](const std::string& ops) {
    Answer answer{.outputs = {{"ops", ops}}};
    Normalize(*FindKind("graph"), answer);
    return answer.outputs[0].bytes;
  };
  const std::string first =
      normal(R"([{"op":"f","inputs":[7,null],"outputs":[3],"attributes":{"b":0.1,"a":[1.0]}}])");
  EXPECT_EQ(normal(first), first);
  EXPECT_EQ(normal(R"([{"attributes":{"a":[1],"b":0.10000000149011612,"persistable":[true]},
                        "outputs":["y"],"inputs":["x",null],"block":0,"op":"f"}])"),
            first);
  EXPECT_NE(
      normal(R"([{"op":"f","inputs":[7,null],"outputs":[7],"attributes":{"b":0.1,"a":[1]}}])"),
      first);
}

}  // namespace
}  // namespace pir::conformance
