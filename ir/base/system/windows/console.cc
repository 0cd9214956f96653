#include "ir/base/system/console.h"

#include <fcntl.h>
#include <io.h>

#include <cstdio>
#include <cstdlib>

#include <absl/cleanup/cleanup.h>

#include "ir/base/system/windows/calls.h"
// This needs windows.h before it.
#include <shellapi.h>

namespace pir::os {
namespace {

HANDLE StandardHandle(Stream stream) {
  return GetStdHandle(stream == Stream::kOutput ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

// Whatever its code page, a console shows UTF-16 rightly.
std::error_code PrintOnConsole(HANDLE console, std::string_view text) {
  const std::wstring wide = Widen(text);
  DWORD count = 0;
  for (std::wstring_view rest = wide; !rest.empty(); rest.remove_prefix(count)) {
    count = static_cast<DWORD>(std::min<size_t>(rest.size(), 8192));
    if (count > 1 && IS_HIGH_SURROGATE(rest[count - 1])) --count;
    if (!WriteConsoleW(console, rest.data(), count, &count, nullptr)) return LastError();
  }
  return {};
}

// Shared by the threads that must not be interrupted.
SRWLOCK uninterrupted = SRWLOCK_INIT;

// Windows calls this on a thread of its own, and ends the process when it has returned.
BOOL WINAPI AwaitUninterrupted(DWORD /*event*/) {
  AcquireSRWLockExclusive(&uninterrupted);
  ReleaseSRWLockExclusive(&uninterrupted);
  return FALSE;
}

}  // namespace

std::vector<std::string> StartProgram(int /*argc*/, char** /*argv*/) {
  for (std::FILE* const stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  int count = 0;
  wchar_t** const words = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (int i = 0; i < count; ++i) arguments.push_back(Narrow(words[i]));
  LocalFree(words);
  return arguments;
}

std::error_code Print(Stream stream, std::string_view text) {
  const HANDLE handle = StandardHandle(stream);
  if (DWORD mode = 0; GetConsoleMode(handle, &mode)) return PrintOnConsole(handle, text);
  for (DWORD count = 0; !text.empty(); text.remove_prefix(count)) {
    const auto most = static_cast<DWORD>(std::min<size_t>(text.size(), 1 << 20));
    if (::WriteFile(handle, text.data(), most, &count, nullptr)) continue;
    const DWORD code = GetLastError();
    if (code == ERROR_NO_DATA || code == ERROR_BROKEN_PIPE || code == ERROR_PIPE_NOT_CONNECTED) {
      std::_Exit(EXIT_FAILURE);
    }
    return LastError();
  }
  return {};
}

bool IsTerminal(Stream stream) {
  DWORD mode = 0;
  return GetConsoleMode(StandardHandle(stream), &mode) &&
         SetConsoleMode(StandardHandle(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

std::filesystem::path ProgramBeside(std::string_view name) {
  const std::filesystem::path self = PathFrom(
      [](wchar_t* buffer, DWORD size) { return GetModuleFileNameW(nullptr, buffer, size); });
  return self.parent_path() / (Widen(name) + L".exe");
}

int64_t ProcessId() { return GetCurrentProcessId(); }

void WithoutInterruption(const std::function<void()>& work) {
  [[maybe_unused]] static const BOOL kIsSet = SetConsoleCtrlHandler(AwaitUninterrupted, TRUE);
  AcquireSRWLockShared(&uninterrupted);
  const absl::Cleanup release = [] { ReleaseSRWLockShared(&uninterrupted); };
  work();
}

}  // namespace pir::os
