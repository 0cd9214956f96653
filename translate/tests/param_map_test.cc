// The parameter map as a C++ user reads it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/translate/translate.h>

#include "translate/legacy/text.h"
#include "translate/legacy/wire.h"

namespace pir {
namespace {

Translation TranslateTwoWrites() {
  return Translate(legacy::Write(legacy::ParseText(R"(var x, "a\n\x01": f32[2]
relu(X=x) -> (Out="a\n\x01")
tanh(X=x) -> (Out="a\n\x01"))")));
}

TEST(ParamMap, FindsEachDefinitionOldestFirst) {
  const Translation translation = TranslateTwoWrites();
  const auto values = translation.param_map.Find("a\n\x01");
  ASSERT_EQ(values.size(), 2U);
  EXPECT_EQ(values[0].defining_op()->name(), "pd_op.relu");
  EXPECT_EQ(ParamMap::Show(values[1], kDefaultRelease),
            "Value(define_op_name=pd_op.tanh, index=0, dtype=tensor<2xf32>, stop_gradient=False)");
  EXPECT_TRUE(translation.param_map.Find("a").empty());
}

TEST(ParamMap, EscapesANameAsPythonDoes) {
  EXPECT_THAT(TranslateTwoWrites().param_map.ToString(kDefaultRelease),
              testing::HasSubstr(R"('a\n\x01': [Value()"));
}

}  // namespace
}  // namespace pir
