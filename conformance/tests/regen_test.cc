#include "conformance/regen/regen.h"

#include "conformance/tests/support.h"
#include "translate/legacy/text.h"
#include "translate/legacy/wire.h"

namespace pir::conformance {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kNo = "--- output text\nno\n";

std::vector<Revision> BlessOne(const std::string& text, std::string_view special = ":") {
  const Case test = ParseCase(text);
  return Bless({&test, 1}, {Scripted(special, "pirkit"), 2});
}

TEST(Bless, RewritesOnlyTheExpectationAndLowersTheOrigin) {
  EXPECT_TRUE(BlessOne(CaseText(kYes, "origin: paddle 3.3.1\n")).empty());
  const Revision revision = BlessOne(CaseText(kNo, "origin:  paddle 3.3.1\n# Kept.\n")).at(0);
  EXPECT_EQ(revision.text, CaseText(kYes, "origin: pirkit\n# Kept.\n"));
  EXPECT_THAT(revision.note, HasSubstr("lowered from 'paddle 3.3.1' to 'pirkit'"));
  EXPECT_THAT(revision.note, HasSubstr("-no\n+yes"));
}

TEST(Bless, LowersOnlyWhatVouchedForTheChange) {
  const std::string both = std::string(kYes) + "\n--- output text @2.6\n";
  EXPECT_EQ(BlessOne(CaseText(both + "no\n", "origin: paddle 3.3.1, paddle 2.6.2\n")).at(0).text,
            CaseText(both + "yes\n", "origin: paddle 3.3.1\n"));
  EXPECT_EQ(BlessOne(CaseText(kNo, "origin: correction\n")).at(0).text, CaseText(kYes));
  EXPECT_EQ(BlessOne(CaseText("", "origin: paddle 3.3.1\n")).at(0).text, CaseText(kYes));
  EXPECT_EQ(BlessOne(CaseText("", "origin: correction\n")).at(0).text,
            CaseText(kYes, "origin: correction\n"));
  constexpr std::string_view kKeys = "origin: paddle 3.3.1\noptions: like-paddle\n";
  EXPECT_EQ(
      BlessOne(CaseText("--- error\nold\n", kKeys), R"(say '"status":"rejected","message":"new"')")
          .at(0)
          .text,
      CaseText("--- error\nnew\n", kKeys));
}

TEST(Bless, RefusesCrashesChangedVerdictsAndFrozenCases) {
  const std::tuple<std::string, std::string, std::string> refusals[] = {
      {CaseText("--- error\n", kSpecial), "kill -s KILL $$", "pirkit crashed"},
      {CaseText(kYes, kSpecial), "sleep 100", "pirkit timed out"},
      {CaseText(kYes, kSpecial), R"(say '"status":"rejected"')", "which the case says is valid"},
      {CaseText("", kSpecial), R"(say '"status":"rejected"')", "which the case says is valid"},
      {CaseText("--- error\n"), ":", "which the case says is invalid"},
      {CaseText(kNo, "origin: pirkit\nfrozen: true\n"), ":", "frozen"},
  };
  for (const auto& [text, special, why] : refusals) {
    const Revision revision = BlessOne(text, special).at(0);
    EXPECT_TRUE(revision.refused && revision.text.empty()) << why;
    EXPECT_THAT(revision.note, HasSubstr(why));
  }
}

TEST(Confirm, ChangesOnlyOrigins) {
  const std::vector<Case> cases = {
      ParseCase(CaseText(kYes)),
      ParseCase(CaseText(kNo, "origin: mock 3.3.9, paddle 2.6.2\n")),
      ParseCase(CaseText(kNo)),
      ParseCase(CaseText(kYes, "origin: mock 3.3.9\n")),
      ParseCase(CaseText(kYes, "origin: correction\n")),
      ParseCase(CaseText(kYes, "origin: pirkit\nfrozen: true\n")),
  };
  const std::vector<Revision> revisions = Confirm(cases, {Scripted(":")});
  ASSERT_EQ(revisions.size(), 2U);
  EXPECT_EQ(revisions[0].text, CaseText(kYes, "origin: mock 3.3.9\n"));
  EXPECT_EQ(revisions[1].text, CaseText(kNo, "origin: paddle 2.6.2\n"));
  EXPECT_THAT(ErrorOf([&] { Confirm(cases, {Scripted(":", "pirkit")}); }),
              HasSubstr("only another"));
}

TEST(Confirm, ADerivedExpectationConfirmsNothing) {
  const Case test = ParseCase(CaseText("--- error\n", kSpecial, "--- input model hex\n"));
  EXPECT_TRUE(
      Confirm({&test, 1}, {Scripted(R"(say '"status":"rejected"')", "mock", "2.6")}).empty());
  EXPECT_EQ(Confirm({&test, 1}, {Scripted(R"(say '"status":"rejected"')")}).size(), 1U);
}

using RegenProgram = SuiteTest;

TEST_F(RegenProgram, CheckOnlyReports) {
  PutCase("t/a", CaseText(kNo));
  EXPECT_EQ(Shell("pirkit-regen suite --check"), 1);
  EXPECT_EQ(Get("suite/t/a.case"), CaseText(kNo));
  EXPECT_EQ(Shell("pirkit-conformance suite"), 1);
  EXPECT_EQ(Shell("pirkit-regen suite"), 0) << output;
  EXPECT_THAT(Get("suite/t/a.case"), HasSubstr("\"pd_op.feed\""));
  EXPECT_EQ(Shell("pirkit-regen suite --check && pirkit-conformance suite"), 0) << output;
}

TEST_F(RegenProgram, ImportsRealFilesAndOverwritesNone) {
  Put("tiny/model.pdmodel",
      legacy::Write(legacy::ParseText("var x, y: f32[2]\nfeed(X=feed) -> (Out=x) {col=0}\n"
                                      "relu(X=x) -> (Out=y) {op_role=0, op_device=\"\"}")));
  Put("broken.pdmodel", legacy::Write(legacy::ParseText("relu(X=x) -> (Out=y)")));
  EXPECT_EQ(Shell("pirkit-regen --import tiny/model.pdmodel broken.pdmodel --into suite/t"), 1);
  EXPECT_THAT(output, HasSubstr("1 written, 1 refused"));
  const std::string text = Get("suite/t/tiny.case");
  EXPECT_THAT(text, HasSubstr("purpose: Translates relu.\n"));
  EXPECT_THAT(text, Not(HasSubstr("op_role")));
  EXPECT_EQ(Shell("pirkit-conformance suite"), 0) << output;
  EXPECT_EQ(Shell("pirkit-regen --import tiny/model.pdmodel --into suite/t --purpose Other"), 1);
  EXPECT_EQ(Get("suite/t/tiny.case"), text);
}

}  // namespace
}  // namespace pir::conformance
