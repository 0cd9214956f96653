// The fixture of the tests that run programs as a user would.
#pragma once

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <thread>
#include <tuple>

#include <gtest/gtest.h>

#include "ir/base/file.h"

namespace pir {

/// Runs commands in a folder of its own, with the built programs on the path.
class ScratchTest : public testing::Test {
 protected:
  ~ScratchTest() override { std::filesystem::remove_all(folder); }

  void Put(const std::string& file, std::string_view bytes) const {
    std::filesystem::create_directories((folder / file).parent_path());
    WriteFile(folder / file, bytes);
  }
  std::string Get(const std::string& file) const { return ReadFile(folder / file); }

  /// Returns the exit status, and keeps both output streams in `output`.
  int Shell(const std::string& command) {
    // Under Wine the shell is the host's, which cannot be awaited. So it leaves its status in a
    // file.
    Put(".command", "rm .command; PATH='" PIRKIT_BIN_DIR "':$PATH; (" + command +
                        "\n) > output 2>&1; echo $? > .ended; mv .ended .status");
    const std::filesystem::path before = std::filesystem::current_path();
    std::filesystem::current_path(folder);
    const bool is_wine = std::filesystem::path::preferred_separator != '/';
    const char* const line = is_wine ? "start /b /d . /unix /bin/sh .command" : "/bin/sh .command";
    EXPECT_EQ(std::system(line), 0);  // NOLINT(bugprone-command-processor)
    std::filesystem::current_path(before);
    for (int i = 0; i < 60'000 && !os::StampOf(folder / ".status"); ++i) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    const int status = std::stoi(Get(".status"));
    std::ignore = os::Remove(folder / ".status");
    output = Get("output");
    return status;
  }

  /// Likewise for `pirkit`, with standard error apart in `errors`.
  int Pirkit(const std::string& arguments) {
    const int status = Shell("pirkit " + arguments + " 2> errors");
    errors = Get("errors");
    return status;
  }

  std::filesystem::path folder =
      os::NewFolderIn(std::filesystem::temp_directory_path(), "pirkit 用例 ");
  std::string output;
  std::string errors;
};

}  // namespace pir
