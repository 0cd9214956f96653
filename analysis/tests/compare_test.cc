#include <pirkit/analysis/compare.h>

#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include <pirkit/ir/text.h>

#include "ir/tests/random_program.h"

namespace pir {
namespace {

const std::string kX = "(%x) = \"a.in\" () {} : () -> f32\n";
const std::string kY = "(%y) = \"a.in\" () {} : () -> f32\n";

std::string Full(const std::string& name, const std::string& value) {
  return "(" + name + ") = \"pd_op.full\" () {value:" + value + "} : () -> f32\n";
}
std::string UseOf(const std::string& a, const std::string& b) {
  return "() = \"a.use\" (" + a + ", " + b + ") {} : (f32, f32) ->\n";
}
std::string With(const std::string& attributes) {
  return "() = \"a.b\" () {" + attributes + "} : () ->\n";
}
std::string Nest(const std::string& body) {
  return "() = \"a.nest\" () {} : () -> {" + body + "}\n";
}

TEST(Compare, FindsTheFirstRealDifference) {
  const struct {
    std::string left, right, message;
  } cases[] = {
      {kX + kY + UseOf("%x", "%y"), kY + kX + UseOf("%y", "%x"), ""},
      {Full("%a", "1") + kX + Full("%b", "2") + UseOf("%a", "%b"),
       kX + Full("%b", "2") + Full("%a", "1") + UseOf("%a", "%b"), ""},
      {Full("%a", "1") + Nest(UseOf("%a", "%a")), Nest(Full("%a", "1") + UseOf("%a", "%a")), ""},
      {Full("%a", "1") + Full("%b", "2"), Full("%a", "2") + Full("%b", "1"), ""},
      {"^%kwarg_a : f32, %kwarg_b : f64", "^%kwarg_b : f64, %kwarg_a : f32", ""},
      {kX + kY + UseOf("%x", "%y"), kX + kY + UseOf("%y", "%x"),
       "a.use: operand 0 is another value"},
      {kX + Full("%a", "1") + UseOf("%x", "%a"), kX + Full("%a", "1") + UseOf("%a", "%x"),
       "a.use: operand 0 is another value"},
      {Full("%a", "1") + UseOf("%a", "%a"), Full("%a", "1") + Full("%b", "1") + UseOf("%a", "%b"),
       "a.use: operand 1 is another value"},
      {Full("%a", "1") + UseOf("%a", "%a"), Full("%a", "2") + UseOf("%a", "%a"),
       "pd_op.full: attribute 'value' is 1 versus 2 (the constant is operand 0 of a.use)"},
      {Full("%a", "1"), Full("%a", "2"), "pd_op.full: attribute 'value' is 1 versus 2"},
      {Full("%a", "1"), Full("%a", "1") + Full("%b", "1"),
       "pd_op.full is only in the second program"},
      {Nest(kX), Nest(""), "a.in is only in the first program"},
      {kX, With(""), "the op is a.in versus a.b"},
      {With("n:1"), With("n:(Int64)1"), "a.b: attribute 'n' is (Int32)1 versus (Int64)1"},
      {With("n:0.0"), With("n:-0.0"), "a.b: attribute 'n' is 0 versus -0"},
      {With("b:1"), With("a:1,b:1"), "a.b: attribute 'a' is only in the second program"},
      {With("a:1,b:1"), With("a:1"), "a.b: attribute 'b' is only in the first program"},
      {kX, "(%x) = \"a.in\" () {} : () -> f64", "a.in: result 0: the type is f32 versus f64"},
      {kX, "() = \"a.in\" () {} : () ->", "a.in: it has 1 versus 0 results"},
      {Nest("^%a : f32"), Nest(""), "a block has 1 versus 0 arguments"},
      {"^%a {n:1} : f32", "^%a : f32",
       "block argument 0: attribute 'n' is only in the first program"},
      {"", "^%kwarg_a : f32", "keyword argument 'a': it is only in the second program"},
      {UseOf("%x", "%y") + kX + kY, UseOf("%y", "%x") + kX + kY,
       "a.in: result 0: it has other uses ahead of its definition"},
  };
  for (const auto& [left, right, message] : cases) {
    const auto difference = Compare(Parse("{" + left + "\n}"), Parse("{" + right + "\n}"));
    EXPECT_EQ(difference ? difference->message : "", message) << left << "\n" << right;
  }
}

TEST(Compare, ExplainsWithContext) {
  const Program left = Parse("{\n" + kX + kY + UseOf("%x", "%y") + "}");
  const Program right = Parse("{\n" + kX + kY + "}");
  EXPECT_EQ(Explain(Compare(left, right).value_or(Difference()), left, right, "a.pir", "b.pir"),
            "a.use is only in the first program\n"
            "a.pir:4:1:\n"
            "  (%0) = \"a.in\" () {} : () -> f32\n"
            "  (%1) = \"a.in\" () {} : () -> f32\n"
            "> () = \"a.use\" (%0, %1) {} : (f32, f32) ->\n");
}

TEST(Compare, SeesAChangeToAnyOpOfARandomProgram) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const Program program = RandomProgram(seed, /*tame=*/false).Make();
    Program copy = program.Clone();
    ASSERT_FALSE(Compare(program, copy)) << seed;
    std::vector<Operation*> ops;
    copy.block()->Walk([&](Operation& op) { ops.push_back(&op); });
    if (ops.empty()) continue;
    ops[seed % ops.size()]->set_attribute("changed", Attribute::Bool(copy.context(), true));
    EXPECT_TRUE(Compare(program, copy)) << seed;
  }
}

}  // namespace
}  // namespace pir
