// The command line on files as people have them, and with people's interruptions.
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "conformance/tests/scratch.h"
#include "translate/legacy/text.h"
#include "translate/legacy/wire.h"

namespace pir {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::HasSubstr;

constexpr std::string_view kProgram = R"(var feed: feed_holder persistable
var x, y, z: f32[1]
var w: f32[1] persistable
feed(X=feed) -> (Out=x) {col=0}
elementwise_add(X=x, Y=w) -> (Out=y) {axis=-1}
gap(X=y) -> (Out=z) {keep_dim=true})";

constexpr std::string_view kOps = R"(ops:
  custom_op.gap:
    operands: x
    attributes: i32 axis=1, bool keepdim=false
rules:
  gap:
    op: custom_op.gap
    attributes: keepdim=keep_dim
)";

constexpr std::string_view kBom = "\xEF\xBB\xBF";

std::string Replace(std::string_view original, std::string_view from, std::string_view to) {
  std::string text(original);
  EXPECT_THAT(text, HasSubstr(std::string(from)));
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

class OrdinaryFiles : public ScratchTest {
 protected:
  void SetUp() override {
    fs::create_directory(folder / "out");
    Put("m.pdmodel", legacy::Write(legacy::ParseText(kProgram)));
    Put("m.pdiparams", weights);
    Put("ops.yaml", kOps);
    clean = Output("pirkit print m.pdmodel --ops ops.yaml");
    ASSERT_THAT(clean, HasSubstr("keepdim:true"));
  }

  // Both of the command's streams.
  std::string Output(const std::string& command, int expected_status = 0) {
    EXPECT_EQ(Shell(command), expected_status) << command << '\n' << output;
    return output;
  }

  // The file as Windows, an editor or a paste leaves it.
  void ExpectSameInEveryForm(const std::string& text, const std::string& command) {
    for (const std::string& form :
         {std::string(kBom) + text, Replace(text, "\n", "\r\n"), Replace(text, "\n", "  \n"),
          std::string(kBom) + Replace(text, "\n", " \r\n"), Replace(text, "  ", "   "),
          Replace(text, "\n", "\r"), "\n\n  " + Replace(text, "\n", "\n  "),
          text.substr(0, text.find_last_not_of('\n') + 1)}) {
      Put("form", form);
      EXPECT_EQ(Output(command), clean) << form;
    }
  }

  const std::string weights = std::string(16, '\0') + "\4\0\0\0\x08\5\x10\1wxyz"s;
  std::string clean;
};

TEST_F(OrdinaryFiles, TextReadsAlikeInEveryForm) {
  ExpectSameInEveryForm(clean, "pirkit print form");
  ExpectSameInEveryForm(Output("pirkit print m.pdmodel --ops ops.yaml --exact"),
                        "pirkit print - <form");
  for (const char* indent : {"", "\t"}) {
    Put("form", Replace(clean, "    ", indent));
    EXPECT_EQ(Output("pirkit print form"), clean);
  }
}

TEST_F(OrdinaryFiles, YamlReadsAlikeInEveryForm) {
  ExpectSameInEveryForm(std::string(kOps), "pirkit print m.pdmodel --ops form");
}

TEST_F(OrdinaryFiles, JsonReadsAlikeInEveryForm) {
  Output("pirkit convert m.pdmodel --ops ops.yaml -o m.json");
  clean = Output("pirkit print m.json");
  ASSERT_THAT(clean, HasSubstr("keepdim:true"));
  ExpectSameInEveryForm(Replace(Replace(Get("m.json"), "{", "{\n  "), "\":", "\" : "),
                        "pirkit print form");
}

TEST_F(OrdinaryFiles, JsonKeysMayComeInAnyOrder) {
  Put("form", R"({"program":{"regions":[{"blocks":[{"ops":[
    {"O":[{"TT":{"D":[{"#":"0.t_f32"},[2],"NCHW",[],0],"#":"0.t_dtensor"},"%":1}],"I":[],
     "A":[{"N":"n","AT":{"D":7,"#":"0.a_i32"}}],"#":"3.one"}],
    "args":[],"#":"block_0"}],"#":"region_0"}]},
    "base_code":{"version":1,"trainable":false,"magic":"pir"}})");
  EXPECT_EQ(Output("pirkit print form"),
            "{\n    (%0) = \"custom_op.one\" () {n:7} : () -> tensor<2xf32>\n}\n");
}

