#include <pirkit/transform/input_shapes.h>

#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/analysis/verifier.h>
#include <pirkit/ir/text.h>

namespace pir {
namespace {

using testing::HasSubstr;

// A program with the inputs %x and %c, where M stands for a matrix of dynamic sizes and B for a
// condition.
Program Make(std::string body) {
  body = R"(
    (%x) = "pd_op.data" () {dtype:float32,name:"x",place:Place(cpu),shape:[-1,-1]} : () -> M
    (%c) = "pd_op.feed" () {col:0,name:"c"} : () -> B
    (%zero) = "pd_op.full" () {dtype:int32,place:Place(cpu),shape:[1],value:0} : () -> tensor<1xi32>
  )" + body;
  std::string text;
  for (const char c : body)
    text += c == 'M' ? "tensor<-1x-1xf32>" : c == 'B' ? "tensor<1xb>" : std::string(1, c);
  return Parse("{" + text + "\n}");
}

void Fix(Program& program, const std::vector<InputShape>& shapes) {
  SetInputShapes(program, shapes);
}

// The type of the last op's first result, once x is [2, 3].
std::string LastType(const std::string& body) {
  Program program = Make(body);
  Fix(program, {{"x", {2, 3}}});
  for (const Diagnostic& diagnostic : Verify(program)) {
    if (diagnostic.rule != "V401") ADD_FAILURE() << diagnostic.ToString();
  }
  return ToString(program.block()->last()->result(0).type());
}

std::string Refusal(const std::string& body, const std::vector<InputShape>& shapes) {
  Program program = Make(body);
  const std::string before = Print(program);
  try {
    Fix(program, shapes);
  } catch (const Error& error) {
    EXPECT_EQ(Print(program), before);
    return error.what();
  }
  return "accepted";
}

// %out is `value` on top of itself.
std::string Doubled(const std::string& value) {
  return fmt::format(R"(
    (%pair) = "builtin.combine" ({0}, {0}) {{}} : (M, M) -> vec[M,M]
    (%out) = "pd_op.concat" (%pair, %zero) {{}} : (vec[M,M], tensor<1xi32>) -> M
  )",
                     value);
}

constexpr const char* kSquare = R"(
  (%square) = "pd_op.matmul" (%x, %x) {transpose_x:false,transpose_y:false} : (M, M) -> M
)";

TEST(InputShapes, SetTheTypeAndTheAttribute) {
  Program program = Make("");
  Fix(program, {{"x", {kDynamic, 3}}});
  EXPECT_THAT(Print(program), HasSubstr("shape:[-1,3]} : () -> tensor<-1x3xf32>"));
  Fix(program, {{"x", {2, kDynamic}}});
  EXPECT_THAT(Print(program), HasSubstr("shape:[2,3]} : () -> tensor<2x3xf32>"));
}

TEST(InputShapes, PassThroughVectorsAndComputedShapes) {
  EXPECT_EQ(LastType(Doubled("%x") + R"(
    (%s) = "pd_op.shape" (%out) {} : (M) -> tensor<2xi32>
    (%t) = "pd_op.add" (%s, %s) {} : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
    (%y) = "pd_op.empty" (%t) {dtype:float32,place:Place(cpu)} : (tensor<2xi32>) -> M)"),
            "tensor<8x6xf32>");
}

TEST(InputShapes, StopAtAnOpWithoutARule) {
  EXPECT_EQ(LastType(R"((%y) = "custom_op.f" (%x) {} : (M) -> M)"), "tensor<-1x-1xf32>");
}

TEST(InputShapes, ReplaceWhatAnIntermediateDeclaresFalsely) {
  EXPECT_EQ(LastType(R"((%y) = "pd_op.relu" (%x) {} : (M) -> tensor<-1x7xf32>)"),
            "tensor<2x3xf32>");
  EXPECT_EQ(LastType(R"((%y) = "pd_op.relu" (%x) {} : (M) -> tensor<-1xf32>)"), "tensor<2x3xf32>");
}

TEST(InputShapes, KeepTheSizesOnWhichBranchesAgree) {
  EXPECT_EQ(LastType(R"((%y) = "pd_op.if" (%c) {} : (B) -> M {)" + Doubled("%x") + R"(
      () = "cf.yield" (%out) {} : (M) ->
    } {
      () = "cf.yield" (%x) {} : (M) ->
    })"),
            "tensor<-1x3xf32>");
}

