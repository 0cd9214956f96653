// Telling whether two models compute the same, and where they part.
#include <pirkit/ir/text.h>

#include "model/tests/net.h"

namespace pir {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Node = Net::Node;

class Checking : public NetFiles {
 protected:
  // What the middle one of five layers does after its product, and how it departs from its weight.
  struct Middle {
    std::function<Node(Net&, const Node&)> then = [](Net& net, const Node& x) {
      return net.Op("tanh", {x});
    };
    double nudge = 0;
    double gain = 1;
  };

  static Net Layers(const Middle& middle) {
    Net net;
    Node x = net.In("x", "-1x8xf32");
    for (int i = 0; i < 5; ++i) {
      std::vector<double> w = Wave(64, i);
      for (double& element : w) element *= i == 2 ? middle.gain / 2 : 0.5;
      if (i == 2) w[11] += middle.nudge;
      x = net.Matmul(x, net.Param(fmt::format("w{}", i), {8, 8}, w));
      x = i == 2 ? middle.then(net, x) : net.Op("tanh", {x});
    }
    net.Out("y", x);
    return net;
  }
  static Middle Then(const std::string& op, const std::string& attributes = "") {
    return {[=](Net& net, const Node& x) { return net.Op(op, {x}, attributes); }};
  }
  // The same number, with other rounding.
  static Node Rounded(Net& net, const Node& x) { return net.Scale(net.Scale(x, 0.1), 10); }

