#include "ir/base/system/console.h"

#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <climits>
#include <csignal>
#include <cstdio>

#include <absl/cleanup/cleanup.h>

#include "ir/base/system/posix/calls.h"

namespace pir::os {

std::vector<std::string> StartProgram(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_DFL);  // The parent may ignore it.
  return {argv, argv + argc};
}

std::error_code Print(Stream stream, std::string_view text) {
  std::FILE* const file = stream == Stream::kOutput ? stdout : stderr;
  if (!text.empty() && std::fwrite(text.data(), 1, text.size(), file) != text.size()) {
    return ErrorIf(EOF);
  }
  return ErrorIf(std::fflush(file));
}

bool IsTerminal(Stream stream) {
  return isatty(stream == Stream::kOutput ? STDOUT_FILENO : STDERR_FILENO) != 0;
}

std::filesystem::path ProgramBeside(std::string_view name) {
#ifdef __APPLE__
  char self[PATH_MAX] = "";
  uint32_t size = sizeof self;
  _NSGetExecutablePath(self, &size);
#else
  const char* const self = "/proc/self/exe";
#endif
  std::error_code ignored;
  return std::filesystem::canonical(self, ignored).parent_path() / name;
}

int64_t ProcessId() { return getpid(); }

void WithoutInterruption(const std::function<void()>& work) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
  sigset_t before;
  pthread_sigmask(SIG_BLOCK, &signals, &before);
  const absl::Cleanup restore = [&] { pthread_sigmask(SIG_SETMASK, &before, nullptr); };
  work();
}

}  // namespace pir::os
