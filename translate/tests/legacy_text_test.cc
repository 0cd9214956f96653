#include <bit>
#include <cmath>
#include <random>
#include <string>

#include <gtest/gtest.h>
#include <pirkit/ir/diagnostic.h>

#include "translate/legacy/text.h"
#include "translate/legacy/wire.h"

namespace pir::legacy {
namespace {

std::string ThroughBytes(const Program& program) {
  const std::string bytes = Write(program);
  return PrintText(Read(bytes));
}

TEST(LegacyText, EveryFormSurvivesTheWireFormat) {
  const std::string text = R"(version 2006002
var feed: feed_holder persistable
var x, x@GRAD: f32[-1,8] lod(1) stop_gradient check_feed
var "权重 \"1\"\n\xff", "": bf16[] persistable parameter
var list: array i64[2]
var rows: selected_rows f64[9,2]
var bare: tensor
var odd: kind(99)
var(A=[], B=x, C=[x,@EMPTY@]) -> (Out="") {a=-1, b=1.0, c=true, d="", e=[], f=[1,2], g=[0.1,-inf,nan]}
a() {a=[true], b=["x","y"], c=f32[], d=str[], e=bool[], f=i64(5000000000), g=i64[1], h=f64(1e+300)}
b() {a=f64[0.1,-0.0], b=block(1), c=block[1,2], d=var(x), e=var[x,"a b"], a=1e-45}
c() {a=scalar(1), b=scalar(1.0), c=scalar[true,complex(1.0,-2.5)]}

block 1 parent 0

block 2 parent 0 forward 1
var x: b[1]
)";
  EXPECT_EQ(ThroughBytes(ParseText(text)), text);
}

TEST(LegacyText, ReadsValuesAndFreeLayout) {
  const Program program = ParseText(
      "\xEF\xBB\xBF# comment\r\n  var x : bool [ 2 ]\r\n"
      "op(Y=x, X=[x]) {  # comment\r\n k=i32(3),\r\n r=[0.5, 2]}");
  const Op& op = program.blocks.at(0).ops.at(0);
  EXPECT_EQ(op.inputs.at(0).name, "X");
  EXPECT_EQ(op.GetInt("k", 0), 3);
  EXPECT_EQ(op.FindAttr("r")->kind, AttrKind::kFloats);
  EXPECT_EQ(program.FindVar(0, op.OnlyInput("Y"))->dtype, DataType::kBool);
}

TEST(LegacyText, RandomNamesAndRealsKeepTheirBytes) {
  std::mt19937_64 random(4);
  for (int round = 0; round < 500; ++round) {
    std::string name(random() % 6, ' ');
    for (char& c : name) c = static_cast<char>(random());
    const auto f64 = std::bit_cast<double>(random());
    const auto f32 = std::bit_cast<float>(static_cast<uint32_t>(random()));
    Program program;
    Block& block = program.blocks.emplace_back();
    block.Declare({.name = program.Intern(name)});
    Op& op = block.ops.emplace_back(Op{.type = name});
    op.SetInput(name, {program.Intern(name)});
    program.SetAttr(op, name, AttrValue::String(name));
    program.SetAttr(op, "f64", AttrValue::Double(std::isnan(f64) ? 0 : f64));
    program.SetAttr(op, "f32", AttrValue::Float(std::isnan(f32) ? 0 : f32));
    ASSERT_EQ(Write(ParseText(PrintText(program))), Write(program)) << PrintText(program);
  }
}

TEST(LegacyText, ErrorsGiveLineAndColumn) {
  const std::pair<std::string, std::string> faults[] = {
      {"\nrelu X", "2:6: error: expected '(' after the op's type, but found 'X'"},
      {"var x f32[]", "1:7: error: expected ':', but found 'f32'"},
      {"var x: u16[]", "1:8: error: expected a type such as"},
      {"var x: f32[] frozen", "1:14: error: expected persistable,"},
      {"var x, x: raw", "1:8: error: 'x' is declared twice"},
      {"a()\nblock 2", "2:7: error: expected the next block's index, 1,"},
      {"a() {k=5000000000}", "1:8: error: expected a 32-bit integer"},
      {"a() {k=[1,2.5]}", "1:11: error: expected a 32-bit integer"},
      {"a() {k=\"x}", "1:8: error: the string has no closing quote"},
      {"a() {k=\"\\q\"}", "1:10: error: expected one of the escapes"},
      {"a(X=x", "1:6: error: expected ',' or ')', but found the end of the line"},
      {"a() b()", "1:5: error: expected the end of the line"},
  };
  for (const auto& [text, message] : faults) {
    try {
      ParseText(text);
      ADD_FAILURE() << "accepted " << text;
    } catch (const Error& error) {
      EXPECT_EQ(std::string(error.what()).substr(0, message.size()), message);
    }
  }
}

}  // namespace
}  // namespace pir::legacy
