// A model's files: finding them, keeping weights in step, and writing all or nothing.

#include <string>
#include <utility>

#include "model/tests/model_files.h"

namespace pir {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

TEST_F(ModelFiles, AreRecognisedByContentAndWrittenByExtension) {
  PutModel();
  ASSERT_EQ(Run("in/m.pdmodel", "a.JSON"), "");
  fs::rename(root / "a.JSON", root / "a.pdmodel");
  EXPECT_EQ(LoadModel(root / "a.pdmodel").format, Format::kJson);
  ASSERT_EQ(Run("a.pdmodel", "b.Pir"), "");
  ASSERT_EQ(Run("b.Pir", "c.pdmodel"), "");
  EXPECT_EQ(LoadModel(root / "c.pdmodel").format, Format::kLegacy);
  EXPECT_EQ(Get("c.pdiparams"), weights);
  EXPECT_THAT(Run("c.pdmodel", "d.onnx"), HasSubstr("ends in .json"));
  EXPECT_THAT(Run("c.pdmodel", "d.json", {{.target = Release::k2_6}}), HasSubstr("reads no JSON"));
}

TEST_F(ModelFiles, OfOtherKindsAreNamed) {
  const std::pair<std::string, std::string> files[] = {
      {"", "empty"},
      {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
      {"PK\3\4", "zip"},
      {"\x1f\x8b\x08", "gzip"},
      {"m/" + std::string(255, '\0') + "ustar\0"s, "tar"},
      {"\x80\4\x95", ".pdparams"},
      {"\x08\7\x12\7pytorch", "ONNX"},
      {"\xef\xbb\xbf\n<!DOCTYPE html>", "HTML"},
      {"\xff\xfe{\0"s, "UTF-16"},
      {"BZh9", "bzip2"},
      {"\x28\xb5\x2f\xfd", "zstd"},
      {"7z\xbc\xaf", "7z"},
      {"Rar!\x1a", "RAR"},
      {"\x48\1\0\0\0\0\0\0{\"w\""s, "safetensors"},
      {"GGUF\3", "GGUF"},
      {"\x1c\0\0\0TFL3"s, "TFLite"},
      {"\x89HDF\r\n", "HDF5"},
      {"\x1b[32m{", "colour"},
      {weights, "weights file"},
      {"Not Found", "no program"},
      {"{\"error\": 404}", "no PIR program"},
  };
  for (const auto& [bytes, cause] : files) {
    Put("m.pdmodel", bytes);
    EXPECT_THAT(Run("m.pdmodel", "out.json"), AllOf(HasSubstr("m.pdmodel:"), HasSubstr(cause)));
  }
  EXPECT_THAT(Files(""), ElementsAre(Key("m.pdmodel")));
}

TEST_F(ModelFiles, LoadWithoutReadingTheWeights) {
  PutModel();
  Put("in/m.pdiparams", "version https://git-lfs.github.com/spec/v1\n");
  const Model model = LoadModel(root / "in");
  EXPECT_EQ(model.weights.source, root / "in/m.pdiparams");
  EXPECT_THROW(CheckWeights(model), Error);
  EXPECT_THAT(Run("in", "out/m.json"), HasSubstr("m.pdiparams: error: this is a Git LFS pointer"));
  EXPECT_FALSE(fs::exists(root / "out"));
}

TEST_F(ModelFiles, ConvertWithoutWeightsAndSaySo) {
  Put("m.pdmodel", Legacy());
  EXPECT_THAT(Run("m.pdmodel", "a.json"), HasSubstr("note: no weights"));
  Put("a.pdiparams", "stale");
  EXPECT_THAT(Run("m.pdmodel", "a.json"), HasSubstr("a.pdiparams: warning"));
  Put("w.bin", weights);
  EXPECT_EQ(Run("m.pdmodel", "a.json", {{.params = root / "w.bin"}}), "");
  EXPECT_EQ(Get("a.pdiparams"), weights);
  EXPECT_THAT(Run("m.pdmodel", "a.json", {{.params = root / "no"}}), HasSubstr("no: error"));
}

TEST_F(ModelFiles, WithUnknownLegacyOpsComeWithAWarning) {
  Put("m.pdmodel", legacy::Write(legacy::ParseText("var x: f32[1]\nmy_op() -> (Out=x)")));
  EXPECT_THAT(Run("m.pdmodel", "m.json", {{.keep_unknown = true}}),
              HasSubstr("warning: Paddle cannot load legacy.my_op"));
}

TEST_F(ModelFiles, InAFolderTakeTheirCompanionsAlong) {
  PutModel();
  for (const char* name : {"inference.yml", "config.json", "m.pdiparams.info", ".hidden"}) {
    Put("in/"s + name, "{}");
  }
  ASSERT_EQ(Run("in", "out/n.json"), "");
  EXPECT_THAT(Files("out"), ElementsAre(Key("config.json"), Key("inference.yml"), Key("n.json"),
                                        Key("n.pdiparams")));
  Put("out/inference.yml", "mine");
  EXPECT_THAT(Run("in", "out/n.json"), HasSubstr("inference.yml: warning: differs"));
  EXPECT_EQ(Get("out/inference.yml"), "mine");
  EXPECT_EQ(Run("in", "out/n.json", {.force = true}), "");
  EXPECT_EQ(Get("out/inference.yml"), "{}");
  Put("in/other.pdmodel", Legacy());
  EXPECT_THAT(Run("in", "out/n.json"), HasSubstr("several programs"));
  fs::create_directory(root / "empty");
  EXPECT_THAT(Run("empty", "n.json"), HasSubstr("no program"));
  Put("empty/inner/m.pdmodel", Legacy());
  Put("empty/m.pdparams", "\x80\4\x95");
  EXPECT_THAT(Run("empty", "n.json"), AllOf(HasSubstr("inner: this folder holds one"),
                                            HasSubstr("m.pdparams: this is a Python pickle")));
}

TEST_F(ModelFiles, OfAnOldFolderAreJoined) {
  Put("in/__model__", Legacy("a/w"));
  Put("in/a/w", Record('a'));
  EXPECT_THAT(Run("in", "out/m.json"),
              HasSubstr((root / "in" / "b").string() + ": error: cannot read"));
  Put("in/b", Record('b'));
  ASSERT_EQ(Run("in", "out/m.json"), "");
  EXPECT_THAT(Files("out"), ElementsAre(Key("m.json"), testing::Pair("m.pdiparams", weights)));
  Put("in/__params__", Record('c') + Record('d'));
  ASSERT_EQ(Run("in/__model__", "m.json"), "");
  EXPECT_EQ(Get("m.pdiparams"), Get("in/__params__"));
}

TEST_F(ModelFiles, OfJsonWithSeparateParametersAreJoined) {
  Put("m.pdmodel", Legacy());
  Run("m.pdmodel", "in/__model__.json");
  Put("in/a", Record('a'));
  Put("in/b", Record('b'));
  ASSERT_EQ(Run("in", "out/m.json"), "");
  EXPECT_THAT(Files("out"), ElementsAre(Key("m.json"), testing::Pair("m.pdiparams", weights)));
}

TEST_F(ModelFiles, OfSeparateParametersAreOutdatedByASaveInPlace) {
  Put("m.pdmodel", Legacy());
  Run("m.pdmodel", "in/__model__.json");
  Put("in/a", Record('a'));
  Put("in/b", Record('b'));
  EXPECT_THAT(Run("in", "in", {.force = true}), HasSubstr("are out of date"));
  EXPECT_EQ(Get("in/__model__.pdiparams"), weights);
}

TEST_F(ModelFiles, AreFoundByPrefixAndWrittenIntoAFolder) {
  PutModel();
  Put("in/m.json", "{}");
  fs::remove(root / "in/m.pdiparams");
  EXPECT_EQ(LoadModel(root / "in/m").file, root / "in/m.pdmodel");
  Put("in/m.pdiparams", weights);
  EXPECT_THAT(Run("in/m", "out/"), HasSubstr("several programs have this prefix"));
  fs::remove(root / "in/m.json");
  EXPECT_EQ(Run("in/m", "out/"), "");
  EXPECT_EQ(Run("in", "out", {{.target = Release::k2_6}}), "");
  EXPECT_THAT(Files("out"), ElementsAre(Key("m.json"), Key("m.pdiparams"), Key("m.pdmodel")));
  EXPECT_THAT(Run("in/n", "out/"), HasSubstr("in/n: error: cannot open"));
}

TEST_F(ModelFiles, ThatTheTargetCannotLoadAreNotWritten) {
  const auto save = [&](const std::string& attribute, const std::string& type, Release target) {
    Put("m.pir", "pir exact 1 release 3.3\n{ (%0) = \"pd_op.feed\" () {col:(Int32)0,name:\"x\"" +
                     attribute + "} : () -> " + type + " }");
    return Run("m.pir", "m.json", {{.target = target}});
  };
  const std::string tensor = "tensor<2xf32>";
  EXPECT_THAT(save("", "tensor<2xundefined>", Release::k3_3),
              HasSubstr("3.3 cannot load the element"));
  EXPECT_THAT(save("", "vec[tensor<1x1x1x1x1x1x1x1x1x1xf32>]", Release::k3_3),
              HasSubstr("more than 9"));
  EXPECT_THAT(save(",z:[(pd_op.DataType)float8_e5m2]", tensor, Release::k3_3),
              HasSubstr("float8_e5m2 in the attribute 'z'"));
  EXPECT_THAT(save(",z:(pd_op.DataLayout)NHWC", tensor, Release::k3_0),
              HasSubstr("since it is a layout"));
  EXPECT_FALSE(fs::exists(root / "m.json"));
  EXPECT_EQ(save(",z:(pd_op.DataLayout)NHWC", tensor, Release::k3_1), "");
}

TEST_F(ModelFiles, OfAnOldFolderNeverLieOutsideIt) {
  Put("outside", Record('x'));
  Put("in/b", Record('b'));
  for (const std::string& name : {"../outside"s, (root / "outside").generic_string()}) {
    Put("in/__model__", Legacy('"' + name + '"'));
    EXPECT_THAT(Run("in", "m.json"), HasSubstr("outside the folder")) << name;
  }
}

TEST_F(ModelFiles, KeepWeightsInStepWithNames) {
  Put("m.pdmodel", Legacy("a", ", c"));
  Put("m.pdiparams", weights + Record('c'));
  Model model = LoadModel(root / "m.pdmodel");
  model.program.block()->OpsNamed("a")[0]->set_given_name("z");
  EXPECT_THROW(SaveModel(model, root / "n.json"), Error);
  model.program.block()->OpsNamed("z")[0]->set_given_name("c");
  model.weights.tensors[0].name = "c";
  SaveModel(model, root / "n.json");
  EXPECT_EQ(Get("n.pdiparams"), Record('b') + Record('a'));
}

TEST_F(ModelFiles, OfAQuantiserAreDeclaredAsStored) {
  const std::string int8 = std::string(16, '\0') + "\4\0\0\0\x08\x15\x10\1q"s;
  const std::string empty = std::string(16, '\0') + "\4\0\0\0\x08\5\x10\0"s;
  Put("m.pdmodel", Legacy());
  Put("m.pdiparams", int8 + empty);
  ASSERT_EQ(Run("m.pdmodel", "n.json"), "");
  EXPECT_EQ(Get("n.pdiparams"), int8 + empty);
  const Model model = LoadModel(root / "n.json");
  const Value stored = model.program.block()->OpsNamed("a")[0]->result(0);
  EXPECT_EQ(stored.type().dtype(), DataType::kInt8);
  const Operation& cast = *stored.first_use()->owner();
  EXPECT_EQ(cast.name(), "pd_op.cast");
  EXPECT_EQ(cast.result(0).type().dtype(), DataType::kFloat32);
  EXPECT_EQ(cast.result(0).first_use()->owner()->name(), "pd_op.add");
}

TEST_F(ModelFiles, ReplaceAnInputOnlyWithForce) {
  PutModel();
  EXPECT_EQ(Run("in/m.pdmodel", "in/m.json"), "");  // The weights serve both.
  EXPECT_THAT(Run("in/m.json", "in/../in/m.json"), HasSubstr("--force"));
  Put("in/m.pdmodel", Legacy("a", ", c"));
  Put("in/m.pdiparams", weights + Record('c'));
  const auto before = Files("in");
  EXPECT_THAT(Run("in/m.pdmodel", "in/m.json"), HasSubstr("m.pdiparams: error: writing would"));
  EXPECT_EQ(Files("in"), before);
  EXPECT_THAT(Run("in/m.pdmodel", "in/m.json", {.force = true}),
              HasSubstr("m.pdmodel: warning: this program now has another model's weights"));
  EXPECT_EQ(Get("in/m.pdiparams"), weights);
}

TEST_F(ModelFiles, StayAsTheyWereWhenWritingFails) {
  PutModel();
  Put("out/m.json", "earlier");
  Put("out/m.pdiparams", "earlier too");
  const auto before = Files("out");
  const auto give_up = [](uint64_t, uint64_t) { throw Error("given up"); };
  EXPECT_THAT(Run("in", "out/m.json", {.progress = give_up}), HasSubstr("given up"));
  EXPECT_EQ(Files("out"), before);

  // The program cannot take its name, after the others have taken theirs.
  Put("in/dictionary.txt", "x");
  const auto block = [&](uint64_t, uint64_t) { fs::create_directory(root / "out/n.json"); };
  Put("out/n.pdiparams", "earlier");
  EXPECT_THAT(Run("in", "out/n.json", {.progress = block}), HasSubstr("n.json: error"));
  EXPECT_THAT(Files("out"), ElementsAre(Key("m.json"), Key("m.pdiparams"), Key("n.json"),
                                        testing::Pair("n.pdiparams", "earlier")));
  EXPECT_THAT(Run("in/m.pdmodel", "out/m.json/under/m.json"), HasSubstr("cannot write"));
}

TEST_F(ModelFiles, GetTheirFoldersOnlyIfWritten) {
  PutModel();
  EXPECT_EQ(Run("in", "new/deep/m.json"), "");
  EXPECT_EQ(Get("new/deep/m.pdiparams"), weights);
  Put("in/m.pdiparams", Record('a'));
  EXPECT_THAT(Run("in", "other/deep/m.json"), HasSubstr("truncated"));
  EXPECT_FALSE(fs::exists(root / "other"));
}

}  // namespace
}  // namespace pir
