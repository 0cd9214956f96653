// The forms and faults of text are cases in golden/parse. These tests cover what text cannot show.
#include <algorithm>
#include <cstdint>
#include <string>

#include <gtest/gtest.h>

#include <pirkit/ir/builder.h>
#include <pirkit/ir/text.h>

#include "ir/tests/random_program.h"

namespace pir {
namespace {

// Compares without the printer: equal types and attributes of one program are one pointer.
void ExpectSame(const Block& a, const Block& b, ValueMap& map) {
  Context& context = b.context();
  const auto pair = [&](std::span<const Value> left, std::span<const Value> right) {
    ASSERT_EQ(left.size(), right.size());
    for (size_t i = 0; i < left.size(); ++i) {
      map[left[i]] = right[i];
      EXPECT_TRUE(left[i].type().CopyTo(context) == right[i].type());
      EXPECT_TRUE(left[i].attributes().CopyTo(context) == right[i].attributes());
      EXPECT_EQ(left[i].keyword(), right[i].keyword());
    }
  };
  pair(a.args(), b.args());
  pair(a.kwargs(), b.kwargs());
  ASSERT_EQ(a.size(), b.size());
  const Operation* copy = b.first();
  for (const Operation& op : a) {
    EXPECT_EQ(op.name(), copy->name());
    EXPECT_TRUE(op.attributes().CopyTo(context) == copy->attributes());
    ASSERT_EQ(op.num_operands(), copy->num_operands());
    for (size_t i = 0; i < op.num_operands(); ++i)
      EXPECT_TRUE(map[op.operand(i)] == copy->operand(i));
    pair(op.results(), copy->results());
    ASSERT_EQ(op.num_regions(), copy->num_regions());
    for (size_t i = 0; i < op.num_regions(); ++i) {
      ExpectSame(op.region(i).block(), copy->region(i).block(), map);
    }
    copy = copy->next();
  }
}

std::vector<Diagnostic> Faults(const std::string& text) {
  try {
    Parse(text, {.file = "in.pir"});
  } catch (const Error& error) {
    return error.diagnostics();
  }
  return {};
}

TEST(Parser, ExactTextOfRandomProgramsReadsBackIdentically) {
  for (uint64_t seed = 0; seed < 200 && !HasFailure(); ++seed) {
    const Program program = RandomProgram(seed, /*tame=*/false).Make();
    const std::string text = Print(program, {.exact = true});
    SCOPED_TRACE(seed);
    const Program copy = Parse(text);
    EXPECT_EQ(copy.release(), program.release());
    ValueMap map;
    ExpectSame(*program.block(), *copy.block(), map);
  }
}

TEST(Parser, TakesTextPastedFromAWebPage) {
  const std::string op = R"((%0) = "a.b" () {} : () -> tensor<f32>)";
  EXPECT_EQ(Print(Parse("{\n\u00A0\u00A0\u3000" + op + "\u00A0\n}")),
            Print(Parse("{\n" + op + "\n}")));
}

TEST(Parser, NamesColourCodes) {
  const std::vector<Diagnostic> faults = Faults("{\n(%0) = \x1b[32m\"a.b\" () {} : () -> f32\n}");
  ASSERT_FALSE(faults.empty());
  EXPECT_NE(faults[0].message.find("colour code"), std::string::npos);
}

TEST(Parser, PlainTextOfRandomProgramsPrintsAgain) {
  for (uint64_t seed = 0; seed < 200 && !HasFailure(); ++seed) {
    const std::string text = Print(RandomProgram(seed, /*tame=*/true).Make());
    SCOPED_TRACE(seed);
    const std::string again = Print(Parse(text));
    const auto same = static_cast<size_t>(std::ranges::mismatch(text, again).in1 - text.begin());
    const size_t line = text.rfind('\n', same - 1) + 1;
    EXPECT_EQ(again.substr(line, same - line + 80), text.substr(line, same - line + 80));
  }
}

TEST(Parser, DamagedTextGivesAProgramOrAnError) {
  std::mt19937_64 random(1);
  size_t refused = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    std::string text = Print(RandomProgram(seed, /*tame=*/true).Make(), {.exact = seed % 4 == 0});
    const std::string piece = text.substr(random() % text.size(), random() % 8);
    text.replace(random() % text.size(), random() % 8, piece);
    const std::vector<Diagnostic> faults = Faults(text);
    if (faults.empty()) continue;
    ++refused;
    EXPECT_EQ(faults[0].location.kind(), Location::Kind::kText) << text;
  }
  EXPECT_GT(refused, 150);
}

TEST(Parser, ReportsEachFaultyOpOnceWithACaret) {
  const auto faults = Faults(
      "{\n"
      "  (%0) = \"a.b\" () {n:\"名\"} : () -> tensor<2xf31>\n"
      "  (%1) = \"a.b\" (%0, %9) {} : (f32, f32) -> f32\n"
      "  (%2) = \"a.b\" (%1) {} : (f32) ->\n"
      "  () = \"a.b\" (%2, %1) {} : (f32, f64) ->\n"
      "}\n");
  ASSERT_EQ(faults.size(), 4);
  EXPECT_EQ(faults[0].location, Location::Text(2, 44));
  EXPECT_EQ(faults[0].notes[1], std::string(44, ' ') + "^");  // The Chinese character is wide.
  EXPECT_EQ(faults[1].message, "'%9' is not defined");
  EXPECT_EQ(faults[2].message, "expected a type, found the end of the line");
  EXPECT_EQ(faults[3].message, "'%1' has the type 'f32', not 'f64'");
}

TEST(Parser, StopsAfterTwentyErrors) {
  std::string text = "{\n";
  for (int i = 0; i < 1000; ++i) text += "() = ?\n";
  const auto faults = Faults(text);
  ASSERT_EQ(faults.size(), 21);
  EXPECT_EQ(faults.back().severity, Severity::kNote);
}

TEST(Parser, RefusesDeepNesting) {
  const auto repeat = [](std::string_view piece, int count) {
    std::string text;
    for (int i = 0; i < count; ++i) text += piece;
    return text;
  };
  const std::string_view region = "() = \"a.b\" () {} : () -> {\n";
  for (const std::string& text :
       {"{" + repeat(region, 100'000), "{() = \"a.b\" () {x:" + repeat("[", 100'000),
        "{(%0) = \"a.b\" () {} : () -> " + repeat("vec[", 100'000)}) {
    const auto faults = Faults(text);
    ASSERT_FALSE(faults.empty());
    EXPECT_EQ(faults[0].message, "this is nested more than 200 deep");
  }
  EXPECT_TRUE(Faults("{" + repeat(region, kMaxNesting) + repeat("}", kMaxNesting + 1)).empty());
}

TEST(Parser, IgnoresBomCrlfAndSpacing) {
  const std::string clean = "{\n    (%0) = \"a.b\" () {s:\"x\ny\"} : () -> f32\n}\n";
  EXPECT_EQ(Print(Parse("\xEF\xBB\xBF{ \r\n\t(%0) = \"a.b\" () {s:\"x\r\ny\"} : () -> f32  \r\n}")),
            clean);
}

TEST(Parser, OpsKnowTheirPlaceAndTheOptionsPickTheRelease) {
  const Program program = Parse("{\n\n  () = \"a.b\" () {} : () ->\n}", {.release = Release::k3_0});
  EXPECT_EQ(program.block()->first()->location(), Location::Text(3, 3));
  EXPECT_EQ(program.release(), Release::k3_0);
  EXPECT_EQ(Parse("pir exact 1 release 3.1 {}", {.release = Release::k3_0}).release(),
            Release::k3_1);
}

TEST(Parser, RecognizesText) {
  EXPECT_EQ(RecognizeText("// note\n{\n (%0)"), TextForm::kPlain);
  EXPECT_EQ(RecognizeText("(%0) = "), TextForm::kPlain);
  EXPECT_EQ(RecognizeText("\xEF\xBB\xBFpir exact 1"), TextForm::kExact);
  for (const std::string_view other : {"", " {\n \"base_code\"", "\n{\x08", "<html>", "pirate"}) {
    EXPECT_EQ(RecognizeText(other), TextForm::kNotText) << other;
  }
}

}  // namespace
}  // namespace pir
