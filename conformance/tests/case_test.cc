// The case format, the protocol's messages and the diff.
#include "conformance/cases/case.h"

#include <algorithm>
#include <random>
#include <sstream>

#include "conformance/cases/encoding.h"
#include "conformance/compare/diff.h"
#include "conformance/protocol/serve.h"
#include "conformance/tests/support.h"

namespace pir::conformance {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

const std::string_view kExpectations =
    "--- output text\n(%0) = \"pd_op.feed\" () -> \n\n(%1) = pd_op.if (%0)\n\n"
    "--- ok @3.0\n\n--- error @2.6\nno\n";

TEST(CaseFormat, ReadsEveryPartAndPrintsItBack) {
  const std::string text = CaseText(
      kExpectations,
      "# A comment.\norigin: paddle 3.3.1, paddle 2.6.2\noptions: param-map\nfrozen: true\n");
  const Case test = ParseCase(text);
  EXPECT_THAT(test.origin, ElementsAre("paddle 3.3.1", "paddle 2.6.2"));
  EXPECT_TRUE(test.frozen && !test.pinned && !test.IsInvalid() && test.request.Has("param-map"));
  EXPECT_EQ(test.expected.at(Release::k2_6), (Answer{Answer::Status::kRejected, {}, "no"}));
  EXPECT_EQ(test.expected.at(Release::k3_0), Answer());
  EXPECT_THAT(LegacyOpsOf(test), ElementsAre("feed"));
  EXPECT_THAT(PirOpsOf(test), ElementsAre("pd_op.feed", "pd_op.if"));
  EXPECT_EQ(PrintCase(test), text);
}

TEST(CaseFormat, BomAndLineEndsMakeNoDifference) {
  const std::string text = CaseText(kExpectations);
  std::string saved = "\xEF\xBB\xBF";
  for (const char c : text.substr(0, text.size() - 1)) saved += c == '\n' ? "\r\n" : std::string{c};
  EXPECT_EQ(PrintCase(ParseCase(saved)), text);
  EXPECT_EQ(ParseCase(saved).request.inputs, ParseCase(text).request.inputs);
  saved = text;
  std::ranges::replace(saved, '\n', '\r');
  EXPECT_EQ(PrintCase(ParseCase(saved)), text);
}

TEST(CaseFormat, FaultsNameTheirLine) {
  const std::string own = "origin: pirkit\n";
  const std::pair<std::string, std::string> faults[] = {
      {"", "1: error: a case starts with the line 'pirkit-case 1'"},
      {"pirkit-case 2\n", "1: error: the format is 'pirkit-case 2'"},
      {"pirkit-case 1\nkind: guess\n", "2: error: unknown kind 'guess'"},
      {"pirkit-case 1\nlevel: high\n", "2: error: the level must be"},
      {CaseText("", ""), "error: the case has no 'origin:' line"},
      {CaseText("", "origin: paddle\n"), "5: error: the origin must be"},
      {CaseText("", "orign: pirkit\n"), "5: error: unknown key 'orign'; did you mean 'origin'?"},
      {CaseText("", own + own), "6: error: 'origin' is given twice"},
      {CaseText("", own + "release: 4.0\n"), "6: error: '4.0' is no release"},
      {CaseText("", own + "options: like-padle\n"), "error: the kind translate has no option"},
      {CaseText("", own, ""), "error: the kind translate needs the input 'model'"},
      {CaseText("--- input other\n"), "error: the kind translate has no input 'other'"},
      {CaseText("--- result\n"), "12: error: expected 'input NAME'"},
      {CaseText("--- output ../x\n"), "12: error: a section's name holds only"},
      {CaseText("--- output a\nx\n--- output a\nx\n"), "14: error: 'a' is given twice"},
      {CaseText("--- output a\n--- error\n"), "13: error: 'error' must be the first section"},
      {CaseText("--- ok\n--- input ops\n"), "13: error: inputs come first"},
      {CaseText("--- output a zip\n"), "12: error: the encoding 'zip' is not one of"},
      {CaseText("--- output a hex\n00 # zero\n0g\n"), "14: error: expected pairs of hexadecimal"},
      {CaseText("--- output a escaped\n\\q\n"), "13: error: expected \\\\"},
      {CaseText("--- output a legacy\n\nvar x\n"), "14:6: error: expected ':'"},
  };
  for (const auto& fault : faults) {
    EXPECT_THAT(ErrorOf([&] { ParseCase(fault.first); }), StartsWith(fault.second)) << fault.first;
  }
}

TEST(CaseFormat, ALegacyDeclarationHasALimitedRank) {
  std::string section = "--- output a legacy\nvar x, y: f32[1";
  for (int i = 0; i < 1000; ++i) section += ",1";
  EXPECT_THAT(ErrorOf([&] { ParseCase(CaseText(section + "]\n")); }),
              StartsWith("13:271: error: a tensor has more than the limit"));
}

using CaseFiles = SuiteTest;

TEST_F(CaseFiles, MayHaveTheirExtensionInCapitals) {
  Put("suite/a.CASE", CaseText(kYes));
  EXPECT_EQ(Shell("pirkit-conformance suite --list"), 0);
  EXPECT_EQ(output, "a\n");
}

TEST(CaseFormat, AnyOutputSurvivesAFile) {
  constexpr std::string_view kPieces[] = {"--- ", "\n", "\r", "\\",     "x",
                                          "\t",   "名", "#",  {"\0", 1}};
  std::mt19937 random(1);
  Case test = ParseCase(CaseText(kYes));
  for (int round = 0; round < 300; ++round) {
    Answer answer{.outputs = {{"text", "", round % 2 == 0}}};
    for (auto n = random() % 9; n > 0; --n) answer.outputs[0].bytes += kPieces[random() % 9];
    Normalize(*test.kind, answer);
    test.expected[kDefaultRelease] = answer;
    ASSERT_EQ(ParseCase(PrintCase(test)).expected, test.expected) << PrintCase(test);
  }
  EXPECT_EQ(EncodeField(test.request.inputs[0]).encoding, "legacy");
  EXPECT_EQ(DecodeField("escaped", "a\\x0d\\\n", 1).bytes, "a\r");
}

TEST(CaseFormat, TheParameterMapHasNoOrder) {
  Answer answer{.outputs = {{"map", R"({'b': [V(a, [1]), V()], "a', [": [], 'c\'': []})"}}};
  for (int pass = 0; pass < 2; ++pass) {
    Normalize(*FindKind("translate"), answer);
    EXPECT_EQ(answer.outputs[0].bytes, "\"a', [\": []\n'b': [V(a, [1]), V()]\n'c\\'': []\n");
  }
}

TEST(Protocol, MessagesHaveTheDocumentedForm) {
  const Request request{
      "k", Release::k2_6, {{"f", ""}, {"v", "1"}}, {{"a", "\xFF", true}, {"b", "\n"}}};
  const std::string line = Encode(request, 7);
  EXPECT_EQ(line, R"({"id":7,"kind":"k","release":"2.6","options":{"f":true,"v":"1"},)"
                  R"("inputs":{"a":{"base64":"/w=="},"b":"\n"}})"
                  "\n");
  int64_t id = 0;
  const Request read = DecodeRequest(line, id);
  EXPECT_EQ(Encode(read, id), line);
  const Answer answer{Answer::Status::kRejected, request.inputs, "why"};
  EXPECT_EQ(DecodeAnswer(Encode(answer, 3), 3), answer);
}

TEST(Protocol, ServeAnswersUntilALineIsNoRequest) {
  std::istringstream in(R"({"id":1,"kind":"translate","inputs":{"model":""}}

{"id":2,"kind":"guess"}
{"id":3,"kind":"translate","options":{"fast":true},"inputs":{"model":""}}
{"id":4})");
  std::vector<std::string> lines;
  EXPECT_EQ(ErrorOf([&] { Serve(in, [&](std::string_view line) { lines.emplace_back(line); }); }),
            "<stdin>:5: error: the line is no request: 'kind' is missing");
  ASSERT_EQ(lines.size(), 4U);
  EXPECT_TRUE(DecodeHello(lines[0]).IsPirkit());
  EXPECT_EQ(DecodeAnswer(lines[1], 1).status, Answer::Status::kRejected);
  EXPECT_EQ(DecodeAnswer(lines[2], 2).status, Answer::Status::kUnsupported);
  EXPECT_EQ(DecodeAnswer(lines[3], 3).status, Answer::Status::kUnsupported);
}

TEST(Protocol, LimitsTheValuesOfAMessage) {
  std::string line = "[";
  for (int i = 0; i < 1'000'000; ++i) line += "0,";
  EXPECT_THAT(ErrorOf([&] { DecodeHello(line + "0]"); }), testing::HasSubstr("1,000,000 values"));
}

TEST(Protocol, AGraphNeedsOneOfItsInputs) {
  EXPECT_EQ(Respond({.kind = "graph"}).status, Answer::Status::kUnsupported);
}

TEST(Protocol, AFaultyScriptOfNamesIsRejectedWithItsLine) {
  const std::pair<std::string, std::string> faults[] = {
      {"GetValueInputName %7", "expected a value, but got '%7'"},
      {"erase op0", "expected opN with N below 0"},
      {"GetOutputValueByName \"x", "expected a string"},
      {"clone twice", "unexpected 'twice'"}};
  for (const auto& [line, cause] : faults) {
    const Answer answer =
        Respond({.kind = "names", .inputs = {{"program", "{}"}, {"script", line}}});
    EXPECT_EQ(answer.status, Answer::Status::kRejected);
    EXPECT_THAT(answer.message, HasSubstr(fmt::format("in '{}': {}", line, cause)));
  }
}

TEST(Diff, ShowsChangesWithTheirContext) {
  EXPECT_EQ(
      Diff("1\n2\n3\nx axis\n5\n6\n7\n8\n9\n10\n", "1\n2\n3\nx axes\n5\n6\n7\n8\n9\n\x1B\n10\n"),
      "at line 4: expected 'axis', found 'axes'\n"
      "...\n 2\n 3\n-x axis\n+x axes\n 5\n 6\n...\n 8\n 9\n+\\x1b\n 10\n");
  EXPECT_THAT(Diff(std::string(100000, '\n'), "x"), HasSubstr("... and more"));
}

}  // namespace
}  // namespace pir::conformance