  CheckReport Compare(const Net& a, const Net& b,
                      const std::vector<NamedTensor>& feeds = {}) const {
    return Check(Load(a, "a"), Load(b, "b"), feeds);
  }
  // The parting of two models that must differ.
  CheckReport::Parting PartingOf(const Net& a, const Net& b) const {
    const CheckReport report = Compare(a, b);
    EXPECT_EQ(report.agreement, Agreement::kDifferent) << report.ToString();
    return report.parting.value_or(CheckReport::Parting());
  }
};

TEST_F(Checking, FindsAModelEqualToItself) {
  const CheckReport report = Compare(Layers({}), Layers({}));
  EXPECT_EQ(report.ToString(), "the models agree\n  output 'y': equal\n");
  EXPECT_THAT(report.ToJson(), HasSubstr(R"({"version":1,"same":true,"agreement":"same",)"));
}

TEST_F(Checking, NamesAChangedOpInBoth) {
  const CheckReport::Parting parting = PartingOf(Layers({}), Layers(Then("sin")));
  EXPECT_EQ(parting.ops[0].op, "pd_op.tanh");
  EXPECT_EQ(parting.ops[0].value, "%9");
  EXPECT_EQ(parting.ops[1].op, "pd_op.sin");
  EXPECT_EQ(parting.ops[1].location.line(), 11);
  EXPECT_DOUBLE_EQ(parting.gap.error, std::abs(parting.gap.elements[0] - parting.gap.elements[1]));
  EXPECT_NEAR(std::sin(std::atanh(parting.gap.elements[0])), parting.gap.elements[1], 1e-5);
}

TEST_F(Checking, NamesAnOpThatDoesNothing) {
  const CheckReport::Parting parting = PartingOf(Layers({}), Layers(Then("assign")));
  EXPECT_EQ(parting.ops[0].op, "pd_op.tanh");
  EXPECT_EQ(parting.ops[1].op, "pd_op.assign");
}

TEST_F(Checking, NamesAChangedWeight) {
  for (const double nudge : {0.5, 0.02}) {
    const CheckReport::Parting parting = PartingOf(Layers({}), Layers({.nudge = nudge}));
    EXPECT_EQ(parting.ops[1].value, "%8");
    EXPECT_THAT(parting.gap.place, ElementsAre(0, 3));
    EXPECT_THAT(parting.causes,
                ElementsAre(testing::ContainsRegex("the weight 'w2' differs: .* at \\[1,3\\]")));
  }
}

TEST_F(Checking, LetsASlightChangeAndAnUnusedElementPass) {
  EXPECT_EQ(Compare(Layers({}), Layers({.gain = 1.0001})).agreement, Agreement::kSame);
  const CheckReport unused =
      Compare(Layers({}), Layers({.nudge = 1}), {{"x", Floats({1, 8}, std::vector<double>(8))}});
  EXPECT_EQ(unused.agreement, Agreement::kSame);
  EXPECT_THAT(unused.notes,
              ElementsAre(HasSubstr("'w2' differs, which these outputs do not show")));
}

TEST_F(Checking, NamesAChangedAttributeOrConstant) {
  const auto scaled = [](double factor, double bias) {
    return Layers({[=](Net& net, const Node& x) { return net.Scale(x, factor, bias); }});
  };
  EXPECT_THAT(PartingOf(scaled(2, 0), scaled(2, 0.5)).causes,
              ElementsAre("the attribute bias is 0 against 0.5"));
  EXPECT_THAT(PartingOf(scaled(2, 0), scaled(3, 0)).causes,
              ElementsAre(HasSubstr("operand 1, from pd_op.full, differs")));
}

TEST_F(Checking, SeesThroughAFoldedFactor) {
  const Net plain =
      Layers({[](Net& net, const Node& x) { return net.Op("tanh", {net.Scale(x, 1.3)}); }});
  EXPECT_EQ(Compare(plain, Layers({.gain = 1.3})).agreement, Agreement::kSame);
  // The fold comes first and changes a weight, but the fault is the op after it.
  Middle faulty = Then("sin");
  faulty.gain = 1.3;
  const CheckReport::Parting parting = PartingOf(plain, Layers(faulty));
  EXPECT_EQ(parting.ops[0].op, "pd_op.tanh");
  EXPECT_EQ(parting.ops[1].op, "pd_op.sin");
}

TEST_F(Checking, ExcusesRoundingThatGrows) {
  const auto chaos = [](bool is_rounded, const std::string& last) {
    Net net;
    Node x = net.In("x", "64xf32");
    if (is_rounded) x = Rounded(net, x);
    for (int i = 0; i < 20; ++i) x = net.Op(i == 2 ? last : "sin", {net.Scale(x, 4)});
    net.Out("y", x);
    return net;
  };
  const CheckReport report = Compare(chaos(false, "sin"), chaos(true, "sin"));
  EXPECT_EQ(report.agreement, Agreement::kRounding);
  EXPECT_GT(report.outputs[0].gap.count, 0);
  EXPECT_EQ(PartingOf(chaos(false, "sin"), chaos(true, "cos")).ops[1].op, "pd_op.cos");
}

TEST_F(Checking, ExcusesATieButNoOtherFlip) {
  const auto choice = [](double bias) {
    Net net;
    const Node scores = net.Op("add", {net.In("x", "2xf32"), net.Param("b", {2}, {1, bias})});
    const Node best = net.Op("argmax", {scores, net.Full(0, "int64", "i64")},
                             "dtype:int64,flatten:false,keepdims:true", "1xi64");
    net.Out("y", net.Op("exp", {net.Op("cast", {best}, "dtype:float32", "1xf32")}));
    return net;
  };
  const std::vector<NamedTensor> zeros = {{"x", Floats({2}, {0, 0})}};
  const CheckReport tie = Compare(choice(1), choice(1 + 2e-7), zeros);
  EXPECT_EQ(tie.agreement, Agreement::kRounding);
  EXPECT_THAT(tie.ToString(), HasSubstr("= pd_op.argmax"));
  const CheckReport flip = Compare(choice(1), choice(1.01), zeros);
  EXPECT_EQ(flip.agreement, Agreement::kDifferent);
  EXPECT_THAT(flip.ToJson(), HasSubstr(R"("op":"pd_op.add")"));
  // The same index wins, but only by luck.
  EXPECT_THAT(Compare(choice(1), choice(0.5), zeros).ToString(),
              HasSubstr("the models differ\n  output 'y': equal\nthey first part at"));
}

TEST_F(Checking, ExcusesDrawsButNotAnotherDistribution) {
  const auto noisy = [](int skipped, double most) {
    Net net;
    const auto draw = [&](double bound) {
      const Node shape =
          net.Op("full_int_array", {}, "dtype:int64,place:Place(cpu),value:[500]", "1xi64");
      return net.Op("uniform", {shape, net.Full(0), net.Full(bound)},
                    "dtype:float32,place:Place(cpu),seed:0", "500xf32");
    };
    Node x = net.In("x", "500xf32");
    for (int i = 0; i < skipped; ++i) x = net.Op("add", {x, net.Scale(draw(1), 0)});
    net.Out("y", net.Op("add", {x, draw(most)}));
    return net;
  };
  EXPECT_EQ(Compare(noisy(0, 1), noisy(0, 1)).agreement, Agreement::kSame);
  EXPECT_EQ(Compare(noisy(0, 1), noisy(1, 1)).agreement, Agreement::kRandom);
  EXPECT_EQ(Compare(noisy(0, 1), noisy(0, 5)).agreement, Agreement::kDifferent);
}

TEST_F(Checking, MatchesByNameOrElseByColumn) {
  const auto ports = [](const std::string& first, const std::string& second, bool is_turned) {
    Net net;
    Node x = net.In(first, "3xf32");
    Node y = net.In(second, "3xf32");
    if (is_turned) std::swap(x, y);
    const Node outputs[] = {net.Op("subtract", {x, y}), net.Op("exp", {x})};
    net.Out(first + "_out", outputs[is_turned ? 1 : 0]);
    net.Out(second + "_out", outputs[is_turned ? 0 : 1]);
    return net;
  };
  EXPECT_EQ(Compare(ports("a", "b", false), ports("b", "a", true)).agreement, Agreement::kSame);
  EXPECT_EQ(Compare(ports("a", "b", false), ports("c", "d", false)).agreement, Agreement::kSame);
  EXPECT_EQ(Compare(ports("a", "b", false), ports("c", "d", true)).agreement,
            Agreement::kDifferent);
  EXPECT_THAT(ErrorOf([&] { Compare(ports("a", "b", false), Layers({})); }),
              HasSubstr("neither by name nor by column"));
}

TEST_F(Checking, ComparesTypesAndTheNumberOfOutputs) {
  const auto cast = [](const std::string& dtype, const std::string& type, int outputs) {
    Net net;
    const Node y = net.Op("cast", {net.In("x", "2xf32")}, "dtype:" + dtype, type);
    for (int i = 0; i < outputs; ++i) net.Out(fmt::format("y{}", i), y);
    return net;
  };
  EXPECT_THAT(Compare(cast("float32", "2xf32", 1), cast("float64", "2xf64", 1)).ToString(),
              HasSubstr("differ\n  output 'y0': float32[2] against float64[2]"));
  EXPECT_THAT(Compare(cast("float32", "2xf32", 1), cast("float32", "2xf32", 2)).ToString(),
              HasSubstr("outputs differ: 1 against 2"));
}

TEST_F(Checking, SharesSeededWeightsAndSizes) {
  const auto bare = [](const std::string& weight, const std::string& type) {
    Net net;
    net.Out("y", net.Matmul(net.In("x", type), net.Param(weight, {4, 4})));
    return net;
  };
  const CheckReport report = Compare(bare("w", "-1x4xf32"), bare("renamed", "7x4xf32"));
  EXPECT_EQ(report.agreement, Agreement::kSame);
  EXPECT_EQ(report.outputs[0].gap.types[0], "float32[7,4]");
  EXPECT_THAT(report.notes, ElementsAre(HasSubstr("neither model has weights")));
}

TEST_F(Checking, LooksInsideALoop) {
  const auto loop = [](const std::string& op) {
    return LoadModelFromBytes(R"({
(%0) = "pd_op.feed" () {col:0,name:"x"} : () -> tensor<4xf32>
(%1) = "pd_op.full" () {dtype:float32,place:Place(cpu),shape:[1],value:1} : () -> tensor<1xf32>
(%2) = "pd_op.full" () {dtype:float32,place:Place(cpu),shape:[1],value:4} : () -> tensor<1xf32>
(%3) = "pd_op.less_than" (%1, %2) {} : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xb>
(%4, %5) = "pd_op.while" (cond=%3, inputs=%1, %0) {
^%arg_0 {}, %arg_1 {}
(%6) = "pd_op.add" (%arg_0, %1) {} : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
(%7) = "pd_op.cos" (%arg_1) {} : (tensor<4xf32>) -> tensor<4xf32>
(%8) = "pd_op.)" + op + R"(" (%7) {} : (tensor<4xf32>) -> tensor<4xf32>
(%9) = "pd_op.less_than" (%6, %2) {} : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xb>
() = "cf.yield" (%9, %6, %8) {} : (tensor<1xb>, tensor<1xf32>, tensor<4xf32>) ->
}
(%10) = "pd_op.fetch" (%5) {col:0,name:"y"} : (tensor<4xf32>) -> tensor<4xf32>
})");
  };
  EXPECT_THAT(Check(loop("tanh"), loop("sin")).ToString(), HasSubstr("%8 = pd_op.tanh\n"));
}

