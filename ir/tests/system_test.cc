// What the system layer promises on every system.
#include <chrono>
#include <cmath>
#include <future>
#include <limits>
#include <thread>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "ir/base/system/process.h"

namespace pir::os {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

class SystemFiles : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(folder); }

  const fs::path folder = NewFolderIn(fs::temp_directory_path(), "模型 ");
};

TEST(Paths, AreUtf8) {
  for (const std::u8string text : {u8"a", u8"é", u8"模型 v2", u8"𠮷😀a😀"}) {
    const std::string bytes(text.begin(), text.end());
    EXPECT_EQ(fs::path(bytes), fs::path(text));
    EXPECT_EQ(fs::path(text).string(), bytes);
  }
  EXPECT_EQ(fs::path("a\xff\xe6.json").extension(), ".json");
}

TEST(Reals, AreReadAsTheStandardSays) {
  EXPECT_EQ(ParseNumber<double>("-.5e1"), -5);
  EXPECT_EQ(ParseNumber<float>("1e-45"), std::numeric_limits<float>::denorm_min());
  EXPECT_EQ(ParseNumber<float>("-inf"), -INFINITY);
  EXPECT_TRUE(std::isnan(ParseNumber<double>("nan").value_or(0)));
  for (const char* const text : {"", "-", "+1", " 1", "1e", "0x10", "-0X1p3", "1e39", "1e-60"}) {
    EXPECT_EQ(ParseNumber<float>(text), std::nullopt) << text;
  }
}

TEST_F(SystemFiles, OneThatIsOpenAndMappedCanBeReplaced) {
  WriteFile(folder / "f", "old");
  {
    const File file = File::Open(folder / "f", File::Wait::kNo);
    const auto stamp = file.stamp();
    EXPECT_EQ(StampOf(folder / "f"), stamp);
    const auto mapped = file.Map(3);
    WriteFile(folder / "f", "new");
    EXPECT_EQ(ReadFile(folder / "f"), "new");
    EXPECT_NE(StampOf(folder / "f"), stamp);
    EXPECT_EQ(file.stamp(), stamp);
    EXPECT_EQ(std::string_view(reinterpret_cast<const char*>(mapped.get()), 3), "old");
    std::string bytes = "....";
    EXPECT_EQ(file.ReadSomeAt(1, bytes), 2);
    EXPECT_EQ(bytes, "ld..");
    EXPECT_EQ(file.ReadSomeAt(uint64_t{1} << 32, bytes), 0);
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(SystemFiles, AFolderIsNeverTakenForOne) {
  fs::create_directory(folder / "inner");
  WriteFile(folder / "f", "");
  EXPECT_EQ(StampOf(folder), std::nullopt);
  EXPECT_EQ(Rename(folder / "f", folder / "inner"), std::errc::is_a_directory);
  EXPECT_TRUE(RemoveEmptyFolder(folder / "f"));
  EXPECT_TRUE(Remove(folder / "inner"));
  EXPECT_EQ(RealPath(folder / "inner/../new/file"), RealPath(folder) / "new" / "file");
}

class Processes : public SystemFiles {
 protected:
  static std::string Output(Process& process, size_t size) {
    std::string_view input;
    std::string output;
    std::string errors;
    while (output.size() < size && !process.has_closed_output()) {
      process.Pump(input, output, errors, 100);
    }
    return output + errors;
  }

  // It is the shell's child, since another command follows.
  void StartHolder() {
    holder.emplace(ShellQuote(child) + " hold " + ShellQuote(folder.string()) + " && exit");
    ASSERT_EQ(Output(*holder, 8), "holding\n");
  }
  void AwaitLock() const { const FolderLock lock({folder}, FolderLock::Use::kReading); }

  const std::string child = fs::path(PIRKIT_BIN_DIR "/pirkit-test-child").make_preferred().string();
  std::optional<Process> holder;
};

TEST_F(Processes, GetTheirArgumentsAsTheyAre) {
  std::vector<std::string> arguments = {child, "arguments"};
  std::string command = ShellQuote(child) + " arguments";
  std::string lines;
  for (const char* const word : {"旧 模型", "😀", "", R"(C:\a b\)", R"(say \"so")", "it's",
                                 "a&b|(c)^", "*", "$PATH", "5%"}) {
    arguments.emplace_back(word);
    command += " " + ShellQuote(word);
    lines += arguments.back() + '\n';
  }
  EXPECT_EQ(RunProgram(arguments, "").value().output, lines);
  Process shell(command);
  EXPECT_EQ(Output(shell, lines.size()), lines);
}

TEST_F(Processes, ExchangeEveryByte) {
  std::string bytes = "\r\n\x1a\n";
  for (int i = 0; i < 1'000'000; ++i) bytes += static_cast<char>(i);
  const Finished finished = RunProgram({child, "copy"}, bytes).value();
  EXPECT_TRUE(finished.output == bytes);
  EXPECT_EQ(finished.errors, "完了\n");
  EXPECT_EQ(finished.exit.ToString(), "it exited with status 3");
  EXPECT_TRUE(RunProgram({child, "arguments"}, bytes).value().exit.succeeded());
}

TEST_F(Processes, NeedAProgram) { EXPECT_FALSE(RunProgram({"pirkit-no-such-program"}, "")); }

TEST_F(Processes, HoldAFolderUntilTheyAreKilledWithTheirShell) {
  StartHolder();
  std::future<void> waiter = std::async(std::launch::async, [&] { AwaitLock(); });
  EXPECT_EQ(waiter.wait_for(100ms), std::future_status::timeout);
  holder.reset();
  waiter.get();
}

TEST_F(Processes, AKilledOneLeavesNoDraft) {
  StartHolder();
  holder.reset();
  AwaitLock();
  // The lock may end a moment before the draft does.
  for (int i = 0; i < 1000 && !fs::is_empty(folder); ++i) std::this_thread::sleep_for(10ms);
  EXPECT_TRUE(fs::is_empty(folder));
}

}  // namespace
}  // namespace pir::os
