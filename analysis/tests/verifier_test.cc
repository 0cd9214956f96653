// What the cases in golden/verify cannot show: that rules, checks and cases are in step, and that
// no program trips the verifier up.
#include <pirkit/analysis/verifier.h>

#include <cmath>
#include <filesystem>
#include <limits>
#include <random>
#include <set>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/ir/builder.h>
#include <pirkit/ir/text.h>

#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "ir/spec/op_spec.h"
#include "semantics/types/propagation.h"

namespace pir {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::IsEmpty;

const fs::path kRoot = PIRKIT_SOURCE_DIR;

std::vector<fs::path> FilesIn(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(kRoot / folder)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  return files;
}

// Each rule's number in `text` that stands between `before` and `after`.
std::vector<std::string> RulesIn(const std::string& text, const std::string& before, char after) {
  const std::string start = before + "V";
  std::vector<std::string> rules;
  for (size_t at = text.find(start); at != std::string::npos; at = text.find(start, at + 1)) {
    const std::string word = text.substr(at + before.size(), 5);
    if (word.size() == 5 && word[4] == after && ParseNumber<int>(word.substr(1, 3))) {
      rules.push_back(word.substr(0, 4));
    }
  }
  return rules;
}

std::vector<std::string> Broken(const Program& program) {
  std::vector<std::string> rules;
  for (const Diagnostic& diagnostic : Verify(program)) rules.push_back(diagnostic.rule);
  return rules;
}

std::vector<const OpSpec*> SpecsOf(Release release) {
  std::vector<const OpSpec*> specs;
  for (const std::string_view name : SpecTable::Builtin().Names()) {
    if (const OpSpec* spec = SpecTable::Builtin().Find(name, release)) specs.push_back(spec);
  }
  return specs;
}

TEST(Rules, EachHasAStatementACheckAndACaseWithThatFaultAlone) {
  std::set<std::string> checked;
  for (const char* folder :
       {"analysis/verify", "semantics/ops", "semantics/types", "semantics/kernels"}) {
    for (const fs::path& file : FilesIn(folder)) {
      for (const std::string& rule : RulesIn(ReadFile(file), "\"", '"')) checked.insert(rule);
    }
  }
  std::set<std::string> broken;
  for (const fs::path& file : FilesIn("golden/verify")) {
    const fs::path folder = file.parent_path().filename();
    if (folder == "valid" || folder == "signatures") continue;  // These hold no fault.
    const std::string rule = file.filename().string().substr(0, 4);
    EXPECT_THAT(RulesIn(ReadFile(file), "[", ']'), ElementsAre(rule)) << file;
    broken.insert(rule);
  }
  ASSERT_FALSE(checked.empty());
  EXPECT_EQ(broken, checked);
  EXPECT_THAT(RulesIn(ReadFile(kRoot / "docs/rules.md"), "\n| ", ' '),
              testing::ElementsAreArray(checked));
}

TEST(Verify, StrictMakesAWarningAnError) {
  const Program program = Parse(R"({
    (%0) = "pd_op.feed" () {col:0,name:"x"} : () -> tensor<2xf32>
    (%1) = "pd_op.relu" (%0) {} : (tensor<2xf32>) -> tensor<3xf32>
  })");
  EXPECT_THAT(Broken(program), ElementsAre("V303"));
  EXPECT_FALSE(HasErrors(Verify(program)));
  EXPECT_TRUE(HasErrors(Verify(program, {.strict = true})));
}

TEST(Verify, FollowsTheProgramsRelease) {
  Program program = Parse(R"({
    (%0) = "pd_op.feed" () {col:0,name:"x"} : () -> tensor<2xf32>
    (%1) = "pd_op.leaky_relu" (%0) {negative_slope:0.5} : (tensor<2xf32>) -> tensor<2xf32>
    (%2) = "pd_op.rint" (%1) {} : (tensor<2xf32>) -> tensor<2xf32>
  })");
  EXPECT_THAT(Broken(program), IsEmpty());
  program.set_release(Release::k3_0);
  EXPECT_THAT(Broken(program), ElementsAre("V209", "V202"));
}

TEST(Verify, ReportsAValueOfADetachedOp) {
  const Program program = Parse(R"({
    (%0) = "pd_op.feed" () {col:0,name:"x"} : () -> tensor<2xf32>
    (%1) = "pd_op.relu" (%0) {} : (tensor<2xf32>) -> tensor<2xf32>
  })");
  program.block()->first()->Detach();
  EXPECT_THAT(Broken(program), ElementsAre("V102"));
}

TEST(Verify, ReachesTheBottomOfAnyNest) {
  Program program;
  Builder builder(*program.block());
  Operation* inner = builder.Create("pd_op.relu", {nullptr}, {Type()});
  for (int depth = 0; depth < 100'000; ++depth) {
    Operation* outer = builder.Create("test.nest", {}, {}, {}, 1);
    inner->MoveTo(outer->region(0).block());
    inner = outer;
  }
  EXPECT_THAT(Broken(program), ElementsAre("V401", "V205"));
  EXPECT_THROW(semantics::Propagate(program, SpecTable::Builtin(), {}), Error);
}

// Makes ops that mostly have their spec's form, so that the type rules run, with absurd contents.
class RandomOps {
 public:
  RandomOps(Program& program, uint32_t seed)
      : context_(program.context()), builder_(*program.block()), random_(seed) {}

