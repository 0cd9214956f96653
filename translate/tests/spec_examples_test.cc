// Runs the examples of docs/spec.md. A `pir` or `legacy` block is an input. The block directly
// after it is the result, and a `pir` block without one must print as it stands.
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include <pirkit/ir/text.h>
#include <pirkit/translate/translate.h>

#include "ir/base/file.h"
#include "translate/legacy/text.h"
#include "translate/legacy/wire.h"

namespace pir {
namespace {

struct Fence {
  std::string language;
  std::string body;
};

std::vector<Fence> Fences(const std::string& page) {
  constexpr std::string_view kMark = "\n```";
  std::vector<Fence> fences;
  for (size_t open = page.find(kMark); open != std::string::npos;) {
    const size_t name = open + kMark.size();
    const size_t line_end = page.find('\n', name);
    const size_t close = page.find(kMark, line_end);
    fences.push_back(
        {page.substr(name, line_end - name), page.substr(line_end + 1, close - line_end)});
    open = page.find(kMark, close + kMark.size());
  }
  return fences;
}

// The page leaves out the spaces at the ends of lines.
std::string Shown(const Program& program, bool exact = false) {
  std::string text;
  for (const char c : Print(program, {.exact = exact})) {
    if (c == '\n' && text.ends_with(' ')) text.pop_back();
    text += c;
  }
  return text;
}

std::string Errors(const std::string& input) {
  std::string text;
  try {
    Parse(input);
  } catch (const Error& error) {
    for (const Diagnostic& fault : error.diagnostics()) {
      text += fault.location.ToString() + ": " + fault.message + "\n";
    }
  }
  return text;
}

TEST(Specification, ExamplesAreTrue) {
  const std::vector<Fence> fences = Fences(ReadFile(PIRKIT_SOURCE_DIR "/docs/spec.md"));
  size_t examples = 0;
  for (size_t i = 0; i < fences.size(); ++i) {
    const auto& [language, input] = fences[i];
    if (language == "ebnf") continue;
    ++examples;
    const std::string next = i + 1 < fences.size() ? fences[i + 1].language : "";
    if (language == "legacy" && next == "translation") {
      const std::string bytes = legacy::Write(legacy::ParseText(input));
      EXPECT_EQ(Shown(Translate(bytes, {.like_paddle = true}).program), fences[++i].body);
    } else if (language != "pir") {
      ADD_FAILURE() << "nothing runs this block:\n" << input;
    } else if (next == "errors") {
      EXPECT_EQ(Errors(input), fences[++i].body);
    } else if (next == "exact") {
      EXPECT_EQ(Shown(Parse(input), /*exact=*/true), fences[++i].body);
    } else {
      EXPECT_EQ(Shown(Parse(input), RecognizeText(input) == TextForm::kExact), input);
    }
  }
  EXPECT_GE(examples, 8);
}

}  // namespace
}  // namespace pir
