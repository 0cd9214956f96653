#include "semantics/family.h"

#include <filesystem>
#include <set>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "ir/spec/loader/load_type_rule.h"

namespace pir::semantics {
namespace {

TEST(TypeRules, EachNameHasOneFunction) {
  std::vector<std::string_view> names;
  for (const Family& family : AllFamilies()) {
    for (const TypeFunction& rule : family.type_rules) names.push_back(rule.name);
  }
  EXPECT_THAT(names, testing::UnorderedElementsAreArray(TypeRuleNames()));
}

TEST(TypeRules, EachHasADescriptionAndAValidCase) {
  const std::filesystem::path root = PIRKIT_SOURCE_DIR;
  std::set<std::string_view> shown;
  for (const auto& file : std::filesystem::recursive_directory_iterator(root / "golden")) {
    const std::string path = file.path().generic_string();
    if (!path.ends_with(".case") ||
        (path.find("/golden/verify/valid/") == path.npos && path.find("/golden/run/") == path.npos))
      continue;
    const std::string text = ReadFile(file.path());
    for (const std::string_view word : Split(text, "\"")) {
      for (const OpSpec* const spec : word.find('.') != word.npos
                                          ? FormsOf(SpecTable::Builtin(), word)
                                          : std::vector<const OpSpec*>())
        shown.insert(spec->type_rule.name);
    }
  }
  const std::string manual = ReadFile(root / "docs/rules.md");
  for (const std::string_view rule : TypeRuleNames()) {
    const std::string name = "`" + std::string(rule);
    EXPECT_TRUE(shown.contains(rule)) << name;
    EXPECT_TRUE(manual.find(name + "`") != manual.npos || manual.find(name + " ") != manual.npos)
        << name;
  }
}

TEST(Kernels, EachServesOpsThatExistAndNoOtherDoes) {
  std::set<std::string_view> unserved;
  for (const std::string_view name : SpecTable::Builtin().Names())
    unserved.insert(FormsOf(SpecTable::Builtin(), name).front()->short_name());
  for (const Family& family : AllFamilies()) {
    for (const Kernel& kernel : family.kernels) {
      for (const std::string_view op : Split(kernel.ops, " "))
        EXPECT_EQ(unserved.erase(op), 1U) << op;
    }
  }
}

}  // namespace
}  // namespace pir::semantics
