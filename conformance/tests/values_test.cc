// Tensors as text, their tolerances, and the upkeep of value cases.
#include <fmt/format.h>

#include "conformance/cases/suite.h"
#include "conformance/regen/regen.h"
#include "conformance/runner/grade.h"
#include "conformance/tests/support.h"
#include "conformance/values/tensor_text.h"
#include "conformance/values/tolerance.h"
#include "ir/base/system/process.h"

namespace pir::conformance {
namespace {

TEST(TensorText, ReadsBackAsItWasWritten) {
  for (const char* const text :
       {"f32[2,3]\n0.1 -0 1e-20\nnan inf -inf\n", "f64[]\n0.30000000000000004\n",
        "f16[2]\n0.1 65500\n", "bf16[2]\n0.1 3.14\n",
        "i64[2]\n9223372036854775807 -9223372036854775808\n", "u8[1]\n255\n", "b[2]\ntrue false\n",
        "c64[2]\n1e-10-2j nan+infj\n", "f32[0,3]\n"}) {
    EXPECT_EQ(PrintTensor(ParseTensor(text)), text);
  }
}

TEST(TensorText, RefusesWhatIsNoTensor) {
  for (const char* const text :
       {"", "f32", "f31[1] 0", "f32[2] 1", "f32[-1]", "f32]1[", "f32[1] x", "i32[1] 1.5",
        "u8[1] 256", "b[1] 1", "c64[1] 1", "f32[4611686018427387904,4] 1"}) {
    EXPECT_THROW(ParseTensor(text), Error) << text;
  }
}

TEST(Tolerance, GoesByDtype) {
  const auto agree = [](const char* expected, const char* actual) {
    return CompareTensors(ParseTensor(expected), ParseTensor(actual)).empty();
  };
  EXPECT_TRUE(agree("f32[4] 100 0 nan inf", "f32[4] 100.009 9e-6 nan inf"));
  EXPECT_FALSE(agree("f32[1] 100", "f32[1] 100.011"));
  EXPECT_FALSE(agree("f64[1] 100", "f64[1] 100.009"));
  EXPECT_TRUE(agree("bf16[1] 100", "bf16[1] 101"));
  EXPECT_FALSE(agree("bf16[1] 100", "bf16[1] 102"));
  EXPECT_FALSE(agree("f32[1] 1", "f32[1] nan"));
  EXPECT_FALSE(agree("f32[1] inf", "f32[1] -inf"));
  EXPECT_FALSE(agree("c64[1] 1+1j", "c64[1] 1-1j"));
  EXPECT_FALSE(agree("i64[1] 9007199254740993", "i64[1] 9007199254740992"));
  EXPECT_FALSE(agree("f32[1] 1", "f64[1] 1"));
  EXPECT_FALSE(agree("f32[1] 1", "f32[] 1"));
}

std::vector<Revision> BlessRootOfTwo(std::string_view stored) {
  const Case test = ParseCase(fmt::format(R"(pirkit-case 1
purpose: The root of 2.
kind: run
level: required
origin: paddle 3.3.1

--- input program
(%0) = "pd_op.feed" () {{col:0,name:"x"}} : () -> tensor<f32>
(%1) = "pd_op.sqrt" (%0) {{}} : (tensor<f32>) -> tensor<f32>
(%2) = "pd_op.fetch" (%1) {{col:0,name:"y"}} : (tensor<f32>) -> tensor<f32>

--- input feed:x tensor
f32[] 2

--- output fetch:0 tensor
f32[] {}
)",
                                          stored));
  const std::string pirkit =
      std::filesystem::path(PIRKIT_BIN_DIR "/pirkit").make_preferred().string();
  return Bless({&test, 1}, {.command = os::ShellQuote(pirkit) + " serve"});
}

TEST(ValueCases, AreRewrittenOnlyBeyondTheTolerance) {
  EXPECT_TRUE(BlessRootOfTwo("1.4142").empty());
  const std::vector<Revision> revisions = BlessRootOfTwo("1.41");
  ASSERT_EQ(revisions.size(), 1U);
  EXPECT_THAT(revisions[0].text, testing::HasSubstr("\norigin: pirkit\n"));
  EXPECT_THAT(revisions[0].text, testing::EndsWith("f32[]\n1.4142135\n"));
}

TEST(ValueCases, AreConfirmedByPaddleOrSayWhyNot) {
  const std::string topic[] = {"run"};
  const std::vector<Case> cases = LoadSuite(PIRKIT_SOURCE_DIR "/golden", topic).cases;
  size_t unconfirmed = 0;
  for (const Case& test : cases) {
    EXPECT_EQ(test.IsConfirmedBy(kOwnOrigin), !test.unconfirmed.empty()) << test.name;
    unconfirmed += test.unconfirmed.empty() ? 0 : 1;
  }
  EXPECT_LE(unconfirmed * 100, cases.size() * 3);
}

}  // namespace
}  // namespace pir::conformance
