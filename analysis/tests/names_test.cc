// golden/names pins the 13 functions against Paddle. Here is what a case cannot show.
#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/analysis/name_analysis.h>
#include <pirkit/analysis/rename.h>
#include <pirkit/ir/builder.h>
#include <pirkit/ir/text.h>

namespace pir {
namespace {

namespace na = utils::name_analysis;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

// The look-up as Paddle does it. Gives nothing where that throws.
std::optional<Value> ScanForOutput(const Program& program, const std::string& name) {
  Value found;
  for (const Operation& op : *program.block()) {
    if (op.name() == "builtin.parameter" || op.given_name() != name) continue;
    if (found) return std::nullopt;
    found = op.name() == "builtin.shadow_output" ? op.operand(0) : op.result(0);
  }
  return found;
}

TEST(NameAnalysis, LookUpsAgreeWithAScanAfterRandomEdits) {
  const char* const kinds[] = {"builtin.shadow_output", "builtin.shadow_output", "pd_op.data",
                               "pd_op.fetch", "builtin.parameter"};
  int outcomes[3] = {};
  for (unsigned seed = 0; seed < 50; ++seed) {
    std::mt19937 random(seed);
    const auto name = [&] { return std::to_string(random() % 8); };
    Program program;
    std::vector<Operation*> ops;
    for (int step = 0; step < 40; ++step) {
      Operation* const op = ops.empty() ? nullptr : ops[random() % ops.size()];
      const Value value = op != nullptr && random() % 2 == 0 ? op->result(0) : Value();
      const unsigned edit = op == nullptr ? 0 : random() % 5;
      if (edit < 2) {
        ops.push_back(Builder(*program.block(), op).Create(kinds[random() % 5], {value}, {Type()}));
        ops.back()->set_given_name(name());
      } else if (edit == 2) {
        na::RenameValue(value, name(), program.block());
      } else if (edit == 3) {
        op->MoveTo(*program.block());
      } else if (op->use_empty()) {
        op->Erase();
        std::erase(ops, op);
      }
      const std::string wanted = name();
      const std::optional<Value> expected = ScanForOutput(program, wanted);
      ++outcomes[expected ? 1 + static_cast<int>(static_cast<bool>(*expected)) : 0];
      if (expected) {
        ASSERT_EQ(na::GetOutputValueByName(program, wanted), *expected) << seed;
      } else {
        ASSERT_THROW(na::GetOutputValueByName(program, wanted), Error) << seed;
      }
    }
  }
  EXPECT_THAT(outcomes, testing::Each(testing::Gt(100)));
}

TEST(NameAnalysis, AnOpWithoutItsValueOrItsNameNamesNothing) {
  Program program;
  Builder builder(*program.block());
  for (const char* kind : {"builtin.parameter", "builtin.shadow_output", "pd_op.data"}) {
    builder.Create(kind, {}, {})->set_given_name("a");
  }
  const Value nameless = builder.Create("builtin.parameter", {}, {Type()})->result(0);
  EXPECT_FALSE(na::GetParameterValueByName(program, "a"));
  EXPECT_FALSE(na::GetOutputValueByName(program, "a"));
  EXPECT_FALSE(na::TryGetValueFirstName(nameless));
  EXPECT_TRUE(na::GetAllNamedValues(program).empty());
}

constexpr std::string_view kModel = R"({
  ^kw:%kwarg_k
  (%0) = "builtin.parameter" () {parameter_name:"w"} : () -> tensor<2xf32>
  (%1) = "pd_op.feed" () {col:1,name:"y"} : () -> tensor<2xf32>
  (%2) = "pd_op.feed" () {col:0,name:"x"} : () -> tensor<2xf32>
  (%3) = "pd_op.add" (%2, %kwarg_k) {} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  (%4) = "pd_op.add" (%3, %0) {} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  () = "builtin.set_parameter" (%4) {parameter_name:"w"} : (tensor<2xf32>) ->
  (%5) = "pd_op.fetch" (%4) {col:1,name:"out"} : (tensor<2xf32>) -> tensor<2xf32>
  (%6) = "pd_op.fetch" (%3) {col:0,name:"x"} : (tensor<2xf32>) -> tensor<2xf32>
})";

std::string Summary(const NameTable& table, const std::vector<NamedValue>& entries) {
  std::string text;
  for (const NamedValue& entry : entries) {
    const std::optional<size_t> number = table.NumberOf(entry.value);
    text += std::string(text.empty() ? "" : " ") + Name(entry.role)[0] + ":" + entry.name +
            (number ? "%" + std::to_string(*number) : "");
  }
  return text;
}

