// Loading op specs and rules from YAML.
#include <pirkit/translate/definitions.h>

#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/ir/diagnostic.h>

#include "translate/spec/describe.h"

namespace pir {
namespace {

constexpr std::string_view kBlend = R"(version: 1
ops:
  my.blend:
    operands: x, list others?, scalar weight=0.5
    attributes: i32 k=1 @..3.0, i64 k=1 @3.1.., str mode=soft (soft|hard)
    inplace: 3.0..
  my.blend_grad:
    forward: my.blend
    operands: out_grad
rules:
  blend:
    op: my.blend
    slots: x=Input
  blend_grad:
    op: my.blend_grad
    forward: blend
)";

Definitions Loaded(std::string_view yaml) {
  Definitions definitions;
  definitions.LoadText(yaml, "my.yaml");
  return definitions;
}

TEST(Definitions, ResolvesASpecForEachRelease) {
  const Definitions definitions = Loaded(kBlend);
  const SpecTable& specs = definitions.specs();
  EXPECT_EQ(
      Describe(*specs.Find("my.blend", Release::k3_3)),
      "my.blend(x, list others?, scalar weight=0.5) {i64 k=1, str mode=soft (soft|hard)} -> out");
  EXPECT_EQ(specs.Find("my.blend", Release::k3_0)->FindAttribute("k")->type, AttrType::kI32);
  EXPECT_EQ(Describe(specs.Find("my.blend", Release::k3_2)->releases), "3.1 to 3.3");
  EXPECT_NE(specs.Find("my.blend_", Release::k3_0), nullptr);
  EXPECT_EQ(specs.Find("my.blend_", Release::k2_6), nullptr);
}

TEST(Definitions, KnowsQuirksAndMissingKernelsByRelease) {
  const Definitions definitions =
      Loaded("ops:\n  my.peak:\n    quirks: loses-nan @..3.0, onednn\n    lacks: bool int8 @2.6\n");
  const OpSpec& spec = *definitions.specs().Find("my.peak", Release::k3_3);
  EXPECT_TRUE(spec.Has(Quirk::kLosesNan, Release::k3_0));
  EXPECT_FALSE(spec.Has(Quirk::kLosesNan, Release::k3_1));
  EXPECT_TRUE(spec.Has(Quirk::kOneDnn, Release::k3_1));
  EXPECT_TRUE(spec.Lacks(DataType::kInt8, Release::k2_6));
  EXPECT_FALSE(spec.Lacks(DataType::kInt8, Release::k3_0));
}

TEST(Definitions, DerivesAGradientFromItsForwardOp) {
  const Definitions definitions = Loaded(kBlend);
  EXPECT_EQ(
      Describe(*definitions.specs().Find("my.blend_grad", Release::k3_3)),
      "my.blend_grad(out_grad) {i64 k=1, str mode=soft (soft|hard)} -> x_grad, list others_grad");
  const Rule& rule = definitions.rules().Find("blend_grad")[0];
  EXPECT_EQ(rule.Slot("x_grad"), "Input@GRAD");
  EXPECT_EQ(rule.Slot("saved_mean"), "SavedMean");
}

TEST(Definitions, HidesBuiltInEntriesAndKeepsTheRest) {
  const Definitions definitions = Loaded("rules:\n  relu:\n    op: tanh\n");
  EXPECT_EQ(definitions.rules().Find("relu")[0].op, "pd_op.tanh");
  EXPECT_EQ(definitions.rules().Find("sin")[0].op, "pd_op.sin");
  EXPECT_EQ(definitions.rules().All().size(), Definitions().rules().All().size());
}

TEST(Definitions, ReadsAFileWithABomAndCrlf) {
  std::string saved = "\xEF\xBB\xBF";
  for (const char letter : kBlend) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
  EXPECT_EQ(Describe(*Loaded(saved).specs().Find("my.blend", Release::k3_3)),
            Describe(*Loaded(kBlend).specs().Find("my.blend", Release::k3_3)));
}

TEST(Definitions, ReportsEachFaultWithItsLine) {
  struct Fault {
    const char* yaml;
    uint32_t line;
    const char* message;
  };
  constexpr Fault kFaults[] = {
      {"ops: [", 1, "not valid YAML"},
      {"- a", 1, "expected one YAML mapping"},
      {"op:\n  a:", 1, "unknown key 'op'"},
      {"version: 2", 1, "format version '2'"},
      {"ops:\nops:", 2, "appears twice"},
      {"ops: 3", 1, "must be a mapping"},
      {"ops:\n  a: 3", 2, "must be a mapping"},
      {"ops:\n  a:\n  a:", 3, "defined twice; the first is at my.yaml:2"},
      {"ops:\n  a:\n    inplace: true\n  a_:", 2, "'pd_op.a_' is defined twice"},
      {"ops:\n  a b:", 2, "not the name of an op"},
      {"ops:\n  a:\n    operand: x", 3, "did you mean 'operands'?"},
      {"ops:\n  a:\n    results: x\n    results: y", 4, "appears twice"},
      {"ops:\n  a:\n    results:", 3, "has no value"},
      {"ops:\n  a:\n    operands: [x]", 3, "expected text"},
      {"ops:\n  a:\n    quirks: loses-nans", 3, "did you mean 'loses-nan'"},
      {"ops:\n  a:\n    lacks: flaot16 @..2.6", 3, "flaot16"},
      {"ops:\n  a:\n    operands: x, x", 3, "'x' appears twice"},
      {"ops:\n  a:\n    operands: list x y", 3, "cannot read"},
      {"ops:\n  a:\n    operands: lists x", 3, "did you mean 'list'"},
      {"ops:\n  a:\n    operands: x*, y", 3, "only the last"},
      {"ops:\n  a:\n    operands: x=1", 3, "takes no default"},
      {"ops:\n  a:\n    attributes: k", 3, "has no type"},
      {"ops:\n  a:\n    attributes: i32 k=0.5", 3, "not a literal of type i32"},
      {"ops:\n  a:\n    attributes: i32 k (a|b)", 3, "takes no choices"},
      {"ops:\n  a:\n    attributes: i32 k @3.9", 3, "unknown release '3.9'"},
      {"ops:\n  a:\n    releases: 3.2..3.0", 3, "is empty"},
      {"ops:\n  a:\n    regions: many", 3, "small number"},
      {"ops:\n  a:\n    forward: nothing", 3, "there is no op 'nothing'"},
      {"ops:\n  a:\n    forward: a", 3, "is a gradient itself"},
      {"rules:\n  a:\n    op: rellu", 3, "did you mean 'pd_op.relu'"},
      {"rules:\n  relu:\n    slots: y=Y", 3, "has no 'y'"},
      {"rules:\n  relu:\n    slots: x", 3, "write 'name=value'"},
      {"rules:\n  relu:\n    slots: x=A, x=B", 3, "appears twice"},
      {"rules:\n  softmax:\n    defaults: axis=last", 3, "not a literal"},
      {"rules:\n  softmax:\n    kinds: axis=integer", 3, "unknown kind"},
      {"rules:\n  relu:\n    handler: magic", 3, "unknown handler"},
      {"rules:\n  relu:\n    when: sometimes X", 3, "unknown condition"},
      {"rules:\n  relu:\n    forward: nothing", 3, "there is no rule"},
      {"rules:\n  a:\n    op: relu\n    export: true\n  b:\n    op: relu\n    export: true", 5,
       "exactly one"},
  };
  for (const Fault& fault : kFaults) {
    SCOPED_TRACE(fault.yaml);
    try {
      Loaded(fault.yaml);
      ADD_FAILURE() << "accepted";
    } catch (const Error& error) {
      EXPECT_EQ(error.diagnostics()[0].file, "my.yaml");
      EXPECT_EQ(error.diagnostics()[0].location.line(), fault.line);
      EXPECT_THAT(error.what(), testing::HasSubstr(fault.message));
    }
  }
}

}  // namespace
}  // namespace pir