TEST_F(OrdinaryFiles, PathsMayHaveSpacesChineseAndCapitals) {
  Output(
      "mkdir '旧 模型' && cp m.pdmodel '旧 模型/识别 v2.PDMODEL' &&"
      "cp m.pdiparams '旧 模型/识别 v2.PdiParams' && cp ops.yaml '算子 定义.YAML'");
  EXPECT_EQ(Output("pirkit convert '旧 模型/' --ops '算子 定义.YAML' -o '新 模型/识别 v3.PIR'"),
            "");
  EXPECT_EQ(Output("pirkit print '新 模型'"), clean);
  EXPECT_EQ(Get("新 模型/识别 v3.pdiparams"), weights);
}

TEST_F(OrdinaryFiles, OfOtherKindsAreNamedWithWhatToDo) {
  Output("tar cf m.tar m.pdmodel");
  Put("m.pdparams", "\x80\4\x95");
  Put("m.onnx", "\x08\7\x12\7pytorch");
  Put("page.json", "\r\n<!doctype html>");
  const std::pair<std::string, std::string> files[] = {{"m.tar", "tar archive; unpack it"},
                                                       {"m.pdparams", "paddle.jit.save"},
                                                       {"m.onnx", "ONNX model; convert it"},
                                                       {"page.json", "failed download"}};
  for (const auto& [file, advice] : files) {
    EXPECT_THAT(Output("pirkit convert -o out/m.json " + file, 1),
                AllOf(testing::StartsWith(file + ": error"), HasSubstr(advice)));
  }
  EXPECT_TRUE(fs::is_empty(folder / "out"));
}

TEST_F(OrdinaryFiles, AClosedPipeEndsTheCommandQuietly) {
  std::string ops;
  for (int i = 0; i < 500; ++i) ops += "() = \"my." + std::string(500, 'o') + "\" () {} : () ->\n";
  Put("long.pir", "{\n" + ops + "}\n");
  EXPECT_EQ(Output("pirkit print long.pir | head -n 1"), "{\n");
  EXPECT_EQ(Output("trap '' PIPE; pirkit print long.pir | head -n 1"), "{\n");
}

TEST_F(OrdinaryFiles, AStreamThatCannotBeWrittenKeepsTheExitStatus) {
  Output("pirkit print missing 2>&-", 1);
  Output("pirkit prnt 2>&-", 2);
  EXPECT_THAT(Output("pirkit --version >&-", 1), HasSubstr("<stdout>: error: cannot write"));
}

TEST_F(OrdinaryFiles, HelpComesAsAWordOrAnOption) {
  EXPECT_THAT(Output("pirkit help"), HasSubstr("Cuts out a subgraph"));
  const std::string help = Output("pirkit convert --help");
  EXPECT_THAT(help, HasSubstr("--input-shape"));
  EXPECT_EQ(Output("pirkit help convert"), help);
  EXPECT_THAT(Output("pirkit help convrt", 2), HasSubstr("did you mean 'convert'?"));
}

// The weights go to a pipe that is never drained, so the signal comes with the program half saved.
TEST_F(OrdinaryFiles, AnInterruptionLeavesNothingBehind) {
  Put("big.pdmodel", legacy::Write(legacy::ParseText(
                         "var w: f32[1048576] persistable\nvar y: f32[1]\nrelu(X=w) -> (Out=y)")));
  Put("big.pdiparams",
      std::string(16, '\0') + "\6\0\0\0\x08\5\x10\x80\x80\x40"s + std::string(4 << 20, 'w'));
  Output("mkfifo out/m.pdiparams");
  for (const auto& [signal, status] : {std::pair("INT", "130"), std::pair("KILL", "137")}) {
    // `sh -c` keeps pirkit in the foreground, since a background job ignores Ctrl-C.
    EXPECT_EQ(Output("{ sh -c '(exec <out/m.pdiparams; head -c 1 >/dev/null; kill -"s + signal +
                     " $$; cat >/dev/null) & exec pirkit convert big.pdmodel -o out/m.json';"
                     "} 2>/dev/null; echo $?; ls -A out"),
              status + "\nm.pdiparams\n"s);
  }
}

}  // namespace
}  // namespace pir
