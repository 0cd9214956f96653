// MatchesGlob against the C library.
#include <fnmatch.h>

#include <random>
#include <string>

#include <gtest/gtest.h>

#include "conformance/cases/glob.h"

namespace pir::conformance {
namespace {

TEST(Globs, MatchAsFnmatchDoes) {
  std::mt19937 random(1);
  const auto join = [&](std::initializer_list<const char*> parts) {
    std::string text;
    for (auto count = random() % 5; count > 0; --count)
      text += parts.begin()[random() % parts.size()];
    return text;
  };
  int matches = 0;
  for (int i = 0; i < 20'000; ++i) {
    const std::string glob = join(
        {"a", "b", "/", "*", "*", "?", "[a-c]", "[!a]", "[]b]", "[a-]", "[[:digit:]/]", "\\*"});
    const std::string text = join({"a", "b", "/", "*", "]", "-", "1"});
    const bool expected = fnmatch(glob.c_str(), text.c_str(), 0) == 0;
    ASSERT_EQ(MatchesGlob(glob, text), expected) << glob << " and " << text;
    matches += expected ? 1 : 0;
  }
  EXPECT_GT(matches, 1000);
  EXPECT_TRUE(MatchesGlob("*f32[2*", "is f32[2, 3"));
}

}  // namespace
}  // namespace pir::conformance
