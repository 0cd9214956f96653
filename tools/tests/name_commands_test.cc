// `pirkit names`, `rename` and `extract`, run as docs/names.md shows them.
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include <gtest/gtest.h>

#include "ir/base/file.h"
#include "ir/base/strings.h"

namespace pir {
namespace {

// The bodies of the code blocks in `language`, joined.
std::string Blocks(const std::string& page, const std::string& language) {
  const std::string fence = "```" + language + "\n";
  std::string bodies;
  for (size_t at = page.find(fence); at != std::string::npos; at = page.find(fence, at)) {
    at += fence.size();
    bodies += page.substr(at, page.find("```", at) - at);
  }
  return bodies;
}

class NameCommands : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(mkdtemp(folder.data()), nullptr);
    WriteFile(folder + "/model.pir", Blocks(page, "pir"));
  }
  void TearDown() override { std::filesystem::remove_all(folder); }

  // Adds the command and all that it writes to the transcript, and returns its exit status.
  int Shell(const std::string& command) {
    const std::string line =
        "cd '" + folder + "' && '" PIRKIT_BIN_DIR "'/" + command + " >log 2>&1";
    const int status = std::system(line.c_str());  // NOLINT: the manual's commands are for a shell.
    transcript += "$ " + command + "\n" + ReadFile(folder + "/log");
    return WEXITSTATUS(status);
  }

  const std::string page = ReadFile(PIRKIT_SOURCE_DIR "/docs/names.md");
  std::string folder = testing::TempDir() + "pirkit-names-XXXXXX";
  std::string transcript;
};

TEST_F(NameCommands, DoWhatTheManualShows) {
  const std::string shown = Blocks(page, "console");
  std::string statuses;
  for (const std::string_view line : Split(shown, "\n")) {
    if (line.starts_with("$ ")) statuses += std::to_string(Shell(std::string(line.substr(2))));
  }
  EXPECT_EQ(transcript, shown);
  EXPECT_EQ(statuses, "001001001");
  EXPECT_FALSE(std::filesystem::exists(folder + "/clash.pir"));
}

TEST_F(NameCommands, RefuseBadUsageAndKeepTheirInput) {
  for (const char* arguments :
       {"rename model.pir w -o a.pir", "rename model.pir w= -o a.pir", "rename model.pir -o a.pir",
        "extract model.pir -o a.pir", "extract model.pir --outputs , -o a.pir",
        "extract model.pir --outputs w -o a.onnx"}) {
    EXPECT_EQ(Shell(std::string("pirkit ") + arguments), 2) << transcript;
  }
  EXPECT_EQ(Shell("pirkit rename model.pir w=v -o model.pir"), 1);
  EXPECT_EQ(ReadFile(folder + "/model.pir"), Blocks(page, "pir"));
  EXPECT_EQ(Shell("pirkit rename model.pir w=v -o model.pir --force"), 0);
  EXPECT_EQ(Shell("pirkit names model.pir v"), 0);
}

}  // namespace
}  // namespace pir
