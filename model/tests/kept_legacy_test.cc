// An edit from .pdmodel to .pdmodel changes only what was asked.
#include <string>
#include <vector>

#include <pirkit/analysis/verifier.h>
#include <pirkit/model/edit.h>

#include "model/differences.h"
#include "model/tests/model_files.h"
#include "translate/legacy/document.h"

namespace pir {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kHolders =
    "var feed: feed_holder persistable\nvar fetch: fetch_holder persistable\n";

constexpr std::string_view kCalibrated = R"(
  var x, h, y: f32[-1,1]
  var a, b: f32[1] persistable
  feed(X=feed) -> (Out=x) {col=0}
  elementwise_mul(X=x, Y=a) -> (Out=h) {axis=-1, out_threshold=2.5, a_quant_scale=[1.0]}
  elementwise_add(X=h, Y=b) -> (Out=y) {axis=-1, skip_quant=true}
  fetch(X=y) -> (Out=fetch) {col=0}
)";

constexpr std::string_view kTwoMarkers = R"(
  var p, q, "save_infer_model/scale_0", "save_infer_model/scale_1": f32[1]
  feed(X=feed) -> (Out=q) {col=1}
  feed(X=feed) -> (Out=p) {col=0}
  scale(X=p) -> (Out="save_infer_model/scale_0") {bias=0.0, bias_after_scale=true, scale=1.0}
  scale(X=q) -> (Out="save_infer_model/scale_1") {bias=0.0, bias_after_scale=true, scale=1.0}
  fetch(X="save_infer_model/scale_0") -> (Out=fetch) {col=0}
  fetch(X="save_infer_model/scale_1") -> (Out=fetch) {col=1}
)";

constexpr std::string_view kOverwriting = R"(
  var x, h, y: f32[1]
  feed(X=feed) -> (Out=x) {col=0}
  exp(X=x) -> (Out=h)
  abs(X=h) -> (Out=y)
  tanh(X=y) -> (Out=h)
  fetch(X=h) -> (Out=fetch) {col=0}
)";

class KeptLegacy : public ModelFiles {
 protected:
  Model Open(std::string_view text, bool has_weights = false) const {
    Put("m.pdmodel", legacy::Write(legacy::ParseText(std::string(kHolders).append(text))));
    if (has_weights) Put("m.pdiparams", weights);
    return LoadModel(root / "m.pdmodel");
  }
  Model Renamed(std::string_view text, const std::vector<Renaming>& renamings) const {
    Model model = Open(text);
    Rename(model, renamings);
    return model;
  }
  static Model Cut(const Model& model, const std::vector<std::string>& inputs,
                   const std::vector<std::string>& outputs) {
    return Extract(model, inputs, outputs);
  }

  // The saved program's text. The notes of saving go to `notes`.
  std::string Saved(const Model& model) {
    notes.clear();
    for (const Diagnostic& note : SaveModel(model, root / "n.pdmodel")) notes += note.ToString();
    EXPECT_THAT(Verify(LoadModel(root / "n.pdmodel").program, {.strict = true}),
                testing::IsEmpty());
    const std::string bytes = Get("n.pdmodel");
    return legacy::PrintText(legacy::Read(bytes));
  }
  // Likewise, as "type(inputs>outputs) " for each op of the top block, without the holders.
  std::string SavedOps(const Model& model) {
    Saved(model);
    EXPECT_THAT(notes, Not(HasSubstr("anew")));
    legacy::Document document(Get("n.pdmodel"));
    std::string ops;
    for (legacy::wire::Op& op : *document.top().mutable_ops()) {
      std::string names[2];
      legacy::ForEachName(op, [&](const std::string& name, bool is_written) {
        std::string& list = names[is_written ? 1 : 0];
        if (name != op.type()) list += (list.empty() ? "" : ",") + name;
      });
      ops += op.type() + "(" + names[0] + ">" + names[1] + ") ";
    }
    return ops;
  }

  std::string notes;
};

TEST_F(KeptLegacy, ARenameAndItsReverseGiveTheSameBytes) {
  Open(kCalibrated, true);
  legacy::Document document(Get("m.pdmodel"));
  legacy::wire::Op& op = *document.top().mutable_ops(1);
  legacy::SetAttribute(op, "op_callstack", {legacy::AttrKind::kStrings, {}, {"net.py:1"}});
  op.mutable_unknown_fields()->append("\xF0\x01\x07");
  Put("m.pdmodel", document.Write());

  Model model = LoadModel(root / "m.pdmodel");
  Rename(model, std::vector<Renaming>{{"x", "image"}, {"a", "c"}, {"y", "score"}});
  EXPECT_EQ(SavedOps(model),
            "feed(>image) elementwise_mul(image,c>h) elementwise_add(h,b>score) fetch(score>) ");
  EXPECT_THAT(Saved(model), HasSubstr("c_quant_scale"));
  EXPECT_EQ(Get("n.pdiparams"), Record('b') + Record('a'));
  model = LoadModel(root / "n.pdmodel");
  Rename(model, std::vector<Renaming>{{"image", "x"}, {"c", "a"}, {"score", "y"}});
  SaveModel(model, root / "back.pdmodel");
  EXPECT_EQ(Get("back.pdmodel"), Get("m.pdmodel"));
  EXPECT_EQ(Get("back.pdiparams"), weights);
}

