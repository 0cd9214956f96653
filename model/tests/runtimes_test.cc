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
  // A .pdmodel with one op from `x` to `y`.
  void PutLegacy(std::string_view op, std::string_view version = "2006002") const {
    const std::string text = fmt::format(
        "version {}\nvar feed: feed_holder persistable\nvar fetch: fetch_holder persistable\n"
        "var x, y: f32[2,2]\nfeed(X=feed) -> (Out=x) {{col=0}}\n{}\n"
        "fetch(X=y) -> (Out=fetch) {{col=0}}\n",
        version, op);
    Put("m.pdmodel", legacy::Write(legacy::ParseText(text)));
  }
  std::string Fit(const std::string& runtime, const std::string& out = "out/m.pdmodel",
                  const std::string& in = "net.pir") const {
    return Run(in, out, {.check = true, .runtime = runtime});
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

TEST_F(Runtimes, GetAFileSpelledAsItWasMeasured) {
  for (const auto& [version, op, reason] :
       {std::tuple("2006002", "swish(X=x) -> (Out=y)", "swish gets the attribute beta"),
        {"1008001", "relu(X=x) -> (Out=y)", "Paddle 1"}}) {
    PutLegacy(op, version);
    const RuntimeSupport verdict = Verdict("m.pdmodel", "lite");
    EXPECT_EQ(verdict.level, Support::Level::kAfterConversion);
    EXPECT_THAT(verdict.reasons, testing::Contains(HasSubstr(reason)));
    EXPECT_THAT(Run("m.pdmodel", "out/m.pdmodel", {.runtime = "lite"}), Not(HasSubstr("warning")));
    EXPECT_EQ(Verdict("out/m.pdmodel", "lite").level, Support::Level::kAsItIs);
  }
  PutLegacy("relu(X=x) -> (Out=y)");
  EXPECT_EQ(Verdict("m.pdmodel", "lite").level, Support::Level::kAsItIs);
}

TEST_F(Runtimes, GetTheCalibrationInThatSpellingToo) {
  for (const auto& [op, added] :
       {std::pair("swish(X=x) -> (Out=y) {out_threshold=2.5}", "beta"),
        {"transpose2(X=x) -> (Out=y) {axis=[1, 0], out_threshold=2.5}", "XShape"}}) {
    PutLegacy(op, "1008001");
    EXPECT_EQ(Run("m.pdmodel", "out/m.pdmodel", {.runtime = "lite"}), "");
    EXPECT_THAT(Get("out/m.pdmodel"), testing::AllOf(HasSubstr("out_threshold"), HasSubstr(added)));
    EXPECT_EQ(Verdict("out/m.pdmodel", "lite").level, Support::Level::kAsItIs);
  }
}

TEST_F(Runtimes, AreNotAskedForTheRemediesOfAnotherRelease) {
  PutLegacy("elementwise_max(X=x, Y=x) -> (Out=y) {axis=-1}");
  const std::string profile = Profile("  maximum:\n");
  EXPECT_EQ(Verdict("m.pdmodel", profile).level, Support::Level::kAsItIs);
  EXPECT_EQ(Run("m.pdmodel", "out/m.pdmodel", {.renamings = {{"x", "in"}}, .runtime = profile}),
            "");
  EXPECT_EQ(Verdict("out/m.pdmodel", profile).level, Support::Level::kAsItIs);
  const std::string reader_of_json = Profile("  maximum:\n", "3.0");
  EXPECT_THAT(Fit(reader_of_json, "new/m.json", "m.pdmodel"), Not(HasSubstr("NaN")));
  EXPECT_EQ(Written("new/m.json"), "maximum");
}

TEST_F(Runtimes, GetTheTraceThatALegacyFileMeans) {
  Put("m.pdmodel", legacy::Write(legacy::ParseText(R"(
    var feed: feed_holder persistable
    var fetch: fetch_holder persistable
    var x: f32[2,3,4]
    var y: f32[2]
    feed(X=feed) -> (Out=x) {col=0}
    trace(Input=x) -> (Out=y) {axis1=2, axis2=1, offset=1}
    fetch(X=y) -> (Out=fetch) {col=0})")));
  EXPECT_THAT(Fit("openvino", "out/m.pdmodel", "m.pdmodel"),
              testing::AllOf(HasSubstr("the models agree"), Not(HasSubstr("warning"))));
  EXPECT_THAT(Written(), Not(HasSubstr("trace")));
}

TEST_F(Runtimes, AreWarnedOfARankThatDependsOnASize) {
  const auto put = [&](const std::vector<int64_t>& axes, bool needs_rank) {
    Layers net;
    const Net::Node x = net.Op("relu", {net.In("x", axes.empty() ? "-1x1x3xf32" : "-1x-1x3xf32")});
    const Net::Node y = net.Op("squeeze", {x, net.Ints(axes)}, "", "-1x3xf32");
    net.Out("y", needs_rank ? net.Transpose(y, "[1,0]", "3x-1xf32") : net.Op("tanh", {y}));
    Load(net);
  };
  const auto notes = [&](const std::string& runtime, const std::vector<InputShape>& shapes = {}) {
    return Run("net.pir", runtime + "/", {.input_shapes = shapes, .runtime = runtime});
  };
  put({1}, false);
  EXPECT_THAT(notes("openvino"), HasSubstr("warning: pd_op.squeeze: the result is right only if"));
  EXPECT_THAT(Verdict("net.pir", "paddle2onnx").warnings, testing::SizeIs(1));
  EXPECT_THAT(notes("lite"), Not(HasSubstr("warning")));
  EXPECT_THAT(notes("openvino", {{"x", {2, 2, 3}}}), Not(HasSubstr(": warning")));
  put({1}, true);
  EXPECT_THAT(notes("openvino"), Not(HasSubstr("warning")));
  put({}, false);
  EXPECT_THAT(notes("openvino"), HasSubstr("only if no open size is 1"));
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