TEST(InputShapes, PassTheFillerOfALegacyBranchOnlyWhereItIsNotPicked) {
  const std::string branch = R"((%y) = "pd_op.if" (%c) {fake_false_branch:true} : (B) -> M {
      () = "cf.yield" (%x) {} : (M) ->
    } {
      (%f) = "pd_op.full" () {dtype:float32,place:Place(cpu),shape:[1,1],value:0} : () -> tensor<1x1xf32>
      () = "cf.yield" (%f) {} : (tensor<1x1xf32>) ->
    })";
  EXPECT_EQ(LastType(branch), "tensor<-1x-1xf32>");
  EXPECT_EQ(LastType(branch + R"(
    (%z) = "pd_op.select_input" (%zero, %x, %y) {} : (tensor<1xi32>, M, M) -> M)"),
            "tensor<2x3xf32>");
}

TEST(InputShapes, KeepTheSizesThatNoTurnOfALoopChanges) {
  EXPECT_EQ(LastType(R"((%y) = "pd_op.while" (%c, %x) {} : (B, M) -> M {
    ^%a : M)" + Doubled("%a") +
                     R"(
      () = "cf.yield" (%c, %out) {} : (B, M) ->
    })"),
            "tensor<-1x3xf32>");
}

TEST(InputShapes, FollowAChangeThatTakesTwoTurnsToArrive) {
  EXPECT_EQ(LastType(R"((%y, %z) = "pd_op.while" (%c, %x, %x) {} : (B, M, M) -> M, M {
    ^%a : M, %b : M)" +
                     Doubled("%b") + R"(
      () = "cf.yield" (%c, %b, %out) {} : (B, M, M) ->
    })"),
            "tensor<-1x3xf32>");
}

TEST(InputShapes, LeaveAValueThatABranchOverwrites) {
  EXPECT_EQ(LastType(R"(
    (%v) = "pd_op.relu" (%x) {} : (M) -> M
    () = "pd_op.if" (%c) {} : (B) -> {)" +
                     Doubled("%x") + R"(
      (%w) = "pd_op.assign_out_" (%out, %v) {} : (M, M) -> M
    } {
    }
    (%y) = "pd_op.tanh" (%v) {} : (M) -> M)"),
            "tensor<-1x-1xf32>");
}

// Each loop needs two passes, so without a limit the innermost would get 2^60.
TEST(InputShapes, SettleInADeepNestOfLoops) {
  constexpr int kDepth = 60;
  std::string body = Doubled("%x");
  for (int i = 0; i < kDepth; ++i) {
    body +=
        fmt::format("(%y{0}) = \"pd_op.while\" (%c, %x) {{}} : (B, M) -> M {{\n^%a{0} : M\n", i);
  }
  for (int i = 0; i < kDepth; ++i) body += "() = \"cf.yield\" (%c, %out) {} : (B, M) ->\n}\n";
  EXPECT_THAT(LastType(body), testing::StartsWith("tensor<-1x"));
}

TEST(InputShapes, AreRefusedWithTheCause) {
  EXPECT_THAT(Refusal("", {{"y", {2}}}), HasSubstr("no input 'y'; it has 'x', 'c'"));
  EXPECT_THAT(Refusal("", {{"x", {2}}}), HasSubstr("has the shape [?, ?], so it cannot be [2]"));
  EXPECT_THAT(Refusal("", {{"c", {2}}}), HasSubstr("has the shape [1], so it cannot be [2]"));
  EXPECT_THAT(Refusal("", {{"x", {2, -2}}}), HasSubstr("a size of -2"));
  EXPECT_THAT(Refusal("", {{"x", {1LL << 40, 1LL << 40}}}), HasSubstr("too many elements"));
  EXPECT_THAT(Refusal("", {{"x", {2, 3}}, {"x", {2, 3}}}), HasSubstr("two shapes"));
  EXPECT_THAT(Refusal(kSquare, {{"x", {2, 3}}}),
              HasSubstr("pd_op.matmul: x [2, 3] and y [2, 3] cannot be multiplied"));
}

TEST(InputShapes, AreNotRefusedForAnOpThatMayNeverRun) {
  EXPECT_EQ(Refusal(std::string(R"(() = "pd_op.if" (%c) {} : (B) -> {)") + kSquare + "} {\n}",
                    {{"x", {2, 3}}}),
            "accepted");
}

TEST(InputShapes, DoNotNestVectorsThatAreDeclaredFlat) {
  Program program = Make(R"(
    (%pair) = "builtin.combine" (%x, %x) {} : (M, M) -> vec[M,M]
    (%four) = "builtin.combine" (%pair, %pair) {} : (vec[M,M], vec[M,M]) -> vec[M,M])");
  Fix(program, {{"x", {2, 3}}});
  EXPECT_TRUE(program.block()->last()->result(0).type().elements()[0].is(TypeKind::kTensor));
}

TEST(InputShapes, AreNotBlamedForAContradictionThatWasThere) {
  EXPECT_EQ(Refusal(R"((%y) = "pd_op.softmax" (%x) {axis:5} : (M) -> M)", {{"x", {2, 3}}}),
            "accepted");
}

}  // namespace
}  // namespace pir
