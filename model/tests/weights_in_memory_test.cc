#include <pirkit/model/diff.h>
#include <pirkit/model/edit.h>

#include "model/tests/net.h"
#include "model/variable_info.h"
#include "model/weights/weight_reader.h"

namespace pir {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class WeightsInMemory : public NetFiles {
 protected:
  static Net Sum(const std::string& second) {
    Net net;
    net.Out("y", net.Op("add", {net.Param("a", {2}, {1, 2}), net.Param(second, {2}, {10, 20})}));
    return net;
  }
  static std::vector<double> Result(const Model& model) {
    return pir::Run(model, {})[0].tensor.ToDoubles();
  }
};

TEST_F(WeightsInMemory, AChangedWeightIsRunComparedAndSaved) {
  Model model = Load(Sum("b"));
  EXPECT_THAT(model::WeightReader(model.weights).Read("b").ToDoubles(), ElementsAre(10, 20));
  model.weights.in_memory["b"] = Floats({2}, {30, 40});
  EXPECT_THAT(Result(model), ElementsAre(31, 42));
  EXPECT_EQ(Diff(model, LoadModel(root / "net.pir"), {.weights = true}).weights.size(), 1U);
  const Renaming renaming[] = {{"b", "B"}};
  Rename(model, renaming);
  for (const char* const output : {"m.json", "n.pdmodel"}) {
    SaveModel(model, root / output);
    EXPECT_THAT(Result(LoadModel(root / output)), ElementsAre(31, 42));
  }
}

TEST_F(WeightsInMemory, ANewWeightGetsAnEntryInTheInfo) {
  Put("net.pdiparams.info", model::WriteVariableInfo({{"a", "}(u"}, {"b", "}(u"}}));
  Model model = Load(Sum("b"));
  model.program = LoadModelFromBytes(Sum("c").text()).program;
  model.weights.in_memory["c"] = Floats({2}, {5, 6});
  SaveModel(model, root / "m.pdmodel");
  EXPECT_THAT(Result(LoadModel(root / "m.pdmodel")), ElementsAre(6, 8));
  EXPECT_THAT(model::ReadVariableInfo(Get("m.pdiparams.info"))->at("c"), HasSubstr("trainable"));
}

TEST_F(WeightsInMemory, NeedNoFileAndMustFitTheProgram) {
  Model model = LoadModelFromBytes(Sum("b").text());
  model.weights.in_memory = {{"a", Floats({2}, {1, 2})}, {"b", Floats({2}, {10, 20})}};
  SaveModel(model, root / "m.json");
  EXPECT_EQ(Get("m.pdiparams"), Sum("b").weights());
  model.weights.in_memory["b"] = Floats({3}, {1, 2, 3});
  EXPECT_THAT(ErrorOf([&] { SaveModel(model, root / "n.json"); }),
              HasSubstr("'b' is float32[2] in the program, but float32[3] here"));
}

}  // namespace
}  // namespace pir