std::string Summary(const Program& program) {
  const NameTable table(program);
  return Summary(table, table.entries());
}

TEST(NameTable, ListsByRoleAndColumnAndResolvesReferences) {
  const Program program = Parse(kModel);
  EXPECT_EQ(Summary(program), "i:x%2 i:y%1 i:k p:w%0 p:w%4 o:x%3 o:out%4");
  NameTable table(program);
  const auto value = [&](const char* reference) { return table.Find(reference)[0].value; };
  table.AddVariable("x", std::vector{value("%2"), value("%3")});
  table.AddVariable("input:y", std::vector{value("%3"), value("%4")});

  EXPECT_EQ(Summary(table, table.Find("x")), "i:x%2 o:x%3");
  EXPECT_EQ(Summary(table, table.Find("output:x")), "o:x%3");
  EXPECT_EQ(Summary(table, table.Find("input:y")), "v:input:y%3 v:input:y%4");
  EXPECT_THAT([&] { table.Find("outt"); },
              ThrowsMessage<Error>(HasSubstr("no value is named 'outt'; did you mean 'out'?")));
  EXPECT_THAT([&] { table.Find("parameter:out"); },
              ThrowsMessage<Error>(HasSubstr("no parameter is named 'out'")));
  EXPECT_THAT([&] { table.Find("%7"); }, ThrowsMessage<Error>(HasSubstr("has 7 results")));
}

TEST(Rename, SwapsAndSeparates) {
  const std::pair<std::vector<Renaming>, std::string> cases[] = {
      {{{"y", "out"}, {"out", "y"}}, "i:x%2 i:out%1 i:k p:w%0 p:w%4 o:x%3 o:y%4"},
      {{{"k", "w"}, {"w", "k"}}, "i:x%2 i:y%1 i:w p:k%0 p:k%4 o:x%3 o:out%4"},
      {{{"x", "a"}}, "i:a%2 i:y%1 i:k p:w%0 p:w%4 o:x%3 o:out%4"},
      {{{"output:x", "a"}}, "i:x%2 i:y%1 i:k p:w%0 p:w%4 o:a%3 o:out%4"},
      {{{"x", "b"}, {"input:x", "a"}}, "i:a%2 i:y%1 i:k p:w%0 p:w%4 o:b%3 o:out%4"},
      {{{"x", "a"}, {"x", "a"}}, "i:a%2 i:y%1 i:k p:w%0 p:w%4 o:a%3 o:out%4"},
      {{{"y", "y"}}, "i:x%2 i:y%1 i:k p:w%0 p:w%4 o:x%3 o:out%4"},
  };
  for (const auto& [renamings, expected] : cases) {
    Program program = Parse(kModel);
    Rename(program, NameTable(program), renamings);
    EXPECT_EQ(Summary(program), expected);
    EXPECT_TRUE(program.block()->args().empty());
    EXPECT_FALSE(program.block()->kwargs()[0].use_empty());
  }
}

TEST(Rename, ReportsParametersAndWhatKeptAnOldName) {
  Program program = Parse(kModel);
  const RenameResult result =
      Rename(program, NameTable(program), std::vector<Renaming>{{"parameter:w", "v"}, {"x", "a"}});
  EXPECT_THAT(result.parameters, ElementsAre(testing::FieldsAre("w", "v")));
  ASSERT_EQ(result.notes.size(), 1);
  EXPECT_THAT(result.notes[0].message, HasSubstr("'output:x'"));
}

TEST(Rename, RefusesWithoutChangingAnything) {
  const std::pair<std::vector<Renaming>, std::string> cases[] = {
      {{{"out", "z"}, {"y", "w"}}, "the input 'y' and the parameter 'w' would both be named 'w'"},
      {{{"y", "z"}, {"out", "z"}}, "would both be named 'z'"},
      {{{"x", "a"}, {"y", "x"}}, "the input 'y' and the output 'x'"},
      {{{"y", "a"}, {"y", "b"}}, "'y' is renamed twice"},
      {{{"y", ""}}, "is empty"},
      {{{"%3", "a"}}, "not an input, an output or a parameter"},
      {{{"y", "a"}, {"ouut", "b"}}, "did you mean 'out'"},
  };
  for (const auto& test : cases) {
    Program program = Parse(kModel);
    EXPECT_THAT([&] { Rename(program, NameTable(program), test.first); },
                ThrowsMessage<Error>(HasSubstr(test.second)));
    EXPECT_EQ(Print(program), Print(Parse(kModel)));
  }
}

}  // namespace
}  // namespace pir