TEST_F(KeptLegacy, AVariableWithTwoRolesIsCopiedWhenTheyPart) {
  const std::string_view text = R"(
    var x: f32[1]
    feed(X=feed) -> (Out=x) {col=0}
    relu(X=x) -> (Out=x)
    fetch(X=x) -> (Out=fetch) {col=0})";
  EXPECT_EQ(SavedOps(Renamed(text, {{"x", "z"}})), "feed(>z) relu(z>z) assign(z>x) fetch(x>) ");
  EXPECT_EQ(SavedOps(Renamed(text, {{"output:x", "z"}})),
            "feed(>x) relu(x>x) assign(x>z) fetch(z>) ");
  EXPECT_EQ(SavedOps(Renamed(text, {{"x", "z"}, {"output:x", "z"}})),
            "feed(>z) relu(z>z) fetch(z>) ");
}

TEST_F(KeptLegacy, AnUnusedWeightStaysAndMakesRoom) {
  Put("m.pdmodel", Legacy("a", ", c"));
  Put("m.pdiparams", weights + Record('c'));
  Model model = LoadModel(root / "m.pdmodel");
  Rename(model, std::vector<Renaming>{{"a", "c"}});
  EXPECT_THAT(Saved(model), HasSubstr("c_1"));
  EXPECT_EQ(Get("n.pdiparams"), Record('b') + Record('a') + Record('c'));
  Rename(model, std::vector<Renaming>{{"x", "feed"}});
  EXPECT_THAT([&] { Saved(model); }, testing::ThrowsMessage<Error>(HasSubstr("reserves the name")));
}

TEST_F(KeptLegacy, OutputsKeepTheirOrderInJitLoad) {
  const std::string first = "save_infer_model/scale_0";
  const std::string second = "save_infer_model/scale_1";
  EXPECT_EQ(
      SavedOps(Renamed(kTwoMarkers, {{first, "y"}})),
      "feed(>q) feed(>p) scale(p>y) fetch(y>) scale(q>" + second + ") fetch(" + second + ">) ");
  EXPECT_EQ(SavedOps(Cut(Open(kTwoMarkers), {"q", "p"}, {second, first})),
            "feed(>p) feed(>q) scale(q>" + second + ") fetch(" + second + ">) scale(p>" + first +
                ") fetch(" + first + ">) ");
  // The op that writes `y` must not pass for a marker.
  EXPECT_THAT(SavedOps(Renamed(kCalibrated, {{"y", first}})),
              HasSubstr("(h,b>y) scale(y>" + first + ") fetch("));
}

TEST_F(KeptLegacy, ACutKeepsItsOpsWhole) {
  const Model model = Open(kCalibrated, true);
  EXPECT_EQ(SavedOps(Cut(model, {}, {"h"})), "feed(>x) elementwise_mul(x,a>h) fetch(h>) ");
  EXPECT_THAT(Saved(Cut(model, {}, {"h"})), HasSubstr("out_threshold=2.5"));
  EXPECT_EQ(Get("n.pdiparams"), Record('a'));
  EXPECT_EQ(SavedOps(Cut(model, {"h"}, {"y"})), "feed(>h) elementwise_add(h,b>y) fetch(y>) ");
  EXPECT_EQ(Get("n.pdiparams"), Record('b'));
  EXPECT_EQ(SavedOps(Cut(model, {"x", "a"}, {"y"})),
            "feed(>a) feed(>x) elementwise_mul(x,a>h) elementwise_add(h,b>y) fetch(y>) ");
  EXPECT_EQ(Get("n.pdiparams"), Record('b'));
}

TEST_F(KeptLegacy, AWeightThatWasCutAwayGivesUpItsName) {
  Model tail = Cut(Open(kCalibrated, true), {"h"}, {"y"});
  Rename(tail, std::vector<Renaming>{{"b", "a"}});
  Rename(tail, std::vector<Renaming>{{"a", "c"}});
  EXPECT_EQ(SavedOps(tail), "feed(>h) elementwise_add(h,c>y) fetch(y>) ");
  EXPECT_EQ(Get("n.pdiparams"), Record('b'));
}

TEST_F(KeptLegacy, ACutTellsTheValuesOfAVariableApart) {
  const Model model = Open(kOverwriting);
  EXPECT_EQ(SavedOps(Cut(model, {}, {"%1"})), "feed(>x) exp(x>value_1) fetch(value_1>) ");
  EXPECT_EQ(SavedOps(Cut(model, {}, {"%1", "h"})),
            "feed(>x) exp(x>h) assign(h>value_1) abs(h>y) tanh(y>h) fetch(value_1>) fetch(h>) ");
  EXPECT_EQ(SavedOps(Cut(model, {"%1"}, {"y"})), "feed(>value_1) abs(value_1>y) fetch(y>) ");
  EXPECT_EQ(SavedOps(Cut(model, {"x", "h"}, {"y", "h"})),
            "feed(>h) feed(>x) exp(x>h_1) abs(h_1>y) fetch(y>) fetch(h>) ");
}