  void Add(const OpSpec& spec) {
    rank_ = Below(6);
    std::vector<Value> operands;
    for (const ValueSpec& operand : spec.operands) {
      if (Rarely()) continue;
      operands.push_back(Rarely() || (operand.optional && Below(2) == 0) ? Value()
                                                                         : Operand(operand.kind));
    }
    std::vector<Type> results;
    for (const ValueSpec& result : spec.results) {
      if (!Rarely()) results.push_back(result.kind == ValueKind::kList ? Vector() : Tensor());
    }
    Operation* op = builder_.Create(spec.name, operands, results, {}, spec.regions);
    for (const AttributeSpec& attribute : spec.attributes) {
      const bool usual = attribute.fallback && (attribute.type == AttrType::kStr || Below(3) > 0);
      op->set_attribute(
          attribute.name,
          usual ? ParseLiteral(context_, attribute.type, *attribute.fallback)
                : Setting(Rarely() ? static_cast<AttrType>(Below(18)) : attribute.type));
    }
  }

 private:
  size_t Below(size_t bound) { return random_() % bound; }
  bool Rarely() { return Below(40) == 0; }

  int64_t Integer() {
    using Limits = std::numeric_limits<int64_t>;
    constexpr int64_t kOdd[] = {0, -1, -2, 1LL << 31, 1LL << 62, Limits::max(), Limits::min()};
    return Below(4) == 0 ? kOdd[Below(std::size(kOdd))] : static_cast<int64_t>(Below(3)) + 1;
  }

  std::vector<int64_t> Integers(size_t count) {
    std::vector<int64_t> values(count);
    for (int64_t& value : values) value = Integer();
    return values;
  }

  Type Tensor() {
    return Type::Tensor(context_, Below(2) == 0 ? DataType::kFloat32 : DataType::kInt64,
                        Integers(Below(4) == 0 ? Below(6) : rank_));
  }

  Type Vector() {
    std::vector<Type> parts(Below(4));
    for (Type& part : parts) part = Rarely() ? Type() : Tensor();
    return Type::Vector(context_, parts);
  }

  Attribute Setting(AttrType type) {
    constexpr double kReals[] = {0, -1, 0.5, 2, 1e30, NAN, INFINITY};
    const double real = kReals[Below(std::size(kReals))];
    switch (type) {
      case AttrType::kBool: return Attribute::Bool(context_, Below(2) == 0);
      case AttrType::kI32: return Attribute::Int32(context_, static_cast<int32_t>(Integer()));
      case AttrType::kI64: return Attribute::Int64(context_, Integer());
      case AttrType::kF32: return Attribute::Float32(context_, static_cast<float>(real));
      case AttrType::kF64:
      case AttrType::kScalar: return Attribute::Float64(context_, real);
      case AttrType::kIntArray: return Attribute::IntArray(context_, Integers(Below(4)));
      case AttrType::kDataType: return Attribute::Of(context_, DataType::kInt64);
      case AttrType::kPlace: return Attribute::Of(context_, Place{});
      default: break;
    }
    if (!IsArray(type)) return Attribute::String(context_, "NCHW");
    std::vector<Attribute> elements(Below(4));
    for (Attribute& element : elements) element = Setting(ElementOf(type));
    return Attribute::Array(context_, elements);
  }

  Value Operand(ValueKind kind) {
    if (kind == ValueKind::kList) return builder_.block().AddArg(Vector());
    if (kind == ValueKind::kTensor && Below(4) > 0) return builder_.block().AddArg(Tensor());
    std::vector<Attribute> values(kind == ValueKind::kScalar ? 1 : Below(4));
    for (Attribute& value : values) value = Setting(AttrType::kI64);
    const int64_t dims[] = {std::ssize(values)};
    const AttributeSet attributes =
        AttributeSet::Get(context_, {{"value", Attribute::Array(context_, values)},
                                     {"dtype", Setting(AttrType::kDataType)},
                                     {"place", Setting(AttrType::kPlace)}});
    return builder_
        .Create("pd_op.full_int_array", {}, {Type::Tensor(context_, DataType::kInt64, dims)},
                attributes)
        ->result(0);
  }

  Context& context_;
  Builder builder_;
  std::mt19937 random_;
  size_t rank_ = 0;
};

TEST(Verify, SurvivesAbsurdOps) {
  std::set<std::string> seen;
  uint32_t seed = 0;
  for (const Release release : {Release::k2_6, kDefaultRelease}) {
    std::set<std::string_view> rules;
    for (const OpSpec* spec : SpecsOf(release)) {
      const bool is_new = rules.insert(spec->type_rule.name).second ||
                          !spec->type_rule.steps.empty() || spec->family == "builtin";
      Program program(release);
      RandomOps ops(program, ++seed);
      for (int i = 0; i < (is_new ? 100 : 1); ++i) ops.Add(*spec);
      for (const std::string& rule : Broken(program)) seen.insert(rule);
      semantics::Propagate(program, SpecTable::Builtin(), {});
    }
  }
  // The ops reach the depths of the rules.
  EXPECT_THAT(seen,
              testing::IsSupersetOf({"V303", "V313", "V319", "V320", "V322", "V324", "V325"}));
}

}  // namespace
}  // namespace pir