TEST_F(Checking, NamesALegacyOpAndItsVariable) {
  const auto old = [](const std::string& op) {
    return LoadModelFromBytes(legacy::Write(
        legacy::ParseText("var feed: feed_holder persistable\nvar x, y, z: f32[3]\nfeed(X=feed) -> "
                          "(Out=x) {col=0}\n" +
                          op + "(X=x, Y=x) -> (Out=y) {axis=-1}\nsin(X=y) -> (Out=z)")));
  };
  EXPECT_THAT(
      Check(old("elementwise_add"), old("elementwise_mul"), {}, {.outputs = {"z"}}).ToString(),
      HasSubstr("block 0, op 1: %1 = pd_op.multiply, from elementwise_mul, which gives 'y'"));
}

TEST_F(Checking, ConversionWritesOnlyWhatItHasChecked) {
  Load(Layers({}), "a");
  EXPECT_THAT(Run("a.pir", "out/a.pdmodel", {.check = true}),
              HasSubstr("the models agree [check]"));
  EXPECT_THAT(Run("a.pir", "out/b.json", {.load = {.target = Release::k3_0}, .check = true}),
              HasSubstr("the models agree [check]"));
  // Paddle's own translation rounds halves to the even neighbour, which 2.6 does not.
  Put("halves.pdmodel",
      legacy::Write(legacy::ParseText(
          "var fetch: fetch_holder persistable\nvar x, y: f32[1]\nfill_constant() -> (Out=x) "
          "{dtype=5, shape=[1], value=2.5}\nround(X=x) -> (Out=y)\nfetch(X=y) -> (Out=fetch) "
          "{col=0}")));
  EXPECT_THAT(Run("halves.pdmodel", "right/m.json", {.check = true}),
              HasSubstr("the models agree"));
  EXPECT_THAT(Run("halves.pdmodel", "wrong/m.json", {.load = {.like_paddle = true}, .check = true}),
              testing::AllOf(HasSubstr("the models differ, so nothing is written"),
                             HasSubstr("pd_op.round")));
  EXPECT_FALSE(fs::exists(root / "wrong"));
  PutModel();
  EXPECT_THAT(Run("in/m.pdmodel", "none/m.json", {.check = true}), HasSubstr("cannot be checked"));
  EXPECT_FALSE(fs::exists(root / "none"));
}

}  // namespace
}  // namespace pir
