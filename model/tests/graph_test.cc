#include "model/graph/graph.h"

#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/model/edit.h>

#include "translate/legacy/text.h"
#include "translate/legacy/wire.h"

namespace pir::model {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

// `hidden` is written twice, and `x` is both the input and an output.
Model LegacyToDraw() {
  return LoadModelFromBytes(legacy::Write(legacy::ParseText(R"(
    var feed: feed_holder persistable
    var fetch: fetch_holder persistable
    var w: f32[2] persistable
    var x, hidden, a, b: f32[2]
    var joined: f32[4]
    feed(X=feed) -> (Out=x) {col=0}
    elementwise_mul(X=x, Y=w) -> (Out=hidden) {axis=-1}
    relu(X=hidden) -> (Out=hidden)
    tanh(X=hidden) -> (Out=a)
    exp(X=a) -> (Out=b)
    sigmoid(X=b) -> (Out=x)
    concat(X=[x, a]) -> (Out=joined) {axis=0}
    fetch(X=x) -> (Out=fetch) {col=0}
    fetch(X=joined) -> (Out=fetch) {col=1}
  )")));
}

// "title reference..." for each node.
std::vector<std::string> Outline(const Graph& graph) {
  std::vector<std::string> lines;
  for (const GraphNode& node : graph.nodes) {
    std::string& line = lines.emplace_back(node.title);
    for (const GraphValue& value : node.values) line += " " + value.reference;
  }
  return lines;
}

TEST(Graph, ShowsWeightsConstantsAndListsInsideTheirReaders) {
  const Graph graph = DescribeGraph(LegacyToDraw());
  EXPECT_THAT(Outline(graph),
              ElementsAre("input input:x", "multiply %2", "relu_ hidden", "tanh a", "exp b",
                          "sigmoid output:x", "concat joined", "output output:x", "output joined"));
  EXPECT_EQ(graph.nodes[1].values[0].name, "hidden");
  EXPECT_EQ(graph.nodes[1].values[0].type, "2xf32");
  EXPECT_EQ(graph.nodes[1].constants.at(0).value.reference, "w");
  EXPECT_EQ(graph.nodes[6].constants.at(0).operand, "axis");
  EXPECT_EQ(graph.nodes[6].constants.at(0).elements, "0");
  EXPECT_THAT(WriteDot(graph), HasSubstr("n3 -> n6 [label=< x[1]>]"));
}

TEST(Graph, EachReferenceCutsAtItsOwnOp) {
  const Model model = LegacyToDraw();
  for (const GraphNode& node : DescribeGraph(model).nodes) {
    if (node.kind != GraphNode::Kind::kOp) continue;
    const Model head = Extract(model, {}, {&node.values[0].reference, 1});
    EXPECT_EQ(head.program.block()->last()->operand(0).defining_op()->name(),
              "pd_op." + node.title);
  }
}

TEST(Graph, ANeighbourhoodNamesWhatComesInAndCountsWhatGoesOn) {
  const Model model = LegacyToDraw();
  const Graph graph = DescribeGraph(model, {.around = "b", .depth = 1});
  EXPECT_THAT(Outline(graph), ElementsAre("exp b", "sigmoid output:x", "tanh a", "2 more uses"));
  EXPECT_TRUE(graph.nodes[0].values[0].is_focus);
  EXPECT_EQ(graph.nodes[2].kind, GraphNode::Kind::kOutside);
  EXPECT_THAT(Outline(DescribeGraph(model, {.around = "w", .depth = 1})),
              ElementsAre("multiply %2", "input input:x", "1 more use"));
  EXPECT_THAT([&] { DrawDot(model, {.around = "hiden"}); },
              ThrowsMessage<Error>(HasSubstr("did you mean 'hidden'")));
  EXPECT_THROW(DrawDot(model, {.around = "b", .depth = 0}), Error);
}

TEST(Graph, RegionsNest) {
  const Model model = LoadModel(PIRKIT_SOURCE_DIR "/examples/loop.pdmodel");
  const Graph graph = DescribeGraph(model);
  ASSERT_FALSE(graph.regions.empty());
  EXPECT_EQ(graph.regions[0].title, "while: body");
  for (const GraphNode& node : graph.nodes) {
    if (node.kind != GraphNode::Kind::kArgument) continue;
    EXPECT_TRUE(node.region);
  }
  const Graph nested{.nodes = {{.title = "inner", .region = 1}},
                     .regions = {{"outer"}, {"middle", 0}, {"empty", 0}}};
  EXPECT_THAT(WriteDot(nested), HasSubstr("label=<outer>\n    subgraph cluster_1 {"));
  EXPECT_THAT(WriteDot(nested), Not(HasSubstr("empty")));
}

TEST(Graph, ANameThatCannotBeTypedGetsANumberAndStaysText) {
  Model model = LegacyToDraw();
  const std::vector<Renaming> names = {{"joined", "<b>\\N&amp;\"\n\xff"}, {"w", "%8"}};
  Rename(model, names);
  const Graph graph = DescribeGraph(model);
  EXPECT_EQ(graph.nodes.back().values[0].reference, "%9");
  EXPECT_THAT(WriteDot(graph), HasSubstr(R"(%9 (&lt;b&gt;\\N&amp;amp;&quot;\\x0a\\xff))"));
}

}  // namespace
}  // namespace pir::model
