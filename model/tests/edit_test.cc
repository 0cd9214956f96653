#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/model/edit.h>

#include "translate/legacy/text.h"
#include "translate/legacy/wire.h"

namespace pir {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Names = std::vector<std::string>;
using Renamings = std::vector<Renaming>;

// `a` and `hidden` are each written twice, and nothing reads `unused`.
Model Load() {
  Model model = LoadModelFromBytes(legacy::Write(legacy::ParseText(R"(
    var feed: feed_holder persistable
    var fetch: fetch_holder persistable
    var a, b, unused: f32[2] persistable
    var x, hidden, y: f32[2]
    feed(X=feed) -> (Out=x) {col=0}
    relu(X=a) -> (Out=a)
    elementwise_mul(X=x, Y=a) -> (Out=hidden) {axis=-1}
    relu(X=hidden) -> (Out=hidden)
    elementwise_add(X=hidden, Y=b) -> (Out=y) {axis=-1}
    fetch(X=y) -> (Out=fetch) {col=0}
  )")),
                                   {}, "m");
  model.weights.tensors = {{"a", "a"}, {"b", "b"}, {"unused", "unused"}};
  return model;
}

Names WeightNames(const Model& model) {
  Names names;
  for (const Weight& weight : model.weights.tensors) names.push_back(weight.name);
  return names;
}

Names OpNames(const Model& model) {
  Names names;
  for (const Operation& op : *model.program.block()) names.emplace_back(op.name());
  return names;
}

TEST(Edit, WeightsAndVariablesFollowASwap) {
  Model model = Load();
  EXPECT_TRUE(Rename(model, Renamings{{"a", "b"}, {"b", "a"}}).empty());
  EXPECT_THAT(WeightNames(model), ElementsAre("b", "a", "unused"));
  EXPECT_EQ(NamesOf(model).Find("b").size(), 2);
  EXPECT_EQ(NamesOf(model).Find("a").size(), 1);
}

TEST(Edit, AnUnusedWeightGivesUpItsName) {
  Model model = Load();
  Rename(model, Renamings{{"b", "unused"}});
  EXPECT_THAT(WeightNames(model), ElementsAre("a", "unused", ""));
}

TEST(Edit, AVariableCanNeitherBeRenamedNorHidden) {
  Model model = Load();
  EXPECT_THAT([&] { Rename(model, Renamings{{"hidden", "h"}}); },
              ThrowsMessage<Error>(HasSubstr("m: error: 'hidden' is not an input")));
  EXPECT_THAT([&] { Rename(model, Renamings{{"x", "hidden"}}); },
              ThrowsMessage<Error>(HasSubstr("the variable 'hidden' would both")));
}

TEST(Edit, ACutAtAVariableIsAtItsLastValue) {
  const Model model = Load();
  const Model head = Extract(model, {}, Names{"hidden"});
  EXPECT_EQ(head.program.block()->last()->operand(0).defining_op()->name(), "pd_op.relu_");
  EXPECT_THAT(OpNames(Extract(model, Names{"hidden"}, Names{"y"})),
              ElementsAre("pd_op.feed", "builtin.parameter", "pd_op.add", "pd_op.fetch"));
}

}  // namespace
}  // namespace pir
