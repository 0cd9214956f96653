// Deriving a profile from results.
#include <functional>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "conformance/cases/suite.h"
#include "conformance/profiles/derive.h"

namespace pir::conformance {
namespace {

// The profile of a runtime that passes these cases but for those that `failing` matches.
transform::Profile ProfileOf(const std::vector<std::string>& filters, const std::string& failing,
                             const std::string& reason = "") {
  const Suite suite = LoadSuite(PIRKIT_SOURCE_DIR "/golden", filters);
  RunResult run{.hello = {"it's", "1", {kDefaultRelease}}};
  for (const Case& test : suite.cases) {
    const bool fails = Matches(failing, test.name);
    run.cases.push_back({.name = test.name,
                         .outcome = fails ? Outcome::kWrongOutput : Outcome::kPassed,
                         .known = fails ? reason : ""});
  }
  return transform::ReadProfile(DeriveProfile(suite.cases, run), "derived", SpecTable::Builtin());
}

TEST(DerivedProfile, HasTheOpsOfPassedCases) {
  const auto profile = ProfileOf({"run/activation/gelu*", "run/activation/elu*"}, "*/elu*");
  EXPECT_EQ(profile.name, "it's");
  EXPECT_TRUE(profile.ops.contains("gelu"));
  EXPECT_FALSE(profile.ops.contains("elu"));
}

TEST(DerivedProfile, BlamesWhatOnlyTheFailedCaseHas) {
  const std::vector<std::string> gelu = {"run/activation/gelu*"};
  EXPECT_THAT(ProfileOf(gelu, "*approximate*").ops.at("gelu").exceptions,
              testing::ElementsAre(transform::Condition{"approximate=true"}));
  EXPECT_THAT(ProfileOf(gelu, "none").ops.at("gelu").types, testing::Contains("dtype=float64"));
  EXPECT_THAT(ProfileOf({"run/activation/relu_*"}, "*float64").ops.at("relu").types,
              testing::Not(testing::Contains("dtype=float64")));
}

TEST(DerivedProfile, IgnoresFailuresThatFeedsCause) {
  EXPECT_THAT(ProfileOf({"run/activation/gelu*"}, "*approximate*", "On some values: luck.")
                  .ops.at("gelu")
                  .exceptions,
              testing::IsEmpty());
  EXPECT_THROW(ProfileOf({"run/activation/gelu*"}, "*"), Error);
}

}  // namespace
}  // namespace pir::conformance