TEST_F(KeptLegacy, ALoopIsKeptOrDroppedWhole) {
  const Model model = LoadModel(PIRKIT_SOURCE_DIR "/examples/loop.pdmodel");
  const NameTable names = NamesOf(model);
  size_t with_loop = 0;
  size_t without = 0;
  for (const NamedValue& entry : names.entries()) {
    if (!entry.value.type().is(TypeKind::kTensor)) continue;
    const bool has_loop = SavedOps(Cut(model, {}, {entry.name})).find("while") != std::string::npos;
    EXPECT_EQ(legacy::Document(Get("n.pdmodel")).program().blocks_size() > 1, has_loop);
    ++(has_loop ? with_loop : without);
  }
  EXPECT_GT(with_loop, 0);
  EXPECT_GT(without, 0);
}

TEST_F(KeptLegacy, EditsAddUpHoweverShapesWereFixed) {
  Model model = Open(kCalibrated, true);
  SetInputShapes(model.program, std::vector<InputShape>{{"x", {3, 1}}});
  Rename(model, std::vector<Renaming>{{"x", "image"}});
  Model head = Cut(model, {}, {"h"});
  Rename(head, std::vector<Renaming>{{"h", "features"}});
  EXPECT_THAT(Saved(head),
              AllOf(HasSubstr("image, features: f32[3,1]"), HasSubstr("out_threshold")));

  EXPECT_EQ(Run("m.pdmodel", "n.pdmodel", {.input_shapes = {{"x", {5, 1}}}}), "");
  EXPECT_THAT(Saved(LoadModel(root / "m.pdmodel")), HasSubstr("x, h, y: f32[-1,1]"));
  Run("m.pdmodel", "five.pdmodel", {.input_shapes = {{"x", {5, 1}}}});
  EXPECT_THAT(Saved(LoadModel(root / "five.pdmodel")),
              AllOf(HasSubstr("x, h, y: f32[5,1]"), HasSubstr("skip_quant")));
}

TEST_F(KeptLegacy, FixedShapesLeaveAnAbsentMaskAbsent) {
  Open(R"(
    var x, y: f32[-1,3]
    feed(X=feed) -> (Out=x) {col=0}
    dropout(X=x) -> (Out=y) {dropout_prob=0.5, is_test=true, dropout_implementation="upscale_in_train"}
    fetch(X=y) -> (Out=fetch) {col=0})");
  ASSERT_EQ(Run("m.pdmodel", "fixed.pdmodel", {.input_shapes = {{"x", {2, 3}}}}), "");
  EXPECT_EQ(SavedOps(LoadModel(root / "fixed.pdmodel")), "feed(>x) dropout(x>y) fetch(y>) ");
}

TEST_F(KeptLegacy, AnUpgradeIsWrittenOnlyIfNoEditWasAsked) {
  Model model = Open(R"(
    var x, y: f32[1]
    feed(X=feed) -> (Out=x) {col=0}
    minus(X=x, Y=x) -> (Out=y)
    fetch(X=y) -> (Out=fetch) {col=0})");
  EXPECT_THAT(SavedOps(model), HasSubstr("elementwise_sub("));
  EXPECT_EQ(Run("m.pdmodel", "n.pdmodel", {.input_shapes = {{"x", {1}}}}), "");
  EXPECT_EQ(Get("n.pdmodel"), Get("m.pdmodel"));
}

TEST_F(KeptLegacy, OtherChangesAreExportedWithAWarning) {
  Model model = Open(kCalibrated, true);
  model.program.block()->OpsNamed("x")[0]->set_given_name("direct");
  EXPECT_THAT(Saved(model), HasSubstr("direct"));
  EXPECT_THAT(notes, AllOf(HasSubstr("warning: "), HasSubstr("its calibration")));
}

TEST_F(KeptLegacy, ACutAtNoVariableIsExportedWithAWarning) {
  Saved(Cut(Open(kTwoMarkers), {}, {"%2"}));  // The constant of a `scale`.
  EXPECT_THAT(notes, HasSubstr("'value_2' is no variable of its own"));
}

TEST_F(KeptLegacy, CalibrationShowsInAComparison) {
  const std::optional<Program> shown = model::WithCalibration(Open(kCalibrated));
  ASSERT_TRUE(shown);
  EXPECT_EQ(shown->block()->last()->prev()->prev()->attribute("out_threshold").as_double(), 2.5);
  EXPECT_FALSE(model::WithCalibration(Open(R"(
    var x, y: f32[1]
    relu(X=x) -> (Out=y) {with_quant_attr=false, Scale_in=1.0, mkldnn_data_type="float32"})")));
}

}  // namespace
}  // namespace pir
