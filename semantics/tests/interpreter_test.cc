#include "semantics/run/interpreter.h"

#include <map>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/ir/text.h>

#include "ir/tests/error_of.h"

namespace pir::semantics {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using Names = std::vector<std::string>;

// The interpreter does not read declared types, so every value here has the same one.
constexpr std::string_view kType = "tensor<1xf32>";

std::string Op(const Names& results, const std::string& name, const Names& operands,
               const std::string& attributes = "", const Names& regions = {}) {
  const auto types = [](const Names& values) { return std::vector(values.size(), kType); };
  std::string text =
      fmt::format("({}) = \"{}{}\" ({}) {{{}}} : ({}) -> {}", fmt::join(results, ", "),
                  name.find('.') == name.npos ? "pd_op." : "", name, fmt::join(operands, ", "),
                  attributes, fmt::join(types(operands), ", "), fmt::join(types(results), ", "));
  for (const std::string& region : regions) text += " {\n" + region + "}";
  return text + "\n";
}

std::string Full(const std::string& result, double value, int64_t size = 1) {
  return Op({result}, "full", {},
            fmt::format("shape:(pd_op.IntArray)[{}],value:(Double){}", size, value));
}
std::string Yield(const Names& values) { return Op({}, "cf.yield", values); }
std::string Argument(const std::string& name) {
  return fmt::format("^{} {{}} : {}\n", name, kType);
}
std::string Flip(const std::string& result, const std::string& x) {
  return Op({result}, "flip", {x}, "axis:[(Int32)0]");
}

// A loop that carries `%arg_1`, and goes on while the array `%10` is shorter than `turns`.
std::string Loop(int turns, const std::string& first, const std::string& body,
                 const std::string& next) {
  const std::string count = Op({"%20"}, "array_length", {"%10"}) +
                            Op({"%21"}, "array_write_", {"%10", "%11", "%20"}) +
                            Op({"%22"}, "gather", {"%15", "%20", "%13"});
  return Op({"%10"}, "create_array", {}) + Full("%11", 1) + Full("%12", 1, turns - 1) +
         Full("%13", 0) + Op({"%14"}, "builtin.combine", {"%12", "%13"}) +
         Op({"%15"}, "concat", {"%14", "%13"}) +
         Op({"%16"}, "while", {"%11", first}, "",
            {Argument("%arg_1") + count + body + Yield({"%22", next})});
}

Program Parsed(const std::string& ops) {
  return Parse("pir exact 1 release 3.3\n{\n" + ops + "}\n");
}

// The first result of the last op.
Datum RunToEnd(const std::string& ops, const InterpreterOptions& options = {},
               const Interpreter::Observer& observer = {}) {
  const Program program = Parsed(ops);
  const Value wanted = program.block()->last()->result(0);
  return Interpreter(program, SpecTable::Builtin(), options)
      .Run([](Value) { return Tensor(); }, {&wanted, 1}, observer)[0];
}

std::string FaultOf(const std::string& ops, const InterpreterOptions& options = {}) {
  return ErrorOf([&] { RunToEnd(ops, options); });
}

constexpr int64_t kFloatsInMib = 1 << 18;
constexpr uint64_t kMib = 1 << 20;

TEST(Interpreter, ListsEveryOpWithoutAKernelBeforeItRuns) {
  const std::string branch = Op({"%3"}, "my.second", {"%0"}) + Yield({"%3"});
  const std::string ops =
      Full("%0", 0) + Op({"%1"}, "my.first", {"%0"}) + Op({"%2"}, "my.first", {"%1"}) +
      Op({"%4"}, "if", {"%0"}, "", {branch, Yield({"%0"})}) + Op({"%5"}, "relu_grad", {"%0", "%0"});
  const Program program = Parsed(ops);
  EXPECT_THAT(
      ErrorOf([&] { const Interpreter interpreter(program, SpecTable::Builtin(), {}); }),
      AllOf(HasSubstr("my.first (2 ops)"), HasSubstr("my.second:"), HasSubstr("pd_op.relu_grad:")));
}

TEST(Interpreter, NeedsNoKernelForAnOpThatIsLeftOut) {
  const InterpreterOptions options{
      .is_needed = [](const Operation& op) { return op.name() != "my.op"; }};
  EXPECT_THAT(RunToEnd(Op({"%0"}, "my.op", {}) + Full("%1", 3), options).tensor.ToDoubles(),
              ElementsAre(3));
}

TEST(Interpreter, NamesTheInnermostOpThatFails) {
  const std::string branch = Op({"%2"}, "gather", {"%0", "%1", "%4"}) + Yield({"%2"});
  const std::string fault =
      FaultOf(Full("%0", 1) + Full("%4", 0) +
              Op({"%1"}, "full_int_array", {}, "value:[(Int64)7],dtype:(pd_op.DataType)int64") +
              Op({"%3"}, "if", {"%0"}, "", {branch, Yield({"%0"})}));
  EXPECT_THAT(fault, HasSubstr("pd_op.gather: the index 7 is out of range for a size of 1"));
  EXPECT_THAT(fault, testing::Not(HasSubstr("pd_op.if")));
}

TEST(Interpreter, RefusesWhatATypeRuleRejects) {
  EXPECT_THAT(FaultOf(Full("%0", 1, 4) + Op({"%1"}, "transpose", {"%0"}, "perm:[(Int32)1]")),
              HasSubstr("pd_op.transpose: axis 1 is outside a shape of rank 1"));
}

TEST(Interpreter, StopsAtTheLimitOnMemory) {
  const std::string ops = Full("%0", 1, 3 * kFloatsInMib);
  EXPECT_THAT(FaultOf(ops, {.max_memory = 2 * kMib}),
              AllOf(HasSubstr("pd_op.full: "), HasSubstr("--max-memory")));
  EXPECT_EQ(FaultOf(ops, {.max_memory = 4 * kMib}), "no error");
}

TEST(Interpreter, CountsTheGapsOfAnArrayAsMemory) {
  const std::string ops =
      Op({"%0"}, "create_array", {}) +
      Op({"%1"}, "full_int_array", {}, "value:[(Int64)1000000000000],dtype:(pd_op.DataType)int64") +
      Op({"%2"}, "array_write_", {"%0", "%1", "%1"});
  EXPECT_THAT(FaultOf(ops), HasSubstr("--max-memory"));
}

TEST(Interpreter, StopsAtTheLimitOnSteps) {
  const std::string ops = Full("%0", 1) + Loop(5, "%0", "", "%arg_1");
  EXPECT_THAT(FaultOf(ops, {.max_steps = 4}),
              AllOf(HasSubstr("pd_op.while: "), HasSubstr("--max-steps")));
  EXPECT_EQ(FaultOf(ops, {.max_steps = 5}), "no error");
}

TEST(Interpreter, FreesAValueAfterItsLastUse) {
  const std::string chain =
      Full("%0", 1, kFloatsInMib) + Flip("%1", "%0") + Flip("%2", "%1") + Flip("%3", "%2");
  EXPECT_EQ(FaultOf(chain, {.max_memory = 5 * kMib / 2}), "no error");
  EXPECT_THAT(FaultOf(chain + Flip("%4", "%0"), {.max_memory = 5 * kMib / 2}),
              HasSubstr("--max-memory"));
}

TEST(Interpreter, FreesWhatALoopCarriesWithinEachTurn) {
  const std::string ops =
      Full("%0", 1, kFloatsInMib) + Loop(3, "%0", Flip("%1", "%arg_1") + Flip("%2", "%1"), "%2");
  EXPECT_EQ(FaultOf(ops, {.max_memory = 5 * kMib / 2}), "no error");
}

TEST(Interpreter, KeepsWhatALoopReadsFromOutside) {
  const std::string ops = Full("%0", 7) + Loop(3, "%0", Flip("%1", "%0"), "%1");
  EXPECT_THAT(RunToEnd(ops).tensor.ToDoubles(), ElementsAre(7));
}

// With a copy of the array in each turn, this would take a quarter of an hour.
TEST(Interpreter, CarriesAGrowingArrayThroughBranches) {
  constexpr int kTurns = 3000;
  const std::string append = Op({"%1"}, "array_write_", {"%arg_1", "%11", "%20"}) + Yield({"%1"});
  const std::string body = Op({"%2"}, "if", {"%11"}, "", {append, Yield({"%arg_1"})});
  const std::string ops = Op({"%0"}, "create_array", {}) + Loop(kTurns, "%0", body, "%2") +
                          Op({"%3"}, "array_length", {"%16"});
  EXPECT_THAT(RunToEnd(ops).tensor.ToDoubles(), ElementsAre(kTurns));
}

TEST(Interpreter, LeavesTheArrayThatALoopStartsFromUnchanged) {
  const std::string ops = Op({"%0"}, "create_array", {}) +
                          Loop(3, "%0", Op({"%1"}, "array_write_", {"%arg_1", "%11", "%20"}), "%1");
  EXPECT_THAT(RunToEnd(ops + Op({"%2"}, "array_length", {"%0"})).tensor.ToDoubles(),
              ElementsAre(0));
}

TEST(Interpreter, RunsOnlyTheForwardRegionOfAPylayer) {
  const std::string ops =
      Full("%0", 2) + Op({"%2"}, "pylayer", {"%0"}, "",
                         {Flip("%1", "%0") + Yield({"%1"}), Op({"%3"}, "my.gradient", {})});
  EXPECT_THAT(RunToEnd(ops).tensor.ToDoubles(), ElementsAre(2));
}

TEST(Interpreter, PopsWhatWasPushedLast) {
  const std::string stack = Op({"%0", "%1", "%2"}, "cf.stack_create", {}) + Full("%3", 3) +
                            Full("%4", 4) + Op({}, "cf.tuple_push", {"%1", "%3"}) +
                            Op({}, "cf.tuple_push", {"%1", "%4"}) +
                            Op({"%5"}, "cf.tuple_pop", {"%2"});
  const std::string emptied = stack + Op({"%6"}, "cf.tuple_pop", {"%2"});
  EXPECT_THAT(RunToEnd(stack).tensor.ToDoubles(), ElementsAre(4));
  EXPECT_THAT(RunToEnd(stack + Op({"%6"}, "cf.has_elements", {"%0"})).tensor.ToDoubles(),
              ElementsAre(1));
  EXPECT_THAT(RunToEnd(emptied + Op({"%7"}, "cf.has_elements", {"%0"})).tensor.ToDoubles(),
              ElementsAre(0));
  EXPECT_THAT(FaultOf(emptied + Op({"%7"}, "cf.tuple_pop", {"%2"})),
              HasSubstr("its stack is empty"));
}

TEST(Interpreter, RefusesAWriteThatAViewInUseWouldSee) {
  const std::string ops = Full("%0", 1, 4) +
                          Op({"%1"}, "view_slice", {"%0"}, "begin_idx:(Int64)1,end_idx:(Int64)3") +
                          Full("%2", 5) + Op({"%3"}, "fill_", {"%1", "%2"});
  EXPECT_THAT(RunToEnd(ops).tensor.ToDoubles(), ElementsAre(5, 5));
  EXPECT_THAT(FaultOf(ops + Flip("%4", "%0")),
              HasSubstr("pd_op.fill_: it writes to memory that a view shares"));
}

TEST(Interpreter, ShowsEachOpToTheObserverAfterThoseInItsRegions) {
  Names seen;
  RunToEnd(Full("%0", 2) +
               Op({"%2"}, "if", {"%0"}, "", {Flip("%1", "%0") + Yield({"%1"}), Yield({"%0"})}),
           {}, [&](const Operation& op, std::span<const Datum> results) {
             seen.push_back(fmt::format("{} {}", op.name(), results[0].tensor.ToDoubles()));
           });
  EXPECT_THAT(seen, ElementsAre("pd_op.full [2]", "pd_op.flip [2]", "pd_op.if [2]"));
}

TEST(Interpreter, StartsEachRunFromTheSameInputs) {
  const Program program = Parsed(Op({"%0"}, "data", {}, "name:\"x\"") + Flip("%1", "%0") +
                                 Full("%2", 9) + Op({"%3"}, "fill_", {"%0", "%2"}));
  const Tensor x = Tensor::Of(DataType::kFloat32, {2}, std::vector<double>{1, 2});
  const std::vector<Value> wanted = {program.block()->first()->next()->result(0),
                                     program.block()->last()->result(0)};
  Interpreter interpreter(program, SpecTable::Builtin(), {});
  for (int run = 0; run < 2; ++run) {
    const std::vector<Datum> data = interpreter.Run([&](Value) { return Tensor(x); }, wanted);
    EXPECT_THAT(data[0].tensor.ToDoubles(), ElementsAre(2, 1));
    EXPECT_THAT(data[1].tensor.ToDoubles(), ElementsAre(9, 9));
  }
}

TEST(Interpreter, RefusesMalformedPrograms) {
  const std::string one = Full("%0", 1);
  const std::map<std::string, std::string> faults = {
      {Flip("%1", "%0") + one, "its operand 'x' is not given"},
      {one + Op({"%2"}, "if", {"%0"}, "", {Flip("%1", "%0"), ""}) + Flip("%3", "%1"),
       "its operand 'x' is not given"},
      {one + Op({"%1"}, "if", {"%0"}, "", {"", ""}) + Flip("%2", "%1"),
       "its operand 'x' is not given"},
      {one + Op({"%1"}, "if", {"%0"}, "", {Yield({"%0", "%0"}), ""}),
       "it gives 2 values for 1 results"},
      {one + Op({"%1"}, "if", {"%0"}, "", {Yield({"%0"})}), "cannot run pd_op.if"},
      {Full("%0", 1, 2) + Op({"%1"}, "if", {"%0"}, "", {"", ""}),
       "its condition must have one element"},
      {one + Op({"%1"}, "while", {"%0", "%0"}, "", {Argument("%arg_0") + Yield({"%0"})}),
       "does not take and yield what it carries"},
      {one + Op({"%1"}, "while", {"%0", "%0"}, "", {Yield({"%0", "%0"})}),
       "does not take and yield what it carries"},
      {one + Op({"%1"}, "array_length", {"%0"}), "its operand 'x' is not a list of tensors"},
      {Op({"%0"}, "create_array", {}) + Flip("%1", "%0"), "its operand 'x' is not a tensor"},
      {one + Op({"%1"}, "builtin.combine", {"%0"}) +
           Op({"%2"}, "builtin.slice", {"%1"}, "index:(Int32)1"),
       "the index 1 is out of range"},
      {one + Op({"%1"}, "flip", {"%0"}), "it lacks axis"},
      {one + Op({"%1"}, "select_input", {"%0", "%0"}), "the index 1 is out of range"},
  };
  for (const auto& [ops, fault] : faults) EXPECT_THAT(FaultOf(ops), HasSubstr(fault)) << ops;
}

}  // namespace
}  // namespace pir::semantics
