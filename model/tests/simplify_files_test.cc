// Simplifying from file to file, and programs with regions.
#include "model/tests/simplifying.h"
#include "transform/simplify/simplify.h"

namespace pir {
namespace {

using testing::HasSubstr;

class SimplifiedFiles : public Simplifying {
 protected:
  static Layers NormalisedConv() {
    Layers net;
    const Net::Node x = net.In("x", "-1x3x4x4xf32");
    net.Weight({5});
    const Net::Node y = net.Norm(net.Conv(x, net.Weight({3, 3, 1, 1})), 3);
    net.Out("y", net.Op("relu", {net.Op("assign", {net.Op("assign", {y})})}));
    return net;
  }

  std::string LeftOfText(const std::string& body) const {
    std::string text;
    for (const char c : body)
      text += c == 'T' ? "tensor<1xf32>" : c == 'B' ? "tensor<1xb>" : std::string(1, c);
    return Left(Net("(%x) = \"pd_op.feed\" () {col:0,name:\"x\"} : () -> tensor<1xf32>\n" + text));
  }
};

TEST_F(SimplifiedFiles, AreCheckedAndSettledInEachFormat) {
  Load(NormalisedConv());
  for (const std::string& format : {".json"s, ".pdmodel"s, ".pir"s}) {
    const std::string notes = Run("net.pir", "a/m" + format, {.check = true, .simplify = true});
    EXPECT_THAT(notes, HasSubstr("1 op folded into the weights of the layer before [batch-norm]"));
    EXPECT_THAT(notes, HasSubstr("13 ops before, 7 after"));
    EXPECT_EQ(OpsOf(LoadModel(root / ("a/m" + format)).program), "conv2d add relu");
    EXPECT_THAT(Run("a/m" + format, "b/m" + format, {.simplify = true}),
                HasSubstr("7 ops before, 7 after"));
    EXPECT_EQ(Files("a"), Files("b"));
  }
}

TEST_F(SimplifiedFiles, StillFitTheWeightsThatTheyCameWithout) {
  const Model original = Load(NormalisedConv());
  Run("net.pir", "bare/m.pdmodel");
  fs::rename(root / "bare/m.pdiparams", root / "kept.pdiparams");
  for (const std::string& name : {"out/m.json"s, "out/m.pdmodel"s}) {
    EXPECT_THAT(Run("bare/m.pdmodel", name, {.simplify = true}), HasSubstr("without the weights"));
    const Model model = LoadModel(root / name, {.params = root / "kept.pdiparams"});
    EXPECT_THAT(OpsOf(model.program), testing::MatchesRegex("conv2d batch_norm_? relu"));
    EXPECT_EQ(Check(original, model).agreement, Agreement::kSame);
  }
}

TEST_F(SimplifiedFiles, KeepTheirCalibration) {
  Put("m.pdmodel", legacy::Write(legacy::ParseText(R"(var feed: feed_holder persistable
      var fetch: fetch_holder persistable
      var x, y, z: f32[1]
      feed(X=feed) -> (Out=x) {col=0}
      assign(X=x) -> (Out=y)
      relu(X=y) -> (Out=z) {out_threshold=2.5}
      fetch(X=z) -> (Out=fetch) {col=0})")));
  EXPECT_THAT(Run("m.pdmodel", "out.pdmodel", {.simplify = true}),
              HasSubstr("warning: the model is not simplified"));
  EXPECT_EQ(Get("out.pdmodel"), Get("m.pdmodel"));
  EXPECT_THAT(Run("m.pdmodel", "out.json", {.simplify = true}), HasSubstr("4 ops before, 3 after"));
}

TEST_F(SimplifiedFiles, LoseABranchThatIsNeverTaken) {
  EXPECT_EQ(LeftOfText(R"(
    (%no) = "pd_op.full" () {dtype:bool,place:Place(cpu),shape:[1],value:0} : () -> B
    (%yes) = "pd_op.logical_not" (%no) {} : (B) -> B
    (%y) = "pd_op.if" (%yes) {} : (B) -> T {
      (%a) = "pd_op.sin" (%x) {} : (T) -> T
      () = "cf.yield" (%a) {} : (T) ->
    } {
      (%b) = "pd_op.cos" (%x) {} : (T) -> T
      () = "cf.yield" (%b) {} : (T) ->
    }
    (%out) = "pd_op.fetch" (%y) {col:0,name:"y"} : (T) -> T
  )"),
            "sin");
}

TEST_F(SimplifiedFiles, KeepWhatALoopWrites) {
  EXPECT_EQ(LeftOfText(R"(
    (%i) = "pd_op.full" () {dtype:float32,place:Place(cpu),shape:[1],value:1} : () -> T
    (%one) = "pd_op.full" () {dtype:float32,place:Place(cpu),shape:[1],value:1} : () -> T
    (%end) = "pd_op.full" () {dtype:float32,place:Place(cpu),shape:[1],value:4} : () -> T
    (%go) = "pd_op.less_than" (%i, %end) {} : (T, T) -> B
    (%y) = "pd_op.while" (%go, %x) {} : (B, T) -> T {
      ^%carried {} : T
      (%next) = "pd_op.add_" (%i, %one) {} : (T, T) -> T
      (%copy) = "pd_op.assign" (%i) {} : (T) -> T
      (%product) = "pd_op.multiply" (%carried, %copy) {} : (T, T) -> T
      (%same) = "pd_op.assign" (%product) {} : (T) -> T
      (%more) = "pd_op.less_than" (%i, %end) {} : (T, T) -> B
      () = "cf.yield" (%more, %same) {} : (B, T) ->
    }
    (%out) = "pd_op.fetch" (%y) {col:0,name:"y"} : (T) -> T
  )"),
            "less_than while add_ assign multiply less_than");
}

TEST_F(SimplifiedFiles, KeepTheResultsOfAProgramWithoutOutputs) {
  Layers net;
  net.Op("relu", {net.Op("assign", {net.In("x", "2xf32")})});
  Model model = Load(net);
  Simplify(model);
  EXPECT_EQ(OpsOf(model.program), "relu");
}

TEST_F(SimplifiedFiles, FoldOnlyWhatTheCallerAllows) {
  Layers net;
  const Net::Node known = net.Op("exp", {net.Op("sin", {net.Full(1)})});
  net.Out("y", net.Op("add", {net.In("x", "1xf32"), known}));
  Program program = Parse(net.text());
  const transform::FoldOptions options{
      [](const Operation& op) { return op.name() == "pd_op.sin"; }};
  EXPECT_TRUE(transform::FoldConstants(program, SpecTable::Builtin(), options));
  EXPECT_EQ(OpsOf(program), "exp add");
  EXPECT_FALSE(transform::FoldConstants(program, SpecTable::Builtin(), options));
}

}  // namespace
}  // namespace pir
