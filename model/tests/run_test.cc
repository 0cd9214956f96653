// Running a model: feeds, weights, seeds and limits.
#include <fstream>

#include <pirkit/ir/text.h>
#include <pirkit/model/edit.h>

#include "model/tests/net.h"

namespace pir {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::Ge;
using testing::Gt;
using testing::HasSubstr;
using testing::Lt;
using Feeds = std::vector<NamedTensor>;

class Running : public NetFiles {
 protected:
  // y = relu(x * w), with x fetched too.
  static Net Product() {
    Net net;
    const Net::Node x = net.In("x", "-1x2xf32");
    net.Out("y", net.Op("relu", {net.Op("multiply", {x, net.Param("w", {2}, {2, -3})})}));
    net.Out("copy", x);
    return net;
  }
  Feeds Seeded(const Net& net, const RunOptions& options = {.random_weights = true}) const {
    const Model model = Load(net);
    return Runner(model, options).SeededFeeds();
  }
  static Model LegacyModel(const std::string& text) {
    return LoadModelFromBytes(legacy::Write(legacy::ParseText(
        "var feed: feed_holder persistable\nvar fetch: fetch_holder persistable\n" + text)));
  }

  const Feeds ones = {{"x", Floats({1, 2}, {1, 1})}};
};

TEST_F(Running, GivesOutputsByColumnAsOftenAsAsked) {
  const Model model = Load(Product());
  Runner runner(model);
  for (const double x : {1, -1, 2}) {
    const Feeds outputs = runner.Run(Feeds{{"x", Floats({1, 2}, {x, x})}});
    ASSERT_EQ(outputs.size(), 2);
    EXPECT_EQ(outputs[0].name, "y");
    EXPECT_THAT(outputs[0].tensor.ToDoubles(),
                ElementsAre(std::max(2 * x, 0.0), std::max(-3 * x, 0.0)));
    EXPECT_EQ(outputs[1].name, "copy");
  }
}

TEST_F(Running, NamesTheFeedThatIsWrong) {
  const Model model = Load(Product());
  const std::pair<Feeds, const char*> cases[] = {
      {{{"image", ones[0].tensor}}, "no input 'image' to feed; it takes 'x'"},
      {{{"x", Longs({1, 2}, {1, 1})}},
       "'x' has the wrong dtype: it is int64[1,2], but the model takes float32[-1,2]"},
      {{{"x", Floats({1, 1}, {1})}}, "'x' has the wrong shape"},
      {{{"x", Floats({2}, {1, 1})}}, "'x' has the wrong shape"},
      {{ones[0], ones[0]}, "'x' is given twice"},
      {{{"x@lod", Longs({2}, {0, 1})}}, "'x' is missing"},
      {{ones[0], {"x@lod", Longs({2}, {0, 2})}}, "'x@lod' must rise from 0 to 1"},
      {{ones[0], {"x@lod", Floats({2}, {0, 1})}}, "one row of integers"},
  };
  for (const auto& test : cases)
    EXPECT_THAT(ErrorOf([&] { pir::Run(model, test.first); }), HasSubstr(test.second));
}

TEST_F(Running, NeedsOnlyWhatItsOutputsNeed) {
  Net net;
  const Net::Node x = net.In("x", "1x2xf32");
  const Net::Node unused = net.In("unused", "1xf32");
  net.Op("exp", {x});
  net.Out("y", net.Op("custom_op.first", {net.Op("custom_op.second", {unused})}));
  const Model model = Load(net);
  EXPECT_THAT(ErrorOf([&] { Runner{model}; }), AllOf(HasSubstr("cannot run custom_op.first"),
                                                     HasSubstr("cannot run custom_op.second")));
  Net known;
  known.Out("y", known.Op("abs", {known.In("x", "1x2xf32")}));
  known.Out("z", known.Op("sparse_attention", {known.In("unused", "1xf32")}));
  const Model partly = Load(known);
  EXPECT_THAT(pir::Run(partly, ones, {.outputs = {"%1", "y"}})[1].tensor.ToDoubles(),
              ElementsAre(1, 1));
  EXPECT_THAT(ErrorOf([&] { pir::Run(partly, ones, {.outputs = {"why"}}); }),
              HasSubstr("no value is named 'why'"));
}

TEST_F(Running, SeesWritesThroughVectorsAndAssertions) {
  const auto run = [&](const std::string& middle) {
    const Model model = LoadModelFromBytes(R"({
      (%0) = "pd_op.full" () {dtype:float32,place:Place(cpu),shape:[1],value:-2} : () -> tensor<1xf32>
      (%1) = "builtin.combine" (%0) {} : (tensor<1xf32>) -> vec[tensor<1xf32>]
      )" + middle + R"(
      (%8) = "pd_op.add_n" (%1) {} : (vec[tensor<1xf32>]) -> tensor<1xf32>
      (%9) = "pd_op.fetch" (%8) {col:0,name:"y"} : (tensor<1xf32>) -> tensor<1xf32>
    })");
    return pir::Run(model)[0].tensor.ToDoubles();
  };
  EXPECT_THAT(run(R"((%2) = "pd_op.abs_" (%0) {} : (tensor<1xf32>) -> tensor<1xf32>)"),
              ElementsAre(2));
  EXPECT_THAT(run(R"((%2) = "builtin.slice" (%1) {index:0} : (vec[tensor<1xf32>]) -> tensor<1xf32>
      (%3) = "pd_op.square_" (%2) {} : (tensor<1xf32>) -> tensor<1xf32>)"),
              ElementsAre(4));
  const std::string assertion = R"((%2) = "pd_op.isnan" (%0) {} : (tensor<1xf32>) -> tensor<1xb>
      () = "pd_op.assert" (%2, %1) {summarize:-1} : (tensor<1xb>, vec[tensor<1xf32>]) -> )";
  EXPECT_THAT(ErrorOf([&] { run(assertion); }), HasSubstr("pd_op.assert"));
}

