// Scratch suites and scripted implementations.
#pragma once

#include <string>
#include <string_view>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/ir/diagnostic.h>

#include "conformance/runner/grade.h"
#include "conformance/tests/scratch.h"
#include "ir/base/file.h"
#include "ir/tests/error_of.h"

namespace pir::conformance {

/// A program of one `feed`, which pirkit accepts.
inline constexpr std::string_view kFeed =
    "--- input model legacy\nvar feed: feed_holder persistable\nvar x: f32[2]\n"
    "feed(X=feed) -> (Out=x) {col=0}\n";

/// A translate case. `keys` must hold the origin.
inline std::string CaseText(std::string_view expectations,
                            std::string_view keys = "origin: pirkit\n",
                            std::string_view inputs = kFeed) {
  return fmt::format(
      "pirkit-case 1\npurpose: A test.\nkind: translate\nlevel: required\n{}\n{}\n{}", keys, inputs,
      expectations);
}

/// A shell script that answers the text "yes", but runs `special` for a request with the option
/// `like-paddle`. That can call `say MEMBERS` to answer.
inline std::string Scripted(std::string_view special, std::string_view name = "mock",
                            std::string_view release = "3.3") {
  return fmt::format(R"(
say() {{ printf '{{"id":%s,%s}}\n' "$id" "$1"; }}
echo '{{"protocol":1,"name":"{0}","version":"{1}.9","releases":["{1}"],"kinds":["translate"]}}'
while read -r line; do
  id=${{line#*:}}; id=${{id%%,*}}
  case $line in *like-paddle*) {2};; *) say '"status":"ok","outputs":{{"text":"yes"}}';; esac
done)",
                     name, release, special);
}

inline constexpr std::string_view kYes = "--- output text\nyes\n";
inline constexpr std::string_view kSpecial = "origin: pirkit\noptions: like-paddle\n";

/// The folder's `suite/` holds the cases.
class SuiteTest : public ScratchTest {
 protected:
  void PutCase(const std::string& name, std::string_view text) const {
    Put("suite/" + name + ".case", text);
  }
};

}  // namespace pir::conformance
