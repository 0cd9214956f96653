// Saving harms no other file, and a loaded model stays valid.

#include <fstream>
#include <string>
#include <vector>

#include <pirkit/model/edit.h>

#include "model/differences.h"
#include "model/tests/model_files.h"
#include "model/variable_info.h"

namespace pir {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::ThrowsMessage;

class Saving : public ModelFiles {
 protected:
  void SetUp() override {
    ModelFiles::SetUp();
    PutModel();
    Put("other/m.pdmodel", Legacy());
    Put("other/m.pdiparams", other_weights);
  }

  // Renames `from` in the model of the folder "in", and gives the notes of saving it.
  std::string SaveRenamed(const std::string& from, const std::string& to,
                          const std::string& output) const {
    Model model = LoadModel(root / "in");
    Rename(model, std::vector<Renaming>{{from, to}});
    std::string notes;
    for (const Diagnostic& note : SaveModel(model, root / output, {.force = true})) {
      notes += note.ToString();
    }
    return notes;
  }

  const std::string other_weights = Record('c') + Record('d');
};

TEST_F(Saving, RefusesToChangeAnotherProgramsWeights) {
  for (const std::string first : {"m.pdmodel", "m.JSON", "m.pir"}) {
    fs::remove_all(root / "out");
    ASSERT_EQ(Run("in", "out/" + first), "");
    if (fs::exists(root / "out/m.json")) continue;  // Where case is ignored, the two are one file.
    const auto before = Files("out");
    EXPECT_THAT(Run("other", "out/m.json"), AllOf(HasSubstr(first), HasSubstr("--force")));
    EXPECT_EQ(Files("out"), before);
    EXPECT_EQ(Run("other", "out/" + first), "");
    EXPECT_EQ(Run("other", "out/m.json"), "");
    EXPECT_THAT(Run("in", "out/m.json", {.force = true}), HasSubstr(first + ": warning"));
    EXPECT_EQ(Get("out/m.pdiparams"), weights);
  }
}

TEST_F(Saving, MindsOnlyProgramsThatWouldReadTheWeights) {
  Put("out/m.json", R"({"a": "configuration"})");
  Put("out/m.pir", "{ }");
  EXPECT_EQ(Run("in", "out/m.pdmodel"), "");
  EXPECT_EQ(Run("other", "out/m.pdmodel"), "");
  Put("out/m.json", R"({"base_code":{"magic":"pir","version":99}})");
  EXPECT_THAT(Run("in", "out/m.pdmodel"), HasSubstr("--force"));

  Put("bare/m.pdmodel", Legacy("w"));
  EXPECT_THAT(Run("in", "bare/m.json"), HasSubstr("--force"));
  Put("bare/m.pdmodel", Legacy());
  EXPECT_EQ(Run("in", "bare/m.json"), "");
}

TEST_F(Saving, SharesWeightsBetweenTheFormatsEvenIfOneIsUnused) {
  Put("in/m.pdmodel", Legacy("a", ", c"));
  Put("in/m.pdiparams", weights + Record('c'));
  for (const char* output : {"one/m.json", "one/m.pdmodel", "two/m.pdmodel", "two/m.json"}) {
    EXPECT_EQ(Run("in", output), "");
  }
  for (const char* output : {"one/m.json", "one/m.pdmodel", "two/m.pdmodel", "two/m.json"}) {
    EXPECT_GT(CheckWeights(LoadModel(root / output)), 0);
  }
}

TEST_F(Saving, SeesWhatAnotherWriterDidMeanwhile) {
  const auto interfere = [&](uint64_t, uint64_t) { Run("other", "out/m.pdmodel"); };
  EXPECT_THAT(Run("in", "out/m.json", {.progress = interfere}), HasSubstr("--force"));
  EXPECT_THAT(Files("out"),
              ElementsAre(testing::Pair("m.pdiparams", other_weights), Key("m.pdmodel")));
}

TEST_F(Saving, OverItsSourceLeavesAModelValid) {
  Model model = LoadModel(root / "in/m.pdmodel");
  ExpectToSaveOverItsSource(model);
}

TEST_F(Saving, FollowsAStoredInputToItsNewName) {
  Put("m.pir",
      R"({ (%0) = "pd_op.data" () {dtype:float32,name:"a",persistable:[true],place:Place(cpu),shape:[1]} : () -> tensor<1xf32> })");
  Put("m.pdiparams", Record('a'));
  Model model = LoadModel(root / "m.pir");
  Rename(model, std::vector<Renaming>{{"a", "b"}});
  SaveModel(model, root / "n.json");
  EXPECT_EQ(Get("n.pdiparams"), Record('a'));
}

TEST_F(Saving, IsRightOrFailsWhenTheSourceHasChanged) {
  const Model model = LoadModel(root / "in/m.pdmodel");
  Run("other", "in/m.pdmodel");
  SaveModel(model, root / "out/m.json");
  EXPECT_EQ(Get("out/m.pdiparams"), weights);

  // Paddle writes into the file that is there.
  fs::last_write_time(root / "in/m.pdiparams",
                      fs::file_time_type::clock::now() - std::chrono::hours(1));
  const Model second = LoadModel(root / "in/m.pdmodel");
  std::ofstream(root / "in/m.pdiparams") << weights;
  EXPECT_THAT([&] { SaveModel(second, root / "n.json"); },
              ThrowsMessage<Error>(HasSubstr("m.pdiparams: error: the file has changed")));
}

// As Python writes {"a": {"stop_gradient": False}, "b": {"stop_gradient": True}} in protocols 2
// and 4.
const std::string kPickles[] = {
    "\x80\2}q\0(X\1\0\0\0aq\1}q\2X\r\0\0\0stop_gradientq\3\x89sX\1\0\0\0bq\4}q\5h\3\x88su."s,
    "\x80\4\x95\x27\0\0\0\0\0\0\0}\x94(\x8c\1a\x94}\x94\x8c\rstop_gradient\x94\x89s\x8c\1b\x94}\x94h\3\x88su."s,
};

TEST_F(Saving, KeepsTheInfoInStepWithTheWeights) {
  const auto entry = [](char flag) { return "}(X\r\0\0\0stop_gradient"s + flag + 'u'; };
  const model::VariableInfo renamed = {{"b", entry('\x88')}, {"w", entry('\x89')}};
  for (const std::string& pickle : kPickles) {
    PutModel();
    Put("in/m.pdiparams.info", pickle);
    for (const std::string stem : {"out/m", "in/m"}) {
      EXPECT_EQ(SaveRenamed("a", "w", stem + ".pdmodel"), "");
      EXPECT_EQ(model::ReadVariableInfo(Get(stem + ".pdiparams.info")), renamed);
    }
    for (size_t size = 0; size < pickle.size(); ++size) {
      EXPECT_FALSE(model::ReadVariableInfo(pickle.substr(0, size)));
    }
  }
  EXPECT_FALSE(model::ReadVariableInfo("cos\nsystem\n."));
  EXPECT_THAT(Run("other", "out/m.pdmodel"),
              HasSubstr("m.pdiparams.info: warning: does not describe"));
}

TEST_F(Saving, SaysWhereAConfigurationIsNoLongerTrue) {
  Put("in/m.pdmodel", legacy::Write(legacy::ParseText(R"(
    var feed: feed_holder persistable
    var fetch: fetch_holder persistable
    var x, y: f32[-1,3,-1]
    feed(X=feed) -> (Out=x) {col=0}
    relu(X=x) -> (Out=y)
    fetch(X=y) -> (Out=fetch) {col=0})")));
  fs::remove(root / "in/m.pdiparams");
  Put("in/inference.yml",
      "trt_dynamic_shapes: &shapes\n  x: [[1, 3, 32], [8, 3, 64]]\ndynamic_shapes: *shapes\n"
      "image_shape: [3, 32]\nfetch: [y]\ncharacter_dict: [x, y]\n");
  EXPECT_EQ(Run("in", "out/m.json"), "");
  EXPECT_THAT(SaveRenamed("x", "image", "out/m.json"),
              HasSubstr("inference.yml:2: warning: the new model has no input 'x'"));
  EXPECT_THAT(SaveRenamed("y", "score", "out/m.json"),
              HasSubstr(":5: warning: the new model has no output 'y'"));
  EXPECT_THAT(Run("in", "out/m.json", {.input_shapes = {{"x", {1, 3, 32}}}}),
              HasSubstr("now has the shape [1,3,32], which [8,3,64] does not fit"));
  Put("in/inference.yml", "image_shape: [3, 32]");
  EXPECT_THAT(Run("in", "new/m.json", {.input_shapes = {{"x", {1, 3, 48}}}}),
              HasSubstr("[3,32] does not"));
  Put("in/inference.yml", "a: [");
  EXPECT_THAT(SaveRenamed("x", "image", "out/m.json"), HasSubstr("cannot be read as YAML"));
}

TEST_F(Saving, WeightsAreComparedByName) {
  const auto compare = [&](const Model& other) {
    std::vector<std::string> messages;
    for (const auto& difference : model::CompareWeights(LoadModel(root / "in"), other)) {
      messages.push_back(difference.message);
    }
    return messages;
  };
  Put("other/m.pdiparams", Record('b') + Record('a'));
  Model swapped = LoadModel(root / "other");
  EXPECT_THAT(compare(swapped),
              ElementsAre("the weight 'a' differs in 1 of 1 elements, first in element 0",
                          HasSubstr("'b'")));
  Rename(swapped, std::vector<Renaming>{{"a", "b"}, {"b", "a"}});
  EXPECT_THAT(compare(swapped), ElementsAre());
  Rename(swapped, std::vector<Renaming>{{"a", "c"}});
  EXPECT_THAT(compare(swapped), ElementsAre(HasSubstr("'a' is only in the first"),
                                            HasSubstr("'c' is only in the second")));
  Put("other/m.pdiparams", Record('a') + std::string(16, '\0') + "\4\0\0\0\x08\x15\x10\1q"s);
  EXPECT_THAT(compare(LoadModel(root / "other")),
              ElementsAre("the weight 'b' is float32[1] versus int8[1]"));
  fs::remove(root / "other/m.pdiparams");
  EXPECT_THROW(compare(LoadModel(root / "other")), Error);
}

}  // namespace
}  // namespace pir