TEST_F(Running, TellsOfAbsentOrChangedWeights) {
  const Model model = Load(Product());
  Runner runner(model, {.outputs = {"w"}});
  const Feeds weight = runner.Run();
  if (std::ofstream(root / "net.pdiparams", std::ios::trunc) << "shorter") {
    EXPECT_THAT(ErrorOf([&] { runner.Run(); }), HasSubstr("net.pdiparams"));
  } else {  // Windows lets nobody shorten a mapped file.
    EXPECT_THAT(runner.Run()[0].tensor.ToDoubles(), ElementsAre(2, -3));
  }
  EXPECT_THAT(weight[0].tensor.ToDoubles(), ElementsAre(2, -3));
  EXPECT_THAT(ErrorOf([&] { pir::Run(LoadModelFromBytes(Product().text())); }),
              HasSubstr("--random-weights"));
}

TEST_F(Running, ReadsAFolderOfWeightsAndQuantisedOnes) {
  Put("old/__model__", Legacy());
  Put("old/a", std::string(16, '\0') + "\4\0\0\0\x08\x15\x10\1\xFD"s);
  Put("old/b", std::string(16, '\0') + "\4\0\0\0\x08\5\x10\1\0\0\0\x40"s);
  const Feeds z =
      pir::Run(LoadModel(root / "old"), Feeds{{"x", Floats({1}, {5})}}, {.outputs = {"z"}});
  EXPECT_THAT(z[0].tensor.ToDoubles(), ElementsAre((5 * 2) - 3));
  EXPECT_THAT(ErrorOf([&] { pir::Run(LoadModel(root / "old")); }), HasSubstr("no outputs"));
}

