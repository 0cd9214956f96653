// Scratch suites and scripted implementations.
#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pirkit/ir/diagnostic.h>

#include "conformance/runner/grade.h"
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

/// Runs the programs in a folder of its own, whose `suite/` holds the cases.
class ScratchTest : public testing::Test {
 protected:
  ScratchTest() {
    std::string pattern = testing::TempDir() + "pirkit 用例 XXXXXX";
    folder = mkdtemp(pattern.data());
  }
  ~ScratchTest() override { std::filesystem::remove_all(folder); }

  void Put(const std::string& file, std::string_view text) const {
    std::filesystem::create_directories((folder / file).parent_path());
    WriteFile(folder / file, text);
  }
  void PutCase(const std::string& name, std::string_view text) const {
    Put("suite/" + name + ".case", text);
  }
  std::string Get(const std::string& file) const { return ReadFile(folder / file); }

  /// Returns the exit status, and keeps both output streams in `output`.
  int Shell(const std::string& command) {
    const int status = std::system(  // NOLINT(bugprone-command-processor)
        fmt::format("cd {} && PATH={}:$PATH && {{ {}\n}} > output 2>&1",
                    ShellQuote(folder.string()), ShellQuote(PIRKIT_BIN_DIR), command)
            .c_str());
    output = Get("output");
    return WEXITSTATUS(status);
  }

  std::filesystem::path folder;
  std::string output;
};

}  // namespace pir::conformance
