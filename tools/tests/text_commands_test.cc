// `pirkit print` and `pirkit diff`, run as a user would.
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ir/base/file.h"

namespace pir {
namespace {

using ::testing::HasSubstr;

class TextCommands : public ::testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = ::testing::TempDir() + "pirkit-text-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
    const auto program = [](const std::string& value) {
      return "{\n    (%0) = \"my.op\" () {v:" + value + "} : () -> tensor<f32>\n}\n";
    };
    WriteFile(folder_ / "plain", plain_ = program("0.123457"));
    WriteFile(folder_ / "other", program("2"));
    WriteFile(folder_ / "bad", program("?"));
    WriteFile(folder_ / "narrow", "pir exact 1 release 3.3\n" + program("(Float)0.1234567"));
    WriteFile(folder_ / "wide", "pir exact 1 release 3.3\n" + program("(Double)0.1234567"));
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  // The exit status. Standard output and standard error go to `out_` and `err_`.
  int Pirkit(const std::string& arguments) {
    const std::string command =
        "cd '" + folder_.string() + "' && '" PIRKIT_BIN_DIR "/pirkit' " + arguments + " >out 2>err";
    const int status = std::system(command.c_str());  // NOLINT: the shell does the redirection.
    out_ = ReadFile(folder_ / "out");
    err_ = ReadFile(folder_ / "err");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  std::filesystem::path folder_;
  std::string plain_, out_, err_;
};

TEST_F(TextCommands, PrintIsPlainUnlessExact) {
  EXPECT_EQ(Pirkit("print - < wide"), 0);
  EXPECT_EQ(out_, plain_);
  EXPECT_EQ(Pirkit("print wide --exact"), 0);
  EXPECT_EQ(out_, ReadFile(folder_ / "wide"));
}

TEST_F(TextCommands, PrintNamesTheFileAndPlaceOfAFault) {
  EXPECT_EQ(Pirkit("print bad"), 1);
  EXPECT_EQ(out_, "");
  EXPECT_THAT(err_, HasSubstr("bad:2:26: error: expected an attribute's value"));
}

TEST_F(TextCommands, DiffComparesOnlyWhatPlainTextShows) {
  EXPECT_EQ(Pirkit("diff plain wide"), 0);
  EXPECT_EQ(out_ + err_, "");
  EXPECT_EQ(Pirkit("diff narrow plain --json"), 0);
  EXPECT_EQ(out_, "{\"version\":1,\"same\":true,\"exact\":false}\n");
  EXPECT_EQ(Pirkit("diff narrow wide"), 1);
  EXPECT_THAT(out_,
              HasSubstr("'v' is (Float)0.1234567 versus (Double)0.1234567\nnarrow:3:5:\n> (%0)"));
}

TEST_F(TextCommands, DiffReportsAsJson) {
  EXPECT_EQ(Pirkit("diff plain other --json"), 1);
  EXPECT_THAT(out_, HasSubstr(R"("second":{"file":"other","location":"2:5","op":"(%0) = )"));
}

TEST_F(TextCommands, DiffReadsStandardInputOnce) {
  EXPECT_EQ(Pirkit("diff plain - < plain"), 0);
  EXPECT_EQ(Pirkit("diff - - < plain"), 2);
}

}  // namespace
}  // namespace pir
