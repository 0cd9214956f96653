// YAML files of specs and rules that are mangled, mistaken or very large.
#include <string>
#include <string_view>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/translate/definitions.h>

#include "ir/tests/error_of.h"
#include "translate/spec/describe.h"

namespace pir {
namespace {

using testing::HasSubstr;

std::string FaultOfYaml(std::string_view yaml) {
  return ErrorOf([&] { Definitions().LoadText(yaml, "my.yaml"); });
}

std::string ListOfNames(int count) {
  std::string list = "n0";
  for (int i = 1; i < count; ++i) list += ", n" + std::to_string(i);
  return list;
}

TEST(DefinitionFiles, FaultsNameTheCauseAndNotItsSymptom) {
  EXPECT_THAT(FaultOfYaml("\x1b[32mops\x1b[0m:\n  a:\n"), HasSubstr("terminal colour codes"));
  EXPECT_THAT(FaultOfYaml("ops:\n\ta:\n\t\tresults: y\n"), HasSubstr("spaces, not tabs"));
  EXPECT_THAT(FaultOfYaml({"\n\"\\\0\1", 5}), HasSubstr("this is a binary file"));
  EXPECT_THAT(FaultOfYaml("ops:\n  a:\n    operands: [x, y]"), HasSubstr("without brackets"));
  EXPECT_THAT(FaultOfYaml("ops:\r  a:\r    operands: x, x"), HasSubstr("my.yaml:3:15"));
}

TEST(DefinitionFiles, NothingMayStandBesideTheMapping) {
  for (const char* yaml : {"\n, ids\n", "{ops: }\n, ids", "ops:\n---\nrules:\n"})
    EXPECT_THAT(FaultOfYaml(yaml), HasSubstr("my.yaml:2:1: error: expected one YAML mapping"))
        << yaml;
  EXPECT_EQ(FaultOfYaml("---\nops:\n...\n"), "no error");
}

TEST(DefinitionFiles, AListHasALimitedLength) {
  for (const std::string head : {"ops:\n  a:\n    operands: ", "rules:\n  relu:\n    lists: "}) {
    EXPECT_EQ(FaultOfYaml(head + ListOfNames(128)), "no error");
    EXPECT_THAT(FaultOfYaml(head + ListOfNames(129)), HasSubstr("the limit of 128 items"));
  }
}

// Otherwise a small file could ask for a large op's fields ten thousand times over.
TEST(DefinitionFiles, GradientsOfOneOpShareWhatTheyInherit) {
  Definitions definitions;
  definitions.LoadText(R"(
ops: {f: {operands: x}, g: {forward: f}, h: {forward: f}}
rules: {f: {slots: x=A}, g: {forward: f}, h: {forward: f}})",
                       "my.yaml");
  EXPECT_EQ(definitions.specs().Find("pd_op.g", Release::k3_3)->results.data(),
            definitions.specs().Find("pd_op.h", Release::k3_3)->results.data());
  EXPECT_EQ(definitions.rules().Find("g")[0].slots.data(),
            definitions.rules().Find("h")[0].slots.data());
}

TEST(DefinitionFiles, MayDeriveFromABuiltInRuleAndOverrideIt) {
  Definitions definitions;
  definitions.LoadText(R"(
ops: {my_grad: {forward: conv2d, operands: "input, filter, out_grad"}}
rules: {my_grad: {forward: conv2d, slots: input=Image, inplace: false}})",
                       "my.yaml");
  const Rule& rule = definitions.rules().Find("my_grad")[0];
  EXPECT_EQ(rule.Slot("input_grad"), "Image@GRAD");
  EXPECT_EQ(rule.Slot("out_grad"), "Output@GRAD");
  EXPECT_FALSE(rule.inplace);
}

TEST(DefinitionFiles, AGapInTheReleasesIsShown) {
  Definitions definitions;
  definitions.LoadText("rules:\n  relu:\n    releases: 2.6, 3.1..", "my.yaml");
  EXPECT_EQ(Describe(definitions.rules().Find("relu")[0].releases), "2.6, 3.1 to 3.3");
}

}  // namespace
}  // namespace pir
