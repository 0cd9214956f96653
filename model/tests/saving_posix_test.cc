// Saving among the limits, modes and links of POSIX.
#include <sys/resource.h>

#include <csignal>
#include <string>

#include "model/tests/model_files.h"

namespace pir {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

class PosixSaving : public ModelFiles {
 protected:
  void SetUp() override {
    ModelFiles::SetUp();
    PutModel();
  }
};

TEST_F(PosixSaving, KeepsModesAndWritesThroughLinks) {
  Put("other/m.pdmodel", Legacy());
  Put("other/m.pdiparams", Record('c') + Record('d'));
  Run("other", "store/real.json");
  const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  fs::create_directory(root / "out");
  for (const std::string extension : {".json", ".pdiparams"}) {
    fs::permissions(root / ("store/real" + extension), mode);
    fs::create_symlink("../store/real" + extension, root / ("out/m" + extension));
  }
  ASSERT_EQ(Run("in", "out/m.json"), "");
  EXPECT_THAT(Files("store"),
              ElementsAre(Key("real.json"), testing::Pair("real.pdiparams", weights)));
  for (const std::string extension : {".json", ".pdiparams"}) {
    EXPECT_TRUE(fs::is_symlink(root / ("out/m" + extension)));
    EXPECT_EQ(fs::status(root / ("out/m" + extension)).permissions(), mode);
  }
  // With only one of the two links, the model in the store would be half replaced.
  EXPECT_THAT(Run("other", "out/m.pdmodel"), HasSubstr("--force"));
  fs::remove(root / "out/m.pdiparams");
  EXPECT_THAT(Run("other", "out/m.json"), HasSubstr("real.json"));
}

TEST_F(PosixSaving, FollowsNoLinkOutOfAModelsFolder) {
  Put("outside", Record('x'));
  fs::create_symlink(root / "outside", root / "in/link.txt");
  ASSERT_EQ(Run("in", "out/n.json"), "");
  EXPECT_THAT(Files("out"), ElementsAre(Key("n.json"), Key("n.pdiparams")));

  Put("old/b", Record('b'));
  fs::create_directory_symlink(root, root / "old/up");
  Put("old/__model__", Legacy("\"up/outside\""));
  EXPECT_THAT(Run("old", "m.json"), HasSubstr("outside the folder"));
}

// With few descriptors to spare, the source is held only when it is about to be replaced.
TEST_F(PosixSaving, OverASourceThatIsNotHeldLeavesAModelValid) {
  rlimit limit = {};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit low = {4 * 3, limit.rlim_max};
  setrlimit(RLIMIT_NOFILE, &low);
  Model model = LoadModel(root / "in/m.pdmodel");
  setrlimit(RLIMIT_NOFILE, &limit);
  ExpectToSaveOverItsSource(model);
}

// A limit on the size of files stands in for a full disk.
TEST_F(PosixSaving, OnAFullDiskLeavesTheEarlierFiles) {
  Put("out/m.json", "earlier");
  Put("out/m.pdiparams", "earlier too");
  const auto before = Files("out");
  Put("in/dictionary.txt", std::string(1 << 20, 'x'));
  rlimit limit = {};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit low = {1 << 16, limit.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &low);
  const std::string error = Run("in", "out/m.json");
  setrlimit(RLIMIT_FSIZE, &limit);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(error, HasSubstr("dictionary.txt: error: cannot write"));
  EXPECT_EQ(Files("out"), before);
}

}  // namespace
}  // namespace pir
