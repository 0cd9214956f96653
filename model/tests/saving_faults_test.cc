// A save that fails, or dies, at each of its system calls.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <set>
#include <sstream>
#include <string>

#include "model/tests/model_files.h"

namespace {

// Counts down the calls that change a folder or flush a file. It is idle while `left` is negative.
struct {
  int left = -1;
  bool kills = false;
  bool lasts = false;  // Whether all later calls fail too.
  bool lacks_links = false;
  bool is_logging = false;
  std::string log;
} sabotage;

template <typename... Arguments>
int CallUnlessSabotaged(const char* name, Arguments... arguments) {
  if (sabotage.is_logging) sabotage.log.append(name).append(" ");
  const bool is_due = sabotage.left == 0;
  if (sabotage.left > 0 || (is_due && !sabotage.lasts)) --sabotage.left;
  if (is_due && sabotage.kills) std::raise(SIGKILL);
  if (is_due || (sabotage.lacks_links && std::string_view(name) == "link")) {
    errno = EIO;
    return -1;
  }
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

// The library is linked statically, so it calls these instead of the C library's.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {
int fsync(int descriptor) { return CallUnlessSabotaged("fsync", descriptor); }
int unlink(const char* path) noexcept { return CallUnlessSabotaged("unlink", path); }
int link(const char* from, const char* to) noexcept {
  return CallUnlessSabotaged("link", from, to);
}
int rename(const char* from, const char* to) noexcept {
  return CallUnlessSabotaged("rename", from, to);
}
int linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) noexcept {
  return CallUnlessSabotaged("linkat", from_folder, from, to_folder, to, flags);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace pir {
namespace {

using testing::HasSubstr;

class SavingFaults : public ModelFiles, public testing::WithParamInterface<bool> {
 protected:
  using Contents = std::map<std::string, std::string>;

  void SetUp() override {
    ModelFiles::SetUp();
    PutModel();
    Put("in/labels.txt", "new");
    Put("old/m.pdmodel", Legacy("A"));
    Put("old/m.pdiparams", Record('c') + Record('d'));
    Put("old/labels.txt", "old");
    Reset();
    before = Files("out");
    ASSERT_EQ(Save(), "");
    after = Files("out");
  }

  // The parameter says whether a model is there to be replaced.
  void Reset() {
    fs::remove_all(root / "out");
    fs::create_directory(root / "out");
    if (GetParam()) Run("old", "out/m.json");
  }
  std::string Save() const { return Run("in", "out/m.json", {.force = true}); }

  Contents Visible() const {
    Contents files = Files("out");
    std::erase_if(files, [](const auto& file) { return file.first.starts_with('.'); });
    return files;
  }

  // Does what the stand-in for the program says.
  void FollowAdvice() const {
    std::istringstream lines(Get("out/m.json"));
    for (std::string line; std::getline(lines, line);) {
      const size_t arrow = line.find(" -> ");
      if (arrow == std::string::npos) continue;
      const fs::path from = root / "out" / line.substr(2, arrow - 2);
      if (fs::exists(from)) fs::rename(from, root / "out" / line.substr(arrow + 4));
    }
  }

  // "old", "new" or "explained". Any other state fails the test.
  std::string State() const {
    if (Visible() == before) return "old";
    if (Visible() == after) return "new";
    for (const char* input : {"out", "out/m.json"}) {
      EXPECT_THAT(Run(input, "copy.json"), HasSubstr("was cut short"));
    }
    FollowAdvice();
    EXPECT_EQ(Visible(), after);
    return "explained";
  }

  Contents before;
  Contents after;
};

TEST_P(SavingFaults, AFailedCallLeavesEveryFileAsItWas) {
  for (const bool lacks_links : {false, true}) {
    int failures = 0;
    for (int step = 0, left = -1; left < 0; ++step) {
      Reset();
      sabotage = {.left = step, .lacks_links = lacks_links};
      const std::string error = Save();
      left = sabotage.left;
      sabotage = {};
      if (error.empty()) {
        EXPECT_EQ(Visible(), after) << step;
      } else {
        EXPECT_THAT(error, HasSubstr("error: cannot write: Input/output error"));
        EXPECT_EQ(Files("out"), before) << step;
        ++failures;
      }
    }
    EXPECT_GE(failures, 10);
  }
}

TEST_P(SavingFaults, ADeathOrALastingFailureLeavesTheOldTheNewOrAnExplanation) {
  for (const bool kills : {true, false}) {
    std::set<std::string> states;
    for (int step = 0, status = 1; status != 0; ++step) {
      Reset();
      const pid_t child = fork();
      if (child == 0) {
        sabotage = {.left = step, .kills = kills, .lasts = true};
        Save();
        _exit(sabotage.left > 0 ? 0 : 1);
      }
      waitpid(child, &status, 0);
      states.insert(State());
      EXPECT_EQ(Save(), "");
      EXPECT_EQ(Files("out"), after) << step;
    }
    EXPECT_THAT(states, testing::ElementsAre("explained", "new", "old"));
  }
}

TEST_P(SavingFaults, FilesAreFlushedBeforeTheyAreNamed) {
  Reset();
  sabotage = {.is_logging = true};
  Save();
  const std::string log = std::exchange(sabotage, {}).log;
  EXPECT_THAT(log, testing::StartsWith("fsync fsync fsync "));
  EXPECT_THAT(log.substr(log.rfind("rename")), HasSubstr("fsync"));
}

INSTANTIATE_TEST_SUITE_P(OverAModel, SavingFaults, testing::Bool());

}  // namespace
}  // namespace pir
