#include "translate/repair/repair.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "translate/legacy/text.h"
#include "translate/legacy/wire.h"

namespace pir::repair {
namespace {

using ::testing::HasSubstr;

std::string Contents(const std::filesystem::path& relative) {
  std::ostringstream text;
  text << std::ifstream(PIRKIT_SOURCE_DIR / relative).rdbuf();
  return text.str();
}

// The input of the golden case that is named after a repair.
std::string GoldenInput(const Info& info) {
  const std::filesystem::path folder = info.level == Level::kUpgrade ? "upgrade" : "correction";
  const std::string text = Contents("golden" / folder / (std::string(info.name) + ".case"));
  constexpr std::string_view kHeading = "--- input model legacy\n";
  const size_t heading = text.find(kHeading);
  if (heading == std::string::npos) return {};
  const size_t start = heading + kHeading.size();
  return text.substr(start, text.find("\n--- ", start) - start);
}

Translation TranslateText(const std::string& text, const TranslateOptions& options = {}) {
  return Translate(legacy::Write(legacy::ParseText(text)), options);
}

bool Applied(const Translation& translation, const Info& info) {
  return std::ranges::count(translation.notes, info.name, &Diagnostic::rule) == 1;
}

TEST(Repair, EachHasAGoldenCaseAndIsDocumented) {
  const std::string page = Contents("docs/differences.md");
  for (const Info& info : All()) {
    SCOPED_TRACE(info.name);
    EXPECT_NE(page.find("| `" + std::string(info.name) + "` |"), std::string::npos);
    const std::string input = GoldenInput(info);
    ASSERT_FALSE(input.empty());
    EXPECT_TRUE(Applied(TranslateText(input), info));
    EXPECT_EQ(Applied(TranslateText(input, {.like_paddle = true}), info),
              info.level == Level::kUpgrade);
  }
}

TEST(Repair, KeepsLocationsAndHidesItsVariables) {
  const Translation translation = TranslateText(R"(
    var x: f32[2,3,4,5]
    var y, z: f32[6,20]
    flatten(X=x) -> (Out=y) {axis=2}
    flatten(X=y) -> (Out=z) {axis=1})");
  std::vector<std::string_view> names;
  for (const ParamMap::Entry& entry : translation.param_map.entries()) names.push_back(entry.name);
  EXPECT_THAT(names, ::testing::ElementsAre("x", "y", "z"));
  EXPECT_EQ(translation.program.block()->last()->location(), Location::Legacy(0, 1));
  ASSERT_EQ(translation.notes.size(), 1);
  EXPECT_THAT(translation.notes[0].message, HasSubstr("upgraded 2 ops"));
}

TEST(Repair, NamesTheMalformedOp) {
  try {
    TranslateText(
        "var x, y: f32[1,1,2,2]\nrelu(X=x) -> (Out=y)\npad2d(X=x) -> (Out=y) {paddings=[1]}");
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.diagnostics()[0].location, Location::Legacy(0, 1));
    EXPECT_THAT(error.what(), HasSubstr("'pad2d': the attribute 'paddings' must have four items"));
  }
}

TEST(Repair, LeavesProposalsThatWouldDifferUnknown) {
  std::string input = GoldenInput(*FindUpgrade("generate_proposals"));
  input.replace(input.find("min_size=0.0"), 12, "min_size=4.0");
  EXPECT_THAT([&] { TranslateText(input); },
              ::testing::ThrowsMessage<Error>(HasSubstr("'generate_proposals': 1 op")));
}

TEST(Repair, RefusesSizesAndAxesBeyondAnyTensor) {
  std::string zeros = "0";
  for (int i = 0; i < 100; ++i) zeros += ",0";
  const std::pair<std::string, std::string> programs[] = {
      {"strided_slice(Input=x) -> (Out=y) {decrease_axis=[" + zeros + "]}", "is too long"},
      {"fill() -> (Out=y) {shape=[" + zeros + "]}", "limit of 64 dimensions"},
      {"gaussian_random_batch_size_like(Input=x) -> (Out=y) {shape=[1], "
       "input_dim_idx=i64(9223372036854775807)}",
       "has no axis"}};
  for (const auto& entry : programs) {
    EXPECT_THAT([&] { TranslateText("var x, y: f32[2]\n" + entry.first); },
                ::testing::ThrowsMessage<Error>(HasSubstr(entry.second)));
  }
}

TEST(Repair, GivesAGradientTheOutputOfItsOwnForwardOp) {
  const Translation translation = TranslateText(R"(
    var x, x@GRAD, a, b, b@GRAD: f32[2]
    elu(X=x) -> (Out=a) {alpha=1.0}
    elu(X=x) -> (Out=b) {alpha=2.0}
    elu_grad(X=x, Out@GRAD=b@GRAD) -> (X@GRAD=x@GRAD) {alpha=2.0})");
  EXPECT_EQ(translation.program.block()->last()->operand(1), translation.param_map.Find("b")[0]);
}

TEST(Repair, GradientsWithoutAForwardOpShareOneNewInput) {
  const Translation translation = TranslateText(R"(
    var shape: f32[0,2,3]
    var g: f32[6]
    var a, b, c: f32[2,3]
    reshape2_grad(XShape=shape, Out@GRAD=g) -> (X@GRAD=a)
    reshape2_grad(XShape=shape, Out@GRAD=g) -> (X@GRAD=b)
    reshape2_grad(XShape=shape, Out@GRAD=g) -> (X@GRAD=c))");
  const ParamMap& map = translation.param_map;
  ASSERT_EQ(map.Find("shape").size(), 1);
  const Value input = map.Find("shape")[0];
  EXPECT_THAT(input.type().dims(), ::testing::ElementsAre(2, 3));
  EXPECT_EQ(input.defining_op()->next(), map.Find("a")[0].defining_op());
  EXPECT_EQ(input.defining_op()->location(), Location::Legacy(0, 2));
  EXPECT_EQ(translation.program.block()->OpsNamed("shape").size(), 1);
  for (const char* const name : {"a", "b", "c"})
    EXPECT_EQ(map.Find(name)[0].defining_op()->operand(0), input);
}

TEST(Repair, MakesDenseAllThatOneOpMakesOfSeveralSparseGradients) {
  legacy::Program program = legacy::ParseText(R"(
    var a, b, c, d, e, other: selected_rows f32[4,2]
    lookup_table_v2_grad() -> (W@GRAD=a)
    lookup_table_v2_grad() -> (W@GRAD=b)
    check_finite_and_unscale(X=[a,b]) -> (Out=[c,d])
    merge_selected_rows(X=d) -> (Out=e))");
  std::vector<Diagnostic> notes;
  Before(program, {}, notes);
  for (const legacy::Var& var : program.blocks[0].vars())
    EXPECT_EQ(var.kind == legacy::VarKind::kTensor, var.name.str() != "other") << var.name.str();
  EXPECT_EQ(program.blocks[0].ops.back().type, "assign");
}

TEST(Repair, ACorrectedDtypePassesAssignButNotAssignValue) {
  legacy::Program program = legacy::ParseText(R"(
    var x, index, copy, constant: f32[1]
    arg_max(X=x) -> (Out=index) {axis=0, dtype=3}
    assign(X=index) -> (Out=copy)
    assign_value(X=index) -> (Out=constant) {shape=[1]})");
  std::vector<Diagnostic> notes;
  Before(program, {}, notes);
  EXPECT_EQ(program.FindVar(0, program.FindName("copy"))->dtype, DataType::kInt64);
  EXPECT_EQ(program.FindVar(0, program.FindName("constant"))->dtype, DataType::kFloat32);
}

TEST(Translate, GivesAStackOnlyToTheLastBranchOfAScope) {
  const Translation translation = TranslateText(R"(
    var x, v, g: f32[2]
    var c: b[1]
    var s: step_scopes
    relu(X=x) -> (Out=v)
    conditional_block(Cond=c) -> (Scope=s) {sub_block=block(1)}
    conditional_block(Cond=c) -> (Scope=s) {sub_block=block(2)}
    conditional_block_grad(Cond=c, Scope=s) {sub_block=block(3)}
    block 1 parent 0
    block 2 parent 0
    relu(X=x) -> (Out=v)
    block 3 parent 0 forward 2
    relu(X=v) -> (Out=g))");
  std::vector<Location> pushes;
  translation.program.block()->Walk([&](const Operation& op) {
    if (op.name() == "cf.tuple_push") pushes.push_back(op.parent()->parent_op()->location());
  });
  EXPECT_THAT(pushes, ::testing::ElementsAre(Location::Legacy(0, 2)));
}

// Each kind of damage, at each place in turn, gives a program or an `Error`.
TEST(Repair, SurvivesDamagedPrograms) {
  using Damage = std::function<bool(legacy::Program&, size_t)>;
  const auto nth_slot = [](legacy::Program& program, size_t n) {
    for (legacy::Op& op : program.blocks[0].ops) {
      for (auto* const slots : {&op.inputs, &op.outputs}) {
        if (n < slots->size()) return (*slots)[n].args.clear(), true;
        n -= slots->size();
      }
    }
    return false;
  };
  const auto nth_attribute = [](const legacy::AttrValue& value) -> Damage {
    return [value](legacy::Program& program, size_t n) {
      for (legacy::Op& op : program.blocks[0].ops) {
        if (n < op.attrs.size()) return program.SetAttr(op, op.attrs[n].name, value), true;
        n -= op.attrs.size();
      }
      return false;
    };
  };
  const auto nth_rank = [](legacy::Program& program, size_t n) {
    if (n >= program.blocks[0].vars().size()) return false;
    program.FindVar(0, program.blocks[0].vars()[n].name)->dims.clear();
    return true;
  };
  const Damage damages[] = {nth_slot, nth_rank, nth_attribute(legacy::AttrValue::Long(INT64_MIN)),
                            nth_attribute(legacy::AttrValue::Int(99))};
  int refused = 0;
  for (const Info& info : All()) {
    const std::string bytes = legacy::Write(legacy::ParseText(GoldenInput(info)));
    for (const Damage& damage : damages) {
      for (size_t place = 0;; ++place) {
        legacy::Program program = legacy::Read(bytes);
        if (!damage(program, place)) break;
        std::vector<Diagnostic> notes;
        try {
          Before(program, {}, notes);
        } catch (const Error& error) {
          EXPECT_EQ(error.diagnostics()[0].location.kind(), Location::Kind::kLegacy) << info.name;
          ++refused;
        }
      }
    }
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace pir::repair
