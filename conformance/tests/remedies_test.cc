// What holds for the cases in the folders `remedies`, beyond their expectations.
#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/analysis/verifier.h>
#include <pirkit/ir/text.h>
#include <pirkit/model/model.h>

#include "conformance/cases/suite.h"
#include "ir/base/file.h"
#include "model/encode.h"
#include "transform/releases/patterns.h"

namespace pir::conformance {
namespace {

transform::Patterns AllRemedies() {
  using namespace transform;  // NOLINT(google-build-using-namespace)
  transform::Patterns all;
  for (const auto family :
       {IndexRemedies, SliceRemedies, NumberRemedies, FaultRemedies, FusionRemedies})
    std::ranges::move(family(), std::back_inserter(all));
  return all;
}

std::vector<Case> CasesNamed(std::string_view name) {
  static const Suite suite =
      LoadSuite(PIRKIT_SOURCE_DIR "/golden", std::vector<std::string>{"*/remedies/*"});
  std::vector<Case> cases = suite.cases;
  std::erase_if(cases, [&](const Case& test) {
    return name != "*" && !test.name.ends_with("/remedies/" + std::string(name));
  });
  return cases;
}

bool IsExport(const Case& test) { return test.name.starts_with("export/"); }

Model Load(const Case& test, bool like_paddle = false) {
  return LoadModelFromBytes(test.request.inputs[0].bytes,
                            {.target = test.request.release, .like_paddle = like_paddle});
}

struct Conversion {
  std::string bytes;
  std::vector<Diagnostic> notes;

  std::vector<Severity> Mentions(std::string_view rule) const {
    std::vector<Severity> mentions;
    for (const Diagnostic& note : notes) {
      if (note.rule == rule) mentions.push_back(note.severity);
    }
    return mentions;
  }
};

Conversion ConvertCase(const Case& test, bool workarounds = true) {
  Model model = Load(test);
  const model::Encoding encoding =
      model::Encode(model.program, IsExport(test) ? Format::kLegacy : Format::kJson,
                    {.target = test.request.release, .workarounds = workarounds});
  model.notes.insert(model.notes.end(), encoding.notes.begin(), encoding.notes.end());
  return {encoding.bytes, model.notes};
}

TEST(Remedies, EachHasACaseAndIsDocumented) {
  const std::string page = ReadFile(PIRKIT_SOURCE_DIR "/docs/releases.md");
  for (const transform::Pattern& remedy : AllRemedies()) {
    SCOPED_TRACE(remedy.name);
    EXPECT_THAT(page, testing::HasSubstr("`" + std::string(remedy.name) + "`"));
    const Severity severity = remedy.change.empty() ? Severity::kWarning : Severity::kNote;
    EXPECT_THAT(ConvertCase(CasesNamed(remedy.name).at(0)).Mentions(remedy.name),
                testing::ElementsAre(severity));
  }
  for (const std::string_view quirk : QuirkNames())
    EXPECT_NE(page.find("`" + std::string(quirk) + "`"), std::string::npos) << quirk;
}

TEST(Remedies, GiveValidPrograms) {
  for (const Case& test : CasesNamed("*")) {
    const Model result = LoadModelFromBytes(ConvertCase(test).bytes);
    for (const Diagnostic& fault : Verify(result.program))
      ADD_FAILURE() << test.name << ": " << fault.ToString();
  }
}

TEST(Remedies, WarnOfEachWorkaroundThatIsDeclined) {
  for (const transform::Pattern& remedy : AllRemedies()) {
    if (remedy.root.side != transform::Root::Side::kFault) continue;
    const Case test = CasesNamed(remedy.name).at(0);
    const Conversion declined = ConvertCase(test, /*workarounds=*/false);
    EXPECT_THAT(declined.Mentions(remedy.name), testing::ElementsAre(Severity::kWarning))
        << test.name;
    EXPECT_NE(declined.bytes, ConvertCase(test).bytes) << test.name;
  }
}

TEST(Remedies, WarnOnceOfTensorsThatAreAlwaysEmpty) {
  const Program program = Parse(R"({
    (%0) = "pd_op.data" () {dtype:float32,name:"x",place:Place(cpu),shape:[2,0]} : () -> tensor<2x0xf32>
    (%1) = "pd_op.exp" (%0) {} : (tensor<2x0xf32>) -> tensor<2x0xf32>
    (%2) = "pd_op.sin" (%1) {} : (tensor<2x0xf32>) -> tensor<2x0xf32>
    (%3) = "pd_op.fetch" (%2) {col:0,name:"y"} : (tensor<2x0xf32>) -> tensor<2x0xf32>
  })");
  const auto mentions = [&](Release target) {
    return Conversion{"", model::Encode(program, Format::kJson, {.target = target}).notes}.Mentions(
        "empty-tensor");
  };
  EXPECT_THAT(mentions(Release::k3_0), testing::ElementsAre(Severity::kWarning));
  EXPECT_THAT(mentions(Release::k3_1), testing::IsEmpty());
}

// Changes the type of one result, or one attribute.
void Damage(Program& program, std::mt19937& random) {
  Context& context = program.context();
  const auto pick = [&](const auto& items) { return items[random() % items.size()]; };
  std::vector<Operation*> ops;
  program.block()->Walk([&](Operation& op) { ops.push_back(&op); });
  Operation& op = *pick(ops);
  std::vector<std::string_view> names;
  for (const auto& entry : op.attributes()) names.push_back(entry.name.str());
  const std::vector<int64_t> numbers(random() % 7, pick(std::vector<int64_t>{-1, 0, 1, 3}));
  if (op.num_results() > 0 && (names.empty() || random() % 2 == 0)) {
    const Type tensor = Type::Tensor(context, DataType::kFloat32, numbers);
    pick(op.results())
        .set_type(pick(std::vector{tensor, tensor, Type(), Type::Vector(context, {})}));
  } else if (!names.empty()) {
    const int64_t number = pick(std::vector<int64_t>{-9, 0, 9, INT64_MAX, INT64_MIN});
    op.set_attribute(pick(names),
                     pick(std::vector{Attribute(), Attribute::Int64(context, number),
                                      Attribute::String(context, ""), Attribute::Array(context, {}),
                                      Attribute::IntArray(context, numbers)}));
  }
}

TEST(Remedies, SurviveDamagedPrograms) {
  std::mt19937 random(1);
  int written = 0;
  for (const Case& test : CasesNamed("*")) {
    const Model model = Load(test, /*like_paddle=*/true);
    for (int round = 0; round < 60; ++round) {
      Program program = model.program.Clone();
      Damage(program, random);
      const Release target = std::array{Release::k2_6, Release::k3_0, Release::k3_3}[round % 3];
      try {
        model::Encode(program, target == Release::k2_6 ? Format::kLegacy : Format::kJson,
                      {.target = target});
        ++written;
      } catch (const Error& error) {
        EXPECT_FALSE(error.diagnostics().empty());
      }
    }
  }
  EXPECT_GT(written, 500);
}

}  // namespace
}  // namespace pir::conformance
