// Writing for a runtime, and reading its profile.
#include <pirkit/model/inspect.h>

#include "model/tests/simplifying.h"

namespace pir {
namespace {

using testing::HasSubstr;
using testing::Not;

class Runtimes : public Simplifying {
 protected:
  // A profile with the ports, and with these further lines below `ops`.
  std::string Profile(const std::string& ops, const std::string& release = "2.6") const {
    Put("npu.yaml",
        fmt::format("runtime: {{name: npu, release: {}}}\nops:\n  data:\n  fetch:\n  full:\n{}",
                    release, ops));
    return (root / "npu.yaml").string();
  }
  void PutOp(const std::string& op, const std::string& attributes = "",
             const std::string& type = "2x3xf32") const {
    Layers net;
    net.Out("y", net.Op(op, {net.In("x", type)}, attributes));
    Load(net);
  }
  std::string Fit(const std::string& runtime, const std::string& out = "out/m.pdmodel") const {
    return Run("net.pir", out, {.check = true, .runtime = runtime});
  }
  std::string Written(const std::string& out = "out/m.pdmodel") const {
    return OpsOf(LoadModel(root / out).program);
  }
  RuntimeSupport Verdict(const std::string& file, const std::string& runtime) const {
    return Inspect(root / file, {}, {runtime}).runtimes.at(0);
  }
};

TEST_F(Runtimes, GetOnlyWhatTheyLackRewritten) {
  PutOp("silu");
  EXPECT_THAT(Fit(Profile("  silu:\n")), Not(HasSubstr("rewritten")));
  EXPECT_EQ(Written(), "silu");
  const std::string profile = Profile("  sigmoid:\n  multiply:\n");
  EXPECT_EQ(Verdict("out/m.pdmodel", profile).level, Support::Level::kAfterConversion);
  EXPECT_THAT(Fit(profile), HasSubstr("pd_op.silu: rewritten as sigmoid and multiply"));
  EXPECT_EQ(Written(), "sigmoid multiply");
  EXPECT_EQ(Verdict("out/m.pdmodel", profile).level, Support::Level::kAsItIs);
}

TEST_F(Runtimes, GetRewritesOfRewrites) {
  PutOp("tanh_shrink");
  const std::string notes = Fit(Profile("  sigmoid:\n  scale:\n  subtract:\n"));
  EXPECT_THAT(notes, Not(HasSubstr("warning")));
  EXPECT_THAT(notes, Not(HasSubstr("pd_op.tanh:")));
  EXPECT_EQ(Written(), "scale sigmoid scale subtract");
}

TEST_F(Runtimes, KeepAnOpWhoseRewritesLeadNowhere) {
  PutOp("tanh_shrink", "", "-1x3xf32");
  const std::string profile = Profile("  scale:\n  subtract:\n");
  const std::string notes = Fit(profile);
  EXPECT_THAT(notes, HasSubstr("warning: npu lacks pd_op.tanh_shrink"));
  EXPECT_THAT(notes, HasSubstr("--input-shape"));
  EXPECT_EQ(Written(), "tanh_shrink");
  const RuntimeSupport verdict = Verdict("net.pir", profile);
  EXPECT_EQ(verdict.level, Support::Level::kNone);
  EXPECT_THAT(verdict.reasons, testing::ElementsAre(HasSubstr("pd_op.tanh_shrink")));
}

TEST_F(Runtimes, AreHeldToDtypesRanksAndExceptions) {
  PutOp("elu", "alpha:2");
  EXPECT_THAT(Fit(Profile("  elu: {dtypes: int32}\n")), HasSubstr("wrong with dtype=float32"));
  EXPECT_THAT(Fit(Profile("  elu: {ranks: 4}\n")), HasSubstr("wrong with rank=2"));
  EXPECT_THAT(Fit(Profile("  elu: {except: 'alpha=negative, alpha=changed x.rank=2'}\n")),
              HasSubstr("wrong with alpha=changed and x.rank=2"));
  EXPECT_THAT(Fit(Profile("  elu: {except: 'alpha=negative, alpha=changed x.rank=3'}\n")),
              Not(HasSubstr("warning")));
}

TEST_F(Runtimes, ChooseTheFormatAndTheRelease) {
  PutOp("relu");
  Fit("paddle2onnx", "onnx/");
  EXPECT_EQ(LoadModel(root / "onnx/net.json").program.release(), Release::k3_0);
  Run("net.pir", "new.json", {.load = {.target = Release::k3_2}, .runtime = "paddle2onnx"});
  EXPECT_EQ(LoadModel(root / "new.json").program.release(), Release::k3_2);
  Fit("OpenVINO", "ov/");
  EXPECT_EQ(LoadModel(root / "ov/net.pdmodel").format, Format::kLegacy);
  EXPECT_THAT(Fit("lite", "m.json"), HasSubstr("for Paddle Lite, the output must be a .pdmodel"));
  EXPECT_THAT(Fit("tensorrt"), HasSubstr("give one of openvino, lite, paddle2onnx, or the file"));
}

TEST_F(Runtimes, KeepAFileThatTheyTake) {
  PutModel();
  Run("in/m.pdmodel", "out/m.pdmodel",
      {.runtime = Profile("  builtin.parameter:\n  add:\n  multiply:\n")});
  EXPECT_EQ(Files("out"), Files("in"));
}

TEST_F(Runtimes, NameTheFaultsOfAProfile) {
  PutOp("relu");
  for (const auto& [ops, fault] :
       {std::pair("  elementwise_add:\n", "npu.yaml:6:3: error: 'elementwise_add' is no op of PIR"),
        {"  relu: {dtypes: float}\n", "'float' is no dtype"},
        {"  relu: {ranks: 12}\n", "'12' is no rank"},
        {"  relu: {except: x}\n", "'x' is no fact"},
        {"  elu: {except: alfa=one}\n", "no field 'alfa'"},
        {"  elu: {except: form=odd}\n", "'odd' is no known form"},
        {"  relu: {only: x}\n", "unknown key 'only'"},
        {"version: 2\n", "format version '2'"}})
    EXPECT_THAT(Fit(Profile(ops)), HasSubstr(fault));
  EXPECT_THAT(Fit(Profile("", "1.8")), HasSubstr("the release is 2.6 for .pdmodel"));
  Put("npu.yaml", "ops:\n  relu:\n");
  EXPECT_THAT(Fit((root / "npu.yaml").string()), HasSubstr("needs the key 'runtime'"));
  EXPECT_FALSE(fs::exists(root / "out"));
}

}  // namespace
}  // namespace pir
