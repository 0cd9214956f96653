#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/analysis/extract.h>
#include <pirkit/ir/text.h>

namespace pir {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Names = std::vector<std::string>;

// Each op as "name=given:col(operands)", with an operand as the position of its op in this list.
std::string Outline(const Program& program) {
  std::string text;
  std::unordered_map<const Operation*, size_t> positions;
  program.block()->Walk([&](const Operation& op) {
    positions.emplace(&op, positions.size());
    text += (text.empty() ? "" : " ") + std::string(op.name().substr(op.name().find('.') + 1));
    if (op.given_name()) text += "=" + std::string(*op.given_name());
    if (op.attribute("col")) text += ":" + std::to_string(op.attribute("col").as_int());
    for (size_t i = 0; i < op.num_operands(); ++i) {
      const Operation* const source = op.operand(i).defining_op();
      text +=
          (i == 0 ? "(" : ",") + (source != nullptr ? std::to_string(positions.at(source)) : "arg");
    }
    if (op.num_operands() > 0) text += ")";
  });
  return text;
}

// In `text`, T stands for a tensor type.
Program Read(std::string text) {
  for (size_t at = 0; (at = text.find('T', at)) != std::string::npos;) {
    text.replace(at, 1, "tensor<2xf32>");
  }
  return Parse(text);
}

std::string Cut(const Program& program, const Names& inputs, const Names& outputs) {
  return Outline(Extract(NameTable(program), inputs, outputs).program);
}

constexpr char kDetector[] = R"({
  (%0) = "builtin.parameter" () {parameter_name:"w"} : () -> T
  (%1) = "pd_op.feed" () {col:1,name:"image"} : () -> T
  (%2) = "pd_op.feed" () {col:0,name:"size"} : () -> T
  (%3) = "pd_op.multiply" (%1, %0) {} : (T, T) -> T
  (%4, %5) = "pd_op.topk" (%3) {} : (T) -> T, T
  (%6) = "pd_op.add" (%4, %5) {} : (T, T) -> T
  (%7) = "pd_op.divide" (%6, %2) {} : (T, T) -> T
  (%8) = "pd_op.fetch" (%7) {col:0,name:"boxes"} : (T) -> T
})";

TEST(Extract, KeepsOnlyWhatTheOutputsNeed) {
  const Program program = Read(kDetector);
  EXPECT_EQ(Cut(program, {}, {"%3"}), "feed=image:0 parameter=w multiply(0,1) fetch=value_3:0(2)");
  EXPECT_EQ(Cut(program, {"%6", "size"}, {"boxes", "size"}),
            "feed=value_6:0 feed=size:1 divide(0,1) fetch=boxes:0(2) fetch=size:1(1)");
  EXPECT_EQ(Cut(program, {"w", "image"}, {"%3"}),
            "feed=w:0 feed=image:1 multiply(1,0) fetch=value_3:0(2)");
  EXPECT_EQ(Cut(program, {"%3", "%5"}, {"%6"}),
            "feed=value_3:0 feed=value_5:1 topk(0) add(2,1) fetch=value_6:0(3)");
  EXPECT_EQ(Cut(program, {"%7"}, {"%8"}), "feed=value_7:0 fetch=value_8:0(0)");
}

TEST(Extract, WarnsOfAnInputThatNothingNeeds) {
  const Program program = Read(kDetector);
  const Extraction cut = Extract(NameTable(program), Names{"image", "size"}, Names{"%3"});
  ASSERT_EQ(cut.warnings.size(), 1);
  EXPECT_EQ(cut.warnings[0].message, "no output needs the input 'size'");
}

TEST(Extract, NewInputsTakeTheFormOfTheOld) {
  const Program program = Read(R"({
    ^kw:%kwarg_k
    (%0) = "pd_op.data" () {dtype:float32,name:"x",place:Place(cpu),shape:[2]} : () -> T
    (%1) = "pd_op.argmax" (%0) {} : (T) -> tensor<-1x3xi64>
    (%2) = "pd_op.gather" (%kwarg_k, %1) {} : (T, tensor<-1x3xi64>) -> T
    () = "builtin.shadow_output" (%2) {output_name:"y"} : (T) ->
  })");
  const Program cut = Extract(NameTable(program), Names{"%1", "k"}, Names{"y"}).program;
  EXPECT_EQ(Outline(cut), "data=value_1 gather(arg,0) fetch=y:0(1)");
  EXPECT_THAT(Print(cut),
              HasSubstr(R"({dtype:int64,name:"value_1",place:Place(cpu),shape:[-1,3]})"));
  EXPECT_TRUE(cut.block()->kwarg("k"));
}

