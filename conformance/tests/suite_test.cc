// What the suite itself must hold.
#include "conformance/cases/suite.h"

#include <algorithm>
#include <map>
#include <set>

#include "conformance/tests/support.h"
#include "translate/spec/describe.h"

namespace pir::conformance {
namespace {

using testing::IsEmpty;

std::vector<Case> AllCases() { return LoadSuite(PIRKIT_SOURCE_DIR "/golden").cases; }

std::string Words(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text += word + '\n';
  return text;
}

// A rule gives the in-place form of its op if the legacy op writes one of its inputs.
std::string WithoutInplaceMark(std::string_view op) {
  return std::string(op.ends_with('_') ? op.substr(0, op.size() - 1) : op);
}

TEST(Suite, EveryOpHasACase) {
  std::set<std::string> shown;
  for (const Case& test : AllCases()) {
    if (test.IsInvalid()) continue;
    for (const std::string& op : PirOpsOf(test)) shown.insert(op);
  }
  std::vector<std::string> missing;
  for (const std::string_view op : SpecTable::Builtin().Names()) {
    if (!shown.contains(std::string(op))) missing.emplace_back(op);
  }
  EXPECT_TRUE(missing.empty()) << "No valid case shows these ops:\n" << Words(missing);
}

TEST(Suite, EveryRuleHasACase) {
  std::set<std::pair<std::string, std::string>> met;
  for (const Case& test : AllCases()) {
    if (test.IsInvalid()) continue;
    const std::vector<std::string> ops = PirOpsOf(test);
    for (const std::string& type : LegacyOpsOf(test)) {
      for (const std::string& op : ops) met.emplace(type, WithoutInplaceMark(op));
    }
  }
  std::vector<std::string> missing;
  for (const Rule* const rule : RuleTable::Builtin().All()) {
    // A rule for export alone has no part in a translation.
    if (rule->direction == Direction::kExport) continue;
    if (!met.contains({std::string(rule->type), WithoutInplaceMark(rule->op)})) {
      missing.push_back(Describe(*rule));
    }
  }
  EXPECT_TRUE(missing.empty()) << "No valid case holds both ops of these rules:\n"
                               << Words(missing);
}

TEST(Suite, NoTwoCasesAskTheSame) {
  std::map<std::string, std::string> asked;
  std::vector<std::string> twins;
  for (const Case& test : AllCases()) {
    const auto [first, is_new] = asked.emplace(Encode(test.request, 0), test.name);
    if (!is_new) twins.push_back(first->second + " and " + test.name);
  }
  EXPECT_THAT(twins, IsEmpty());
}

}  // namespace
}  // namespace pir::conformance