TEST_F(Running, GivesLegacyOpsTheirOldMeaningThroughEdits) {
  Model model = LegacyModel(
      "var x, y, z: f32[-1]\nfeed(X=feed) -> (Out=x) {col=0}\nround(X=x) -> (Out=y)\nrelu(X=y) -> "
      "(Out=z)\nfetch(X=z) -> (Out=fetch) {col=0}");
  const auto rounded = [](const Model& each, const char* input, const RunOptions& options = {}) {
    return pir::Run(each, Feeds{{input, Floats({2}, {0.5, 2.5})}}, options)[0].tensor.ToDoubles();
  };
  EXPECT_THAT(rounded(model, "x"), ElementsAre(1, 3));
  const Renaming renaming = {"x", "in"};
  Rename(model, {&renaming, 1});
  const std::string y = "y";
  EXPECT_THAT(rounded(Extract(model, {}, {&y, 1}), "in"), ElementsAre(1, 3));
  EXPECT_THAT(rounded(model, "in", {.outputs = {"%0"}}), ElementsAre(0.5, 2.5));
  // An edit of the bare program must not be lost to the file.
  Operation* const fetch = model.program.block()->last();
  fetch->set_operand(0, model.program.block()->first()->result(0));
  EXPECT_THAT(rounded(model, "in"), ElementsAre(0.5, 2.5));
}

TEST_F(Running, StopsAtItsLimitsAndShowsProgress) {
  const Model loop = LoadModel(PIRKIT_SOURCE_DIR "/examples/loop.pdmodel");
  EXPECT_THAT(ErrorOf([&] { pir::Run(loop, {}, {.random_weights = true, .max_steps = 0}); }),
              HasSubstr("--max-steps"));
  const Model model = Load(Product());
  EXPECT_THAT(ErrorOf([&] { pir::Run(model, ones, {.max_memory = 4}); }),
              HasSubstr("--max-memory"));
  EXPECT_THAT(ErrorOf([&] { pir::Run(model, {}, {.input_shapes = {{"x", {1 << 30, 2}}}}); }),
              HasSubstr("cannot seed the feed 'x'"));
  std::vector<uint64_t> left;
  pir::Run(model, ones,
           {.progress = [&](uint64_t done, uint64_t total) { left.push_back(total - done); }});
  EXPECT_THAT(left, ElementsAre(5, 4, 3, 2, 1, 0));
}

TEST_F(Running, SeedsFollowTheSeedAndTheGivenShape) {
  const auto x = [&](const RunOptions& options) { return Seeded(Product(), options)[0].tensor; };
  EXPECT_EQ(x({}).ToDoubles(), x({}).ToDoubles());
  EXPECT_NE(x({}).ToDoubles(), x({.seed = 1}).ToDoubles());
  EXPECT_THAT(x({.input_shapes = {{"x", {5, -1}}}}).shape(), ElementsAre(5, 2));
  EXPECT_THAT(ErrorOf([&] { x({.input_shapes = {{"x", {5, 3}}}}); }),
              HasSubstr("cannot take [5, 3]"));
  EXPECT_THAT(ErrorOf([&] { x({.input_shapes = {{"xx", {5}}}}); }), HasSubstr("did you mean 'x'"));
}

TEST_F(Running, SeedsIdsWithinTheirTableAndSequences) {
  Net net;
  const Net::Node rows = net.Op("embedding", {net.In("ids", "-1xi64"), net.Param("table", {40, 2})},
                                "padding_idx:-1,sparse:false", "-1x2xf32");
  net.Out("y", net.Op("sequence_softmax", {net.Matmul(rows, net.Param("w", {2, 1}), "-1x1xf32")}));
  const Feeds feeds = Seeded(net);
  ASSERT_EQ(feeds.size(), 2);
  EXPECT_THAT(feeds[0].tensor.ToDoubles(),
              AllOf(Each(AllOf(Ge(0), Lt(40))), testing::Contains(Gt(1))));
  EXPECT_EQ(feeds[1].name, "ids@lod");
  EXPECT_THAT(feeds[1].tensor.ToDoubles(), ElementsAre(0, 2, 6));
}

