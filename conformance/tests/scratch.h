// The fixture of the tests that run programs as a user would.
#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include "ir/base/file.h"

namespace pir {

/// Runs commands in a folder of its own, with the built programs on the path.
class ScratchTest : public testing::Test {
 protected:
  ScratchTest() {
    std::string pattern = testing::TempDir() + "pirkit 用例 XXXXXX";
    folder = mkdtemp(pattern.data());
  }
  ~ScratchTest() override { std::filesystem::remove_all(folder); }

  void Put(const std::string& file, std::string_view bytes) const {
    std::filesystem::create_directories((folder / file).parent_path());
    WriteFile(folder / file, bytes);
  }
  std::string Get(const std::string& file) const { return ReadFile(folder / file); }

  /// Returns the exit status, and keeps both output streams in `output`.
  int Shell(const std::string& command) {
    const std::string line = "cd '" + folder.string() +
                             "' && PATH='" PIRKIT_BIN_DIR "':$PATH && (" + command +
                             "\n) > output 2>&1";
    const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
    output = Get("output");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  /// Likewise for `pirkit`, with standard error apart in `errors`.
  int Pirkit(const std::string& arguments) {
    const int status = Shell("pirkit " + arguments + " 2> errors");
    errors = Get("errors");
    return status;
  }

  std::filesystem::path folder;
  std::string output;
  std::string errors;
};

}  // namespace pir
