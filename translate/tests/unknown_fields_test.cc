// Paddle's own messages have fields that pirkit has no use for, and later releases may add more.
#include <string>
#include <string_view>

#include <gtest/gtest.h>
#include <pirkit/ir/diagnostic.h>

#include "translate/legacy/program.pb.h"
#include "translate/legacy/text.h"
#include "translate/legacy/wire.h"

namespace pir::legacy {
namespace {

// Field 30 as a varint, as 8 bytes, as a run of bytes, as 4 bytes and as a group with another in
// it. Then fields 1 and 2 as 4 bytes, which no message has.
constexpr std::string_view kUnknownFields =
    "\xF0\x01\x07"
    "\xF1\x01stuvwxyz"
    "\xF2\x01\x02yz"
    "\xF5\x01wxyz"
    "\xF3\x01\x08\x01\x0B\x0C\xF4\x01"
    "\x0Dwxyz\x15wxyz";

template <typename Message>
Message& Extended(Message* message) {
  message->mutable_unknown_fields()->append(kUnknownFields);
  return *message;
}

TEST(Wire, SkipsUnknownFieldsInEveryMessage) {
  const std::string text =
      "version 2006002\nvar x: f32[2] lod(1)\nscale(X=x) {by=scalar(complex(1.0,2.0))}\n";
  pirkit::wire::Program program;
  ASSERT_TRUE(program.ParseFromString(Write(ParseText(text))));
  Extended(Extended(&program).mutable_version());
  auto& block = Extended(program.mutable_blocks(0));
  auto& type = Extended(Extended(block.mutable_variables(0)).mutable_type());
  Extended(Extended(type.mutable_dense()).mutable_tensor());
  auto& op = Extended(block.mutable_ops(0));
  Extended(op.mutable_inputs(0));
  Extended(Extended(Extended(op.mutable_attributes(0)).mutable_number()).mutable_complex());

  const std::string bytes = program.SerializeAsString();
  EXPECT_EQ(PrintText(Read(bytes)), text);
}

TEST(Wire, RefusesAGroupThatDoesNotEnd) {
  const std::string bytes = Write(ParseText("var x: f32[2]"));
  for (const std::string& group :
       {std::string("\x4B\x08\x01"), std::string("\x4B\x54\x4C"), std::string(200, '\x4B')}) {
    EXPECT_THROW(Read(bytes + group), Error);
  }
}

}  // namespace
}  // namespace pir::legacy
