// The commands that write no file, run as a user would.
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "conformance/tests/scratch.h"

namespace pir {
namespace {

using ::testing::HasSubstr;

class TextCommands : public ScratchTest {
 protected:
  void SetUp() override {
    const auto program = [](const std::string& value) {
      return "{\n    (%0) = \"my.op\" () {v:" + value + "} : () -> tensor<f32>\n}\n";
    };
    Put("plain", plain_ = program("0.123457"));
    Put("other", program("2"));
    Put("bad", program("?"));
    Put("narrow", "pir exact 1 release 3.3\n" + program("(Float)0.1234567"));
    Put("wide", "pir exact 1 release 3.3\n" + program("(Double)0.1234567"));
  }

  std::string plain_;
};

TEST_F(TextCommands, PrintIsPlainUnlessExact) {
  EXPECT_EQ(Pirkit("print - < wide"), 0);
  EXPECT_EQ(output, plain_);
  EXPECT_EQ(Pirkit("print wide --exact"), 0);
  EXPECT_EQ(output, Get("wide"));
}

TEST_F(TextCommands, PrintNamesTheFileAndPlaceOfAFault) {
  EXPECT_EQ(Pirkit("print bad"), 1);
  EXPECT_EQ(output, "");
  EXPECT_THAT(errors, HasSubstr("bad:2:26: error: expected an attribute's value"));
}

TEST_F(TextCommands, TranslateRefusesWhatIsPirAlready) {
  EXPECT_EQ(Pirkit("translate plain"), 1);
  EXPECT_THAT(errors, HasSubstr("plain: error: this is PIR already"));
}

TEST_F(TextCommands, VerifyReportsEveryFileAsJson) {
  Put("empty", "{\n}\n");
  EXPECT_EQ(Pirkit("verify empty bad --json"), 1);
  EXPECT_THAT(output, HasSubstr(R"({"file":"empty","ok":true,"errors":0,"warnings":0,)"));
  EXPECT_THAT(output, HasSubstr(R"([{"severity":"error","rule":"","location":"2:26",)"));
  EXPECT_THAT(output, ::testing::EndsWith(R"(],"ok":false})"
                                          "\n"));
}

TEST_F(TextCommands, OpsReportsASpecAndItsRuleAsJson) {
  EXPECT_EQ(Pirkit("ops top_k_v2 --json"), 0);
  EXPECT_THAT(output,
              HasSubstr(R"("k","kind":"scalar","optional":false,"variadic":false,"default":"1")"));
  EXPECT_THAT(output, HasSubstr(R"({"name":"axis","kind":"i32","optional":false,"default":"-1"})"));
  EXPECT_THAT(output, HasSubstr(R"("rules":[{"type":"top_k_v2","op":"pd_op.topk",)"));
  EXPECT_EQ(Pirkit("ops baddbmm --target 2.6"), 1);
  EXPECT_EQ(errors, "error: release 2.6 has no op 'baddbmm'\n");
}

TEST_F(TextCommands, DiffComparesOnlyWhatPlainTextShows) {
  EXPECT_EQ(Pirkit("diff plain wide"), 0);
  EXPECT_EQ(output + errors, "");
  EXPECT_EQ(Pirkit("diff narrow plain --json"), 0);
  EXPECT_EQ(output, "{\"version\":1,\"same\":true,\"exact\":false}\n");
  EXPECT_EQ(Pirkit("diff narrow wide"), 1);
  EXPECT_THAT(output,
              HasSubstr("'v' is (Float)0.1234567 versus (Double)0.1234567\nnarrow:3:5:\n> (%0)"));
}

TEST_F(TextCommands, DiffReportsAsJson) {
  EXPECT_EQ(Pirkit("diff plain other --json"), 1);
  EXPECT_THAT(output, HasSubstr(R"("second":{"file":"other","location":"2:5","op":"(%0) = )"));
}

TEST_F(TextCommands, DiffReadsStandardInputOnce) {
  EXPECT_EQ(Pirkit("diff plain - < plain"), 0);
  EXPECT_EQ(Pirkit("diff - - < plain"), 2);
}

}  // namespace
}  // namespace pir
