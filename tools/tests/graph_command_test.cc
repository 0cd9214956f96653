// `pirkit graph` as a user runs it. docs/graph.md shows what it prints.
#include <filesystem>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "conformance/tests/scratch.h"

namespace pir {
namespace {

using testing::HasSubstr;

class GraphCommand : public ScratchTest {
 protected:
  // An input so named, and a chain of `length` ops.
  void PutChain(const std::string& name, int length) const {
    std::string text = "pir exact 1 release 3.3\n{\n(%0) = \"pd_op.feed\" () {name:\"" + name +
                       "\"} : () -> tensor<4xf32>\n";
    for (int i = 0; i < length; ++i) {
      text += "(%" + std::to_string(i + 1) + ") = \"pd_op.relu\" (%" + std::to_string(i) +
              ") {} : (tensor<4xf32>) -> tensor<4xf32>\n";
    }
    Put("m.pir", text + "}\n");
  }

  // With only the folder `bin` to look for `dot` in.
  int DrawWithOwnPath() {
    return Shell("PATH=$PWD/bin '" PIRKIT_BIN_DIR "/pirkit' graph m.pir -o g.svg");
  }
};

TEST_F(GraphCommand, WritesDotAndRefusesBadUsage) {
  PutChain("x", 2);
  ASSERT_EQ(Pirkit("graph m.pir -o g.dot"), 0) << errors;
  ASSERT_EQ(Pirkit("graph m.pir"), 0);
  EXPECT_EQ(output, Get("g.dot"));
  for (const char* arguments : {"-o g.png", "--depth 2", "--around x --depth 0"}) {
    EXPECT_EQ(Pirkit(std::string("graph m.pir ") + arguments), 2) << arguments;
  }
  EXPECT_EQ(Pirkit("graph m.pir --around y"), 1);
  Put("model.dot", Get("m.pir"));
  EXPECT_EQ(Pirkit("graph model.dot -o model.dot"), 1);
  EXPECT_EQ(Get("model.dot"), Get("m.pir"));
}

TEST_F(GraphCommand, KeepsTheOldPictureIfDotIsMissingOrFails) {
  PutChain("x", 2);
  Put("g.svg", "old");
  EXPECT_EQ(DrawWithOwnPath(), 1);
  EXPECT_THAT(output, HasSubstr("install Graphviz"));
  Put("bin/dot", "#!/bin/sh\necho '<svg'; echo 'out of ink' >&2; exit 3\n");
  std::filesystem::permissions(folder / "bin/dot", std::filesystem::perms::owner_all);
  EXPECT_EQ(DrawWithOwnPath(), 1);
  EXPECT_THAT(output, HasSubstr("out of ink"));
  EXPECT_EQ(Get("g.svg"), "old");
}

TEST_F(GraphCommand, RefusesToLayOutAHugePicture) {
  PutChain("x", 6000);
  EXPECT_EQ(Pirkit("graph m.pir -o g.svg"), 1);
  EXPECT_THAT(errors, HasSubstr("--around"));
  EXPECT_EQ(Pirkit("graph m.pir -o g.dot"), 0);
}

TEST_F(GraphCommand, NamesStayTextInTheSvg) {
  if (Shell("dot -V") != 0) GTEST_SKIP() << "Graphviz is not installed";
  PutChain(R"(<b>\\N\\l&amp;{|}\"]]>)"
           "\xEF\xBF\xBF" +
               std::string(50000, 'w'),
           1);
  ASSERT_EQ(Pirkit("graph m.pir -o g.svg"), 0) << errors;
  EXPECT_THAT(Get("g.svg"), HasSubstr(R"(&lt;b&gt;\N\l&amp;amp;{|}&quot;]]&gt;)"));
}

}  // namespace
}  // namespace pir
