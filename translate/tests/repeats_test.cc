// Translation reuses what it made for an earlier op. That must never show in a later one.
#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <pirkit/ir/text.h>
#include <pirkit/translate/translate.h>

#include "translate/legacy/text.h"
#include "translate/legacy/wire.h"

namespace pir {
namespace {

// One op with the declarations of its own variables, whose names end in `number`.
std::string RandomOp(int number, std::mt19937_64& random) {
  const auto pick = [&](std::vector<std::string> choices) {
    return choices[random() % choices.size()];
  };
  std::string text;
  const auto declare = [&](const std::string& name) {
    text += fmt::format("var {}: {}[{}]{}{}\n", name, pick({"f32", "f32", "f64"}),
                        pick({"2,3", "2,3", "3,2", "2"}), pick({"", "", " persistable"}),
                        pick({"", "", " stop_gradient"}));
    return name;
  };
  const std::string x = declare(fmt::format("x{}", number));
  if (random() % 2 == 0) {
    const std::string out = random() % 4 == 0 ? x : declare(fmt::format("y{}", number));
    return text +
           fmt::format("scale(X={}) -> (Out={}) {{scale=2.0, bias={}, bias_after_scale={}}}\n", x,
                       out, pick({"0.0", "1.0"}), pick({"true", "false"}));
  }
  std::string outputs;
  for (int i = std::stoi(pick({"1", "2", "20", "21", "30"})); i > 0; --i)
    outputs += fmt::format("{}Out{}={}", outputs.empty() ? "" : ", ", i,
                           declare(fmt::format("y{}_{}", i, number)));
  return text + fmt::format("custom(X={}) -> ({})\n", x, outputs);
}

// What each `scale` or `custom` became, without its operands.
std::vector<std::string> Translated(const std::string& text) {
  const Program program =
      Translate(legacy::Write(legacy::ParseText(text)), {.keep_unknown = true, .like_paddle = true})
          .program;
  std::vector<std::string> lines;
  for (const Operation& op : *program.block()) {
    if (!op.name().starts_with("pd_op.scale") && !op.name().ends_with("custom")) continue;
    std::string& line = lines.emplace_back(op.name());
    for (const auto& [name, value] : op.attributes())
      line += fmt::format(" {}={}", name.str(), ToExactString(value));
    for (const Type type : op.result_types()) line += ' ' + ToExactString(type);
  }
  return lines;
}

TEST(Repeats, AnOpAmongOthersBecomesWhatItDoesAlone) {
  std::mt19937_64 random(1);
  std::string all;
  std::vector<std::string> alone;
  for (int number = 0; number < 200; ++number) {
    const std::string op = RandomOp(number, random);
    alone.push_back(Translated(op).at(0));
    all += op;
  }
  EXPECT_EQ(Translated(all), alone);
}

}  // namespace
}  // namespace pir