TEST_F(Running, SeedsTheSizeOfAnImageAndItsRatio) {
  Net net;
  net.Out("image", net.In("a", "-1x-1x-1x-1xf32"));
  const Net::Node size = net.In("b", "-1x2xf32");
  net.Out("original", net.Op("divide", {size, net.In("c", "-1x2xf32")}));
  const Feeds feeds = Seeded(net);
  EXPECT_THAT(feeds[0].tensor.shape(), ElementsAre(1, 3, 64, 64));
  EXPECT_THAT(feeds[1].tensor.ToDoubles(), ElementsAre(64, 64));
  EXPECT_THAT(feeds[2].tensor.ToDoubles(), Each(AllOf(Ge(0.8), Lt(1.25))));
}

TEST_F(Running, SeedsCountsThatAddUpToTheBoxes) {
  Net net;
  const std::vector<Net::Node> operands = {net.In("x", "2x1x4x4xf32"), net.In("boxes", "5x4xf32"),
                                           net.In("counts", "2xi32")};
  net.Out("y", net.Op("roi_align", operands, "", "5x1x1x1xf32"));
  EXPECT_THAT(Seeded(net)[2].tensor.ToDoubles(), ElementsAre(2, 3));
}

TEST_F(Running, TriesOtherSizesAndValues) {
  Net net;
  net.Out("y", net.Matmul(net.Op("log", {net.In("x", "-1x-1xf32")}), net.Param("w", {13, 5}),
                          "-1x5xf32"));
  const Net::Node counts = net.In("n", "20xi64");
  net.Out("z", net.Op("floor_divide", {counts, counts}));
  const Feeds feeds = Seeded(net);
  EXPECT_THAT(feeds[0].tensor.shape(), ElementsAre(1, 13));
  EXPECT_THAT(feeds[0].tensor.ToDoubles(), Each(Gt(0)));
  EXPECT_THAT(feeds[1].tensor.ToDoubles(), Each(Gt(0)));

  Net hopeless;
  const Net::Node n = hopeless.In("n", "-1xi64");
  hopeless.Out("z", hopeless.Op("floor_divide", {n, hopeless.Op("subtract", {n, n})}));
  EXPECT_THAT(ErrorOf([&] { Seeded(hopeless); }),
              AllOf(HasSubstr("pd_op.floor_divide"), HasSubstr("'n' was seeded as int64[1]")));
}

TEST_F(Running, SeededWeightsKeepADeepNetworkAlive) {
  Net net;
  Net::Node x = net.In("x", "4x32xf32");
  // Left to themselves, the values would grow a hundredfold in each layer.
  for (int i = 0; i < 60; ++i)
    x = net.Scale(net.Op("relu", {net.Matmul(x, net.Param(fmt::format("w{}", i), {32, 32}))}), 150);
  net.Out("y", net.Op("divide", {x, net.Op("sqrt", {net.Param("variance", {32})})}));
  const std::vector<double> y =
      pir::Run(Load(net), {}, {.random_weights = true})[0].tensor.ToDoubles();
  EXPECT_THAT(y, AllOf(Each(AllOf(Ge(0), Lt(1e4))), testing::Contains(Gt(1))));
}

TEST_F(Running, GivesAListAsOneArray) {
  const auto pair_with = [](const std::string& shape, const std::string& type) {
    return LoadModelFromBytes(fmt::format(R"({{
(%0) = "pd_op.full" () {{dtype:float32,place:Place(cpu),shape:[1],value:1}} : () -> tensor<1xf32>
(%1) = "pd_op.full" () {{dtype:float32,place:Place(cpu),shape:[{0}],value:2}} : () -> {1}
(%2) = "builtin.combine" (%0, %1) {{}} : (tensor<1xf32>, {1}) -> vec[tensor<1xf32>,{1}]
}})",
                                          shape, type));
  };
  const Tensor both = pir::Run(pair_with("1", "tensor<1xf32>"), {}, {.outputs = {"%2"}})[0].tensor;
  EXPECT_THAT(both.shape(), ElementsAre(2, 1));
  EXPECT_THAT(both.ToDoubles(), ElementsAre(1, 2));
  EXPECT_THAT(ErrorOf([&] { pir::Run(pair_with("3", "tensor<3xf32>"), {}, {.outputs = {"%2"}}); }),
              HasSubstr("different types"));
}

}  // namespace
}  // namespace pir
