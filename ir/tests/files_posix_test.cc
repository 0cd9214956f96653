// Files of the kinds that only POSIX has.
#include <sys/stat.h>

#include <future>

#include <gtest/gtest.h>

#include "ir/base/file.h"

namespace pir {
namespace {

TEST(PosixFiles, APipeIsReadAndWrittenInPlace) {
  const auto pipe = os::NewFolderIn(std::filesystem::temp_directory_path(), "模型 ") / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const std::string bytes(300'000, 'x');
  const auto writer = std::async(std::launch::async, [&] { WriteFile(pipe, bytes); });
  EXPECT_EQ(ReadFile(pipe), bytes);
  writer.wait();
  EXPECT_TRUE(std::filesystem::is_fifo(pipe));
  std::filesystem::remove_all(pipe.parent_path());
}

}  // namespace
}  // namespace pir
