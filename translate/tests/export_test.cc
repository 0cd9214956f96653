#include "translate/backward/export.h"

#include <random>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/ir/text.h>
#include <pirkit/translate/translate.h>

#include "translate/legacy/text.h"
#include "translate/legacy/wire.h"

namespace pir {
namespace {

Program BackInPir(const legacy::Program& program, const Definitions& definitions = {}) {
  return Translate(legacy::Write(program), {.keep_unknown = true, .definitions = definitions})
      .program;
}

// A chain of ops with folded constants, lists, in-place updates and an op without a rule.
std::string RandomChain(uint32_t seed) {
  std::mt19937 random(seed);
  constexpr const char* kOps[] = {
      "relu(X={0}) -> (Out={2})",
      "scale(X={0}) -> (Out={2}) {{scale={3}.5, bias=1.0, bias_after_scale=true}}",
      "elementwise_add(X={0}, Y={1}) -> (Out={2}) {{axis=-1}}",
      "matmul_v2(X={0}, Y=w) -> (Out={2}) {{trans_x=false, trans_y=true}}",
      "reshape2(X={0}) -> (Out={2}) {{shape=[4,-1]}}",
      "clip(X={0}) -> (Out={2}) {{min=-1.0, max={3}.0}}",
      "sum(X=[{0},{1}]) -> (Out={2})",
      "tril_triu(X={0}) -> (Out={2}) {{diagonal={3}, lower=true}}",
      "tanh(X={0}) -> (Out={2})\nscale(X={2}) -> (Out={2}) {{scale=2.0, bias=0.0}}",
      "mine(A={0}, B=[{0},{1}]) -> (C={2}) {{n=i64({3}), s=[\"a\"], f=[0.5]}}"};
  std::string text =
      "var feed: feed_holder persistable\nvar fetch: fetch_holder persistable\n"
      "var w: f32[4,4] persistable\nvar v0: f32[4,4]\nfeed(X=feed) -> (Out=v0) {col=0}\n";
  constexpr int kCount = 12;
  for (int i = 1; i <= kCount; ++i) {
    const char* const op = kOps[random() % std::size(kOps)];
    const std::string other = fmt::format("v{}", random() % i);
    text += fmt::format("var v{}: f32[4,4]\n", i);
    text += fmt::format(fmt::runtime(op), fmt::format("v{}", i - 1), other, fmt::format("v{}", i),
                        random() % 3) +
            "\n";
  }
  return text + fmt::format("fetch(X=v{}) -> (Out=fetch) {{col=0}}\n", kCount);
}

legacy::Program Exported(const Program& program, const backward::ExportOptions& options) {
  transform::Log log;
  return backward::Export(program, options, log);
}

TEST(Export, TranslatingAgainGivesTheSameProgram) {
  for (uint32_t seed = 0; seed < 50; ++seed) {
    const Program first = BackInPir(legacy::ParseText(RandomChain(seed)));
    ASSERT_EQ(Print(BackInPir(Exported(first, {}))), Print(first)) << "seed " << seed;
  }
}

TEST(Export, ReadsAUsersRuleBackwards) {
  Definitions definitions;
  definitions.LoadText(
      "ops:\n  custom_op.gap:\n    operands: x\n    attributes: i64 axis\nrules:\n  gap:\n"
      "    op: custom_op.gap\n    attributes: axis=dim\n    kinds: axis=int\n"
      "    adds: mode=fast, type=dtype(x)\n    outputs: Spare\n",
      "ops");
  const Program program =
      BackInPir(legacy::ParseText("var x, y: f64[2]\ngap(X=x) -> (Out=y) {dim=3}"), definitions);
  const legacy::Program exported = Exported(program, {.definitions = definitions});
  const legacy::Op& op = exported.blocks[0].ops.back();
  EXPECT_EQ(op.type, "gap");
  EXPECT_EQ(op.GetInt("dim", 0), 3);
  EXPECT_EQ(op.GetString("mode"), "fast");
  EXPECT_EQ(op.GetInt("type", 0), 6);
  EXPECT_EQ(op.Output("Spare").size(), 1);
}

void ExpectRefusal(const std::string& ops, const std::string& cause,
                   const Definitions& definitions = {}) {
  const Program program = Parse("{\n" + ops + "}");
  EXPECT_THAT([&] { Exported(program, {.definitions = definitions}); },
              testing::ThrowsMessage<Error>(testing::HasSubstr(cause)));
}

constexpr const char* kFeed = "(%0) = \"pd_op.feed\" () {col:0,name:\"x\"} : () -> tensor<2xf32>\n";

TEST(Export, RefusesAReplacementThatNeedsItself) {
  Definitions definitions;
  definitions.LoadText("rules:\n  kldiv_loss:\n    op: subtract\n", "ops");
  ExpectRefusal(
      kFeed +
          std::string("(%1) = \"pd_op.kldiv_loss\" (%0, %0) {log_target:true,reduction:\"none\"} : "
                      "(tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>\n"),
      "needs the op itself", definitions);
}

TEST(Export, RefusesListsThatDoubleWithEachOp) {
  std::string ops = kFeed;
  for (int i = 1; i <= 50; ++i) {
    ops += fmt::format(
        "(%{0}) = \"builtin.combine\" (%{1}, %{1}) {{}} : (tensor<2xf32>, tensor<2xf32>) -> "
        "tensor<2xf32>\n",
        i, i - 1);
  }
  ExpectRefusal(ops, "a list of lists");
}

TEST(Export, RefusesAnOutputWithoutAType) {
  ExpectRefusal(
      kFeed + std::string("(%1) = \"builtin.combine\" (%0) {} : (tensor<2xf32>) -> <<NULL TYPE>>\n"
                          "(%2) = \"pd_op.fetch\" (%1) {col:0,name:\"y\"} : (<<NULL TYPE>>) -> "
                          "tensor<2xf32>\n"),
      "has no type");
}

TEST(Export, RefusesRuleKeysThatNameNothing) {
  for (const char* const line : {"adds: a=size(x)", "adds: a=dtype(q)", "outputs: Out=q",
                                 "needs: q=1", "omits: x=1", "casts: x=wide"}) {
    EXPECT_THROW(Definitions().LoadText(fmt::format("rules:\n  relu:\n    {}\n", line), "ops"),
                 Error)
        << line;
  }
}

}  // namespace
}  // namespace pir
