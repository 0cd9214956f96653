// The runner against implementations that behave and misbehave.
#include "conformance/cases/suite.h"
#include "conformance/protocol/json.h"
#include "conformance/reports/reports.h"
#include "conformance/tests/support.h"

namespace pir::conformance {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kReject = R"(say '"status":"rejected","message":"no <b>&"')";
constexpr std::string_view kAccept = R"(say '"status":"ok","outputs":{"text":"maybe"}')";

CaseResult GradeOne(const std::string& text, const std::string& command, bool structural = false) {
  Implementation implementation({command});
  return Grade(ParseCase(text), implementation, structural);
}

struct Misbehaviour {
  std::string name;
  std::string script;
  Outcome outcome;
  std::string detail;
  std::string_view expectation = kYes;
};

void PrintTo(const Misbehaviour& misbehaviour, std::ostream* out) { *out << misbehaviour.name; }

class Misbehaving : public testing::TestWithParam<Misbehaviour> {};

TEST_P(Misbehaving, CostsOneCase) {
  const Misbehaviour& child = GetParam();
  const std::vector<Case> cases = {ParseCase(CaseText(kYes)),
                                   ParseCase(CaseText(child.expectation, kSpecial)),
                                   ParseCase(CaseText(kYes))};
  const double timeout = child.outcome == Outcome::kTimedOut ? 2 : 60;
  const RunResult run = RunCases(cases, {Scripted(child.script), timeout, 1}, false);
  EXPECT_EQ(NameOf(run.cases[0].outcome), "passed");
  EXPECT_EQ(NameOf(run.cases[1].outcome), NameOf(child.outcome));
  EXPECT_THAT(run.cases[1].detail, HasSubstr(child.detail));
  EXPECT_EQ(NameOf(run.cases[2].outcome), "passed");
  EXPECT_EQ(Succeeded(run), !run.cases[1].failed());
}

std::vector<Misbehaviour> Misbehaviours() {
  using enum Outcome;
  constexpr std::string_view kError = "--- error\nour words\n";
  return {
      {"OwnWording", std::string(kReject), kPassed, "", kError},
      {"BlankLinesAndCrlf",
       R"(printf '\n{"id":%s,"status":"ok","outputs":{"text":"yes\\n\\n","x":""}}\r\n' $id)",
       kPassed},
      {"WrongOutput", std::string(kAccept), kWrongOutput, "-yes\n+maybe"},
      {"NoOutput", R"(say '"status":"ok"')", kWrongOutput, "'text' is missing"},
      {"WronglyAccepts", std::string(kAccept), kWronglyAccepted, "our words", kError},
      {"WronglyRejects", std::string(kReject), kWronglyRejected, "no <b>&"},
      {"Unsupported", R"(say '"status":"unsupported","message":"later"')", kUnsupported, "later"},
      {"ReportsACrash", R"(say '"status":"crashed"')", kCrashed, "", kError},
      {"Exits", "echo last words >&2; exit 1", kCrashed,
       "status 1\nIts standard error ends:\nlast words", kError},
      {"IsKilled", "kill -s KILL $$", kCrashed, "signal 9", kError},
      {"DiesLeavingAChild", "sleep 100 & exit 3", kCrashed, "status 3"},
      {"ClosesItsOutput", "exec >&-; sleep 100", kCrashed, "closed its standard output"},
      {"Hangs", "sleep 100", kTimedOut, "within 2 s", kError},
      {"FloodsItsErrors", "yes >&2", kTimedOut, "y\ny"},
      {"FloodsOneLine", "cat /dev/zero", kCrashed, "64 MiB"},
      {"FloodsLines", "yes", kCrashed, "not JSON"},
      {"TalksNonsense", R"(printf '\033\377\n')", kCrashed, "'\\x1b\\xff'"},
      {"InventsAStatus", R"(say '"status":"fine"')", kCrashed, "'status' must be"},
      {"MistypesAnOutput", R"(say '"status":"ok","outputs":{"text":1}')", kCrashed, "a string"},
      {"AnswersAnotherRequest", "id=0; " + std::string(kAccept), kCrashed, "'id' must be 2"},
      {"AnswersTwice", R"(printf '{"id":2,"status":"ok"}\n{}\n')", kCrashed, "more output follows"},
  };
}

INSTANTIATE_TEST_SUITE_P(Child, Misbehaving, testing::ValuesIn(Misbehaviours()));

TEST(Runner, AChildThatCannotStartEndsTheRun) {
  const std::vector<Case> cases(50, ParseCase(CaseText(kYes)));
  const std::pair<std::string, std::string> starts[] = {
      {"no-such-program-here", "status 127"},
      {"echo ImportError >&2; exit 1", "ImportError"},
      {"echo Welcome; sleep 100", "'Welcome', is no handshake"},
      {R"(echo '{"protocol":2}')", "it speaks protocol 2"},
      {Scripted(":", "mock", "9.9"), "'9.9' is no release"},
  };
  for (const auto& start : starts) {
    EXPECT_THAT(ErrorOf([&] { RunCases(cases, {start.first, 60, 3}, false); }),
                HasSubstr(start.second));
  }
  EXPECT_THAT(ErrorOf([&] { RunCases(cases, {"cat", 0.1}, false); }), HasSubstr("within 0.1 s"));
}

TEST(Runner, ALongRequestToADeafChildTimesOut) {
  Child child("sleep 100");
  EXPECT_EQ(child.Exchange(std::string(1 << 20, 'x'), std::chrono::milliseconds(100)).kind,
            Child::Reply::Kind::kTimedOut);
}

TEST(Runner, OnlyPirkitIsHeldToTheWording) {
  const std::string text = CaseText("--- error\nour words\n", kSpecial);
  EXPECT_EQ(GradeOne(text, Scripted(kReject, "pirkit")).outcome, Outcome::kWrongOutput);
}

TEST(Runner, AnotherReleaseIsGradedOnItsOwnOutput) {
  const std::string old = Scripted(":", "mock", "2.6");
  const CaseResult stored = GradeOne(CaseText("--- error\n--- output text @2.6\nyes\n"), old);
  EXPECT_TRUE(stored.outcome == Outcome::kPassed && !stored.derived);
  const CaseResult derived = GradeOne(CaseText(kYes), old);
  EXPECT_TRUE(derived.derived);
  EXPECT_THAT(derived.detail, HasSubstr("pd_op.tensor<2xf32>"));
  EXPECT_EQ(GradeOne(CaseText(kYes, "origin: pirkit\nrelease: 3.3\n"), old).outcome,
            Outcome::kUnsupported);
}

TEST(Runner, StructuralGradingIgnoresOnlyTheSpelling) {
  const std::string text = CaseText(
      "--- output text\n{\n(%0) = \"pd_op.feed\" () {col:0,name:\"x\"} : () -> tensor<2xf32>\n}\n",
      kSpecial);
  const auto prints = [](std::string_view op) {
    return Scripted(fmt::format(R"(say '"status":"ok","outputs":{{"text":"{{\n{}\n}}"}}')", op));
  };
  const std::string same =
      prints(R"((%7) = \"pd_op.feed\"() {name:\"x\", col:0} : () -> tensor<2xf32>)");
  const std::string other =
      prints(R"((%0) = \"pd_op.feed\"() {name:\"x\", col:1} : () -> tensor<2xf32>)");
  EXPECT_EQ(GradeOne(text, same).outcome, Outcome::kWrongOutput);
  EXPECT_EQ(GradeOne(text, same, true).outcome, Outcome::kPassed);
  EXPECT_THAT(GradeOne(text, other, true).detail, HasSubstr("col"));
  EXPECT_THAT(GradeOne(text, prints("?"), true).detail, HasSubstr("cannot be read"));
}

/// Its implementation passes good/a and good/b, and rejects bad/c.
class RunnerProgram : public SuiteTest {
 protected:
  RunnerProgram() {
    PutCase("good/a", CaseText(kYes));
    PutCase("good/b", CaseText(kYes));
    PutCase("bad/c", CaseText(kYes, kSpecial));
    Put("impl", Scripted(kReject));
  }
  int Runner(const std::string& arguments) {
    return Shell("pirkit-conformance suite --impl 'sh impl' " + arguments);
  }
  int WithList(std::string_view list, const std::string& arguments = "") {
    Put("list", list);
    return Runner("--known-failures list " + arguments);
  }
};

TEST_F(RunnerProgram, ListsAndFilters) {
  EXPECT_EQ(Runner("--list --filter '*/a' --filter bad"), 0);
  EXPECT_EQ(output, "bad/c\ngood/a\n");
  EXPECT_EQ(Runner("--filter good -j2"), 0) << output;
  EXPECT_EQ(Runner("--filter good/z"), 1);
  EXPECT_THAT(output, HasSubstr("no case matches 'good/z'"));
  EXPECT_EQ(Runner("--jobs 0"), 2);
  EXPECT_EQ(Shell("pirkit-conformance nowhere"), 1);
  EXPECT_THAT(output, HasSubstr("nowhere: error: cannot read the suite"));
}

TEST_F(RunnerProgram, AFailureComesWithTheCommandThatRepeatsIt) {
  ASSERT_EQ(Runner(""), 1);
  EXPECT_THAT(output, HasSubstr("2 of 3 passed, 1 wrongly rejected"));
  const size_t start = output.find("alone: ") + 7;
  EXPECT_EQ(Shell(output.substr(start, output.find('\n', start) - start)), 1);
  EXPECT_THAT(output, HasSubstr("0 of 1 passed, 1 wrongly rejected"));
}

TEST_F(RunnerProgram, SupportingNothingIsNoSuccess) {
  Put("impl", Scripted(R"(say '"status":"unsupported"')"));
  EXPECT_EQ(Runner(""), 0);
  EXPECT_EQ(Runner("--filter bad"), 1);
}

TEST_F(RunnerProgram, KnownFailuresAreStrict) {
  EXPECT_EQ(WithList("\xEF\xBB\xBF# Ours.\r\n== It is hard.\r\nbad/*\r\n"), 0) << output;
  EXPECT_EQ(WithList("== It is hard.\nbad/c\n", "--filter good"), 0) << output;
  EXPECT_EQ(WithList("== It is hard.\n*\n"), 1);
  EXPECT_THAT(output, HasSubstr("list:2: good/a is listed, but its outcome is: passed"));
  EXPECT_EQ(WithList("== It is hard.\nbad/c\ngone/d\n", "--filter bad"), 1);
  EXPECT_THAT(output, HasSubstr("list:3: 'gone/d' matches no case"));
}

TEST_F(RunnerProgram, AConfirmedCaseCannotBeAKnownFailure) {
  PutCase("bad/c", CaseText(kYes, "origin: mock 3.3.9\noptions: like-paddle\n"));
  EXPECT_EQ(WithList("== It is hard.\nbad/c\n"), 1);
  EXPECT_THAT(output, HasSubstr("its origin says that mock 3.3.9 confirms it"));
}

TEST_F(RunnerProgram, UpdateMendsTheList) {
  EXPECT_EQ(WithList("# Ours.\n== Old.\ngone/d\n*\n== Mended.\ngood/a\n", "--update"), 0) << output;
  EXPECT_EQ(Get("list"), "# Ours.\n\n== Old.\nbad/c\n");
  EXPECT_EQ(WithList("== A.\ncause: *crashed\nbad/c\n== B,\n== too.\ncause: *rejected: no*\n",
                     "--update"),
            0);
  EXPECT_EQ(Get("list"), "== B,\n== too.\ncause: *rejected: no*\nbad/c\n");
  EXPECT_EQ(Runner("--known-failures new --update"), 0);
  EXPECT_THAT(Get("new"), HasSubstr("== Not explained yet: translate, required, wrongly rejected"));
  EXPECT_EQ(Runner("--known-failures new"), 0);
}

TEST_F(RunnerProgram, AReportNeverReplacesAnInput) {
  Put("list", "");
  EXPECT_EQ(Runner("--known-failures list --json ./list"), 2);
  EXPECT_EQ(Shell("pirkit-conformance --merge list --html list"), 2);
  EXPECT_EQ(Get("list"), "");
  EXPECT_EQ(Runner("--junit a.case"), 2);
}

TEST_F(RunnerProgram, ReportsKeepTextAsTextAndMerge) {
  EXPECT_EQ(Runner("--json a.json --junit a.xml --html a.html"), 1);
  const RunResult run = FromJson(Get("a.json"));
  EXPECT_EQ(ToJson(run), Get("a.json"));
  EXPECT_EQ(run.cases.at(0).detail, "no <b>&");
  EXPECT_THAT(Get("a.xml"),
              HasSubstr(R"(<testsuite name="bad" tests="1" failures="1" errors="0")"));
  EXPECT_THAT(Get("a.xml"), HasSubstr(R"(<failure message="wrongly rejected">no &lt;b&gt;&amp;)"));
  EXPECT_THAT(Get("a.html"), HasSubstr(R"(no \u003cb>&)"));
  EXPECT_THAT(Get("a.html"), Not(HasSubstr("http")));

  Put("impl", Scripted(kAccept, "a|b"));
  EXPECT_EQ(Runner("--filter good --json - > b.json"), 0);
  EXPECT_EQ(Shell("pirkit-conformance --merge a.json --merge b.json --html both.html"), 0);
  EXPECT_THAT(output, HasSubstr("| mock 3.3.9 | a\\|b 3.3.9 |\n|---|--:|--:|\n"
                                "| level required | 2 / 3 | 2 / 2 |\n| topic bad | 0 / 1 | - |\n"));
  EXPECT_THAT(Get("both.html"), HasSubstr("a|b 3.3.9"));
  EXPECT_EQ(Shell("pirkit-conformance --merge a.xml"), 1);
  EXPECT_THAT(output, HasSubstr("a.xml: error: not a report"));
}

TEST_F(RunnerProgram, ExportNamesFilesAsWindowsAllows) {
  Case test = ParseCase(CaseText(kYes));
  test.name = "odd";
  for (const char* const name : {"feed:x", "feed:X", "Last."})
    test.request.inputs.push_back({.name = name, .bytes = name});
  ExportCases({&test, 1}, folder / "out");
  EXPECT_EQ(Get("out/odd/input.feed%3Ax"), "feed:x");
  EXPECT_EQ(Get("out/odd/input.feed%3A%58"), "feed:X");
  EXPECT_EQ(Get("out/odd/input.Last%2E"), "Last.");
}

TEST_F(RunnerProgram, ExportWritesRealFiles) {
  ASSERT_EQ(Runner("--export out"), 0) << output;
  const Json manifest = Json::Parse(Get("out/manifest.json"));
  const Json& first = manifest.At("cases").AsArray().at(0);
  EXPECT_TRUE(first.At("options").At("like-paddle").AsBool());
  EXPECT_EQ(Get("out/" + first.At("inputs").At("model").AsString()),
            ParseCase(CaseText(kYes)).request.Input("model"));
  EXPECT_EQ(Get("out/" + first.At("expected").At("3.3").At("outputs").At("text").AsString()),
            "yes\n");
  EXPECT_EQ(Runner("--export out"), 1);
  EXPECT_THAT(output, HasSubstr("not empty"));
}

TEST_F(RunnerProgram, TheManualsAdapterGetsAScore) {
  if (Shell("python3 --version") != 0) GTEST_SKIP() << "there is no python3";
  const std::string manual = ReadFile(PIRKIT_SOURCE_DIR "/docs/conformance.md");
  const size_t start = manual.find("```python\n", manual.find("### A translator")) + 10;
  Put("adapter.py", manual.substr(start, manual.find("```", start) - start));
  PutCase("bad/c", CaseText("--- error\n", kSpecial, "--- input model hex\n0a 80\n"));
  ASSERT_EQ(Shell("pirkit-regen suite --filter good/a"), 0);
  EXPECT_EQ(Shell("pirkit-conformance suite --impl 'python3 adapter.py pirkit translate -'"), 1);
  EXPECT_THAT(output, HasSubstr("mine 0.1: 2 of 3 passed, 1 wrong output"));
}

TEST_F(RunnerProgram, AnInstalledRunnerFindsItsSuite) {
  ASSERT_EQ(Shell("mkdir -p bin share/pirkit && mv suite share/pirkit/golden && "
                  "cp \"$(command -v pirkit-conformance)\" bin && bin/pirkit-conformance --list"),
            0);
  EXPECT_EQ(output, "bad/c\ngood/a\ngood/b\n");
}

// The grandchild holds a pipe open, so `cat` returns only once it is gone.
TEST_F(RunnerProgram, NoChildOutlivesTheRun) {
  ASSERT_EQ(Shell("mkfifo alive started"), 0);
  // The pipe is opened ahead of the answer, after which the grandchild may be killed at once.
  Put("impl", Scripted("exec 3> alive; sleep 100 & " + std::string(kReject)));
  EXPECT_EQ(Shell("pirkit-conformance suite --impl 'sh impl' & timeout 30 cat alive && wait"), 0);
  Put("impl", Scripted("{ echo > started; sleep 100; } > alive"));
  EXPECT_EQ(Shell("pirkit-conformance suite --impl 'sh impl' & runner=$!\n"
                  "timeout 30 cat alive & reader=$!\n"
                  "cat started; kill -s KILL $runner; wait $reader"),
            0);
}

}  // namespace
}  // namespace pir::conformance
