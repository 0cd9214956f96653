// Each limit of docs/limits.md admits what is at it, and names itself to what is beyond it.
#include <functional>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/ir/json.h>
#include <pirkit/ir/text.h>
#include <pirkit/translate/translate.h>

#include "translate/legacy/text.h"
#include "translate/legacy/wire.h"

namespace pir {
namespace {

// `pattern` for each number from 1 to `count`, which is {0}; {1} is the one before.
std::string Repeat(std::string_view pattern, int count) {
  std::string text;
  for (int i = 1; i <= count; ++i) text += fmt::format(fmt::runtime(pattern), i, i - 1);
  return text;
}

void ExpectLimit(int most, const std::string& message, const std::function<void(int)>& read) {
  EXPECT_NO_THROW(read(most)) << message;
  EXPECT_THAT([&] { read(most + 1); }, testing::ThrowsMessage<Error>(testing::HasSubstr(message)));
}

Translation TranslateText(const std::string& text) {
  return Translate(legacy::Write(legacy::ParseText(text)));
}

void LoadYaml(const std::string& text) { Definitions().LoadText(text, "ops.yaml"); }

TEST(Limits, Rank) {
  const std::string message = "limit of 64 dimensions";
  const auto text = [](int rank) {
    return "{\n(%0) = \"custom_op.a\" () {} : () -> tensor<" + Repeat("7x", rank) + "f32>\n}";
  };
  ExpectLimit(64, message, [&](int rank) { Parse(text(rank)); });
  ExpectLimit(64, message,
              [](int rank) { TranslateText("var x: f32[" + Repeat("7,", rank - 1) + "7]"); });
  ExpectLimit(64, message, [&](int rank) {
    std::string json = WriteJson(Parse(text(1)));
    ReadJson(json.insert(json.find("7]"), Repeat("7,", rank - 1)));
  });
}

TEST(Limits, LegacyBlocks) {
  ExpectLimit(200, "limit of 200", [](int depth) {
    TranslateText("block 0\n" + Repeat("block {0} parent {1}\n", depth));
  });
  ExpectLimit(27, "limit of 400 blocks", [](int depth) {
    TranslateText("block 0\n" + Repeat("block {0} parent {1} forward {1}\n", depth));
  });
}

TEST(Limits, JsonHoldsTheDeepestText) {
  const Program program = Parse("{\n(%0) = \"custom_op.a\" () {} : () -> " + Repeat("vec[", 200) +
                                "tensor<1xf32>" + Repeat("]", 200) + "\n}");
  EXPECT_EQ(Print(ReadJson(WriteJson(program))), Print(program));
}

TEST(Limits, RepeatedText) {
  const std::string names = Repeat("v{0},", 5000) + "x";
  const Translation split =
      TranslateText(fmt::format("var {0}: f32[1]\nunstack(X=x) -> (Y=[{0}]) {{axis=0, num=5001}}\n"
                                "sum(X=[{0}]) -> (Out=x)",
                                names));
  EXPECT_THAT([&] { Print(split.program); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("limit of 256 MiB")));
}

TEST(Limits, Yaml) {
  ExpectLimit(1 << 20, "limit of 1 MiB",
              [](int size) { LoadYaml("ops:\n#" + std::string(size - 6, ' ')); });
  ExpectLimit(4096, "limit of 4096 bytes",
              [](int size) { LoadYaml("ops:\n " + std::string(size, 'a').insert(0, "? ")); });
  const std::pair<std::string, std::string> beyond[] = {
      {"ops: " + Repeat("[", 2000) + Repeat("]", 2000), "nested too deeply"},
      {"ops:\n a:\n" + Repeat("  k{0}: 1\n", 65), "limit of 64 keys"},
      {"rules:\n a: [&a {}" + Repeat(",*a", 10'000) + "]", "limit of 10000 entries"},
      {"ops:\n a: &a {operands: " + std::string(4000, 'x') + "}\n" + Repeat(" b{0}: *a\n", 300),
       "with its aliases written out"},
  };
  for (const auto& item : beyond) {
    EXPECT_THAT([&] { LoadYaml(item.first); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(item.second)));
  }
}

}  // namespace
}  // namespace pir