TEST(Extract, FollowsWritesInPlace) {
  const Program program = Read(R"({
    (%0) = "pd_op.feed" () {col:0,name:"x"} : () -> T
    (%1) = "pd_op.exp" (%0) {} : (T) -> T
    (%2) = "pd_op.sin" (%1) {} : (T) -> T
    (%3) = "pd_op.relu_" (%1) {} : (T) -> T
    (%4) = "pd_op.tan" (%0) {} : (T) -> T
    (%5) = "pd_op.if" (%0) {} -> T {
      (%6) = "pd_op.assign_out_" (%4, %3) {} : (T, T) -> T
      () = "cf.yield" (%6) {} : (T) ->
    } else {
      () = "cf.yield" (%0) {} : (T) ->
    }
    (%7) = "pd_op.cos" (%1) {} : (T) -> T
  })");
  EXPECT_EQ(Cut(program, {}, {"%2"}), "feed=x:0 exp(0) sin(1) fetch=value_2:0(2)");
  EXPECT_EQ(Cut(program, {}, {"%7"}),
            "feed=x:0 exp(0) relu_(1) tan(0) if(0) assign_out_(3,2) yield(5) yield(0) cos(1) "
            "fetch=value_7:0(8)");
  EXPECT_EQ(Cut(program, {}, {"%1", "%3"}),
            "feed=x:0 exp(0) assign(1) relu_(1) fetch=value_1:0(2) fetch=value_3:1(3)");
  EXPECT_THAT([&] { Cut(program, {}, {"%6"}); },
              ThrowsMessage<Error>(HasSubstr("inside a branch")));
}

TEST(Extract, FindsAVariableInTheVectorThatHoldsIt) {
  const Program program = Read(R"({
    (%0) = "pd_op.feed" () {col:0,name:"x"} : () -> T
    (%1) = "pd_op.unbind" (%0) {} : (T) -> vec[T,T,T]
    (%2) = "builtin.slice" (%1) {index:1} : (vec[T,T,T]) -> T
  })");
  NameTable names(program);
  const Value vector = names.Find("%1")[0].value;
  names.AddVariable("a", std::vector{vector});
  names.AddVariable("b", std::vector{vector, names.Find("%2")[0].value});
  EXPECT_THAT([&] { Extract(names, {}, Names{"a"}); },
              ThrowsMessage<Error>(HasSubstr("not a tensor")));
  names.AddVariable("c", std::vector{vector});
  for (const auto& [name, index] : {std::pair{"a", 0}, {"b", 1}, {"c", 2}}) {
    const Program cut = Extract(names, {}, Names{name}).program;
    EXPECT_EQ(cut.block()->last()->operand(0).defining_op()->attribute("index").as_int(), index);
  }
}

TEST(Extract, SaysWhatIsWrong) {
  const Program program = Read(kDetector);
  const std::tuple<Names, Names, std::string> cases[] = {
      {{"%6"}, {"boxes"}, "the cut is not closed: the outputs also need the input 'size'"},
      {{"%4"}, {"boxes"}, "also need the inputs 'size', 'image'"},
      {{}, {"box"}, "did you mean 'boxes'?"},
      {{}, {}, "at least one output"},
      {{}, {"boxes", "boxes"}, "the output 'boxes' is given twice"},
      {{"image", "%1"}, {"%3"}, "the input '%1' is given twice"},
  };
  for (const auto& test : cases) {
    EXPECT_THAT([&] { Cut(program, std::get<0>(test), std::get<1>(test)); },
                ThrowsMessage<Error>(HasSubstr(std::get<2>(test))));
  }
}

}  // namespace
}  // namespace pir
