// The runner takes what other tools write.
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "conformance/protocol/json.h"
#include "conformance/protocol/message.h"
#include "conformance/runner/known_failures.h"

namespace pir::conformance {
namespace {

TEST(Messages, MayHoldAllThatPythonWrites) {
  const std::string line = R"({"id": 1, "status": "rejected", "more": [NaN, -Infinity, 1e999, )" +
                           std::string(30, '9') + ", " + std::string(400, '9') +
                           R"(], "message": "NaN \udcff \ud83d\ude00 \ud83d \\ud800 \" 1e999"})";
  EXPECT_EQ(DecodeAnswer(line, 1).message, "NaN \uFFFD \U0001F600 \uFFFD \\ud800 \" 1e999");
}

TEST(Messages, AreRefusedWithTheirRealCause) {
  const std::pair<std::string, std::string> lines[] = {
      {"[\"\xff\"]", "not UTF-8"},
      {std::string(2000, '[') + std::string(2000, ']'), "nests deeper"},
      {"{'id': 1}", "not JSON"},
      {"[\"\\", "not JSON"},
  };
  for (const auto& line : lines) {
    EXPECT_THAT([&] { Json::Parse(line.first); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(line.second)));
  }
}

TEST(KnownFailureLists, MayHaveAnyLineEnds) {
  for (const std::string end : {"\n", "\r\n", "\r", "\r\r\n"}) {
    std::string text;
    for (const char* line : {"== one", "== reason", "a/b", "", "== other", "c/*"})
      text += line + end;
    EXPECT_EQ(KnownFailures(text, "f").Print(), "== one\n== reason\na/b\n\n== other\nc/*\n");
  }
}

}  // namespace
}  // namespace pir::conformance
