// The other process in system_test.cc. Usage: pirkit-test-child MODE [ARGUMENT...]
#include <chrono>
#include <thread>
#include <tuple>

#include "ir/base/file.h"
#include "ir/base/system/console.h"

int main(int argc, char** argv) {
  using namespace pir;
  const std::vector<std::string> words = os::StartProgram(argc, argv);
  const auto say = [](std::string_view text) {
    std::ignore = os::Print(os::Stream::kOutput, text);
  };
  if (words.at(1) == "arguments") {
    for (size_t i = 2; i < words.size(); ++i) say(words[i] + '\n');
    return 0;
  }
  if (words[1] == "copy") {
    say(ReadFile("-"));
    std::ignore = os::Print(os::Stream::kErrors, "完了\n");
    return 3;
  }
  // Locks a folder, starts a file there, and stays.
  const std::filesystem::path folder = words.at(2);
  const os::FolderLock lock({folder}, os::FolderLock::Use::kWriting);
  OutputFile draft(folder / "draft");
  draft.Write("half");
  say("holding\n");
  std::this_thread::sleep_for(std::chrono::hours(1));
}
