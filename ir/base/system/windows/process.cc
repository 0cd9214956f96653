#include "ir/base/system/process.h"

#include <algorithm>
#include <cctype>
#include <mutex>
#include <random>

#include <fmt/format.h>

#include "ir/base/system/windows/calls.h"

namespace pir::os {

// Our end of a pipe, with at most one transfer under way. Only named pipes can work so.
class Channel {
 public:
  Channel() = default;
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel() { Close(); }

  // Returns the child's end.
  File Open(bool we_write) {
    std::random_device random;
    const std::wstring name =
        Widen(fmt::format(R"(\\.\pipe\pirkit-{:08x}{:08x}{:08x})", random(), random(), random()));
    const DWORD direction = we_write ? PIPE_ACCESS_OUTBOUND : PIPE_ACCESS_INBOUND;
    pipe_ = Checked(Own(CreateNamedPipeW(
        name.c_str(), direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_REJECT_REMOTE_CLIENTS, 1, kPipeBytes, kPipeBytes, 0, nullptr)));
    event_ = Checked(Own(CreateEventW(nullptr, TRUE, FALSE, nullptr)));
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, nullptr, TRUE};
    const DWORD access =
        we_write ? GENERIC_READ | FILE_WRITE_ATTRIBUTES : GENERIC_WRITE | FILE_READ_ATTRIBUTES;
    return Checked(
        Own(CreateFileW(name.c_str(), access, 0, &inherited, OPEN_EXISTING, 0, nullptr)));
  }

  bool is_open() const { return pipe_.is_open(); }
  bool is_busy() const { return is_busy_; }
  HANDLE event() const { return HandleOf(event_); }

  void StartReading() {
    if (!is_open() || is_busy_) return;
    transfer_ = {.hEvent = event()};
    Started(::ReadFile(HandleOf(pipe_), buffer_, kPipeBytes, nullptr, &transfer_));
  }

  void StartWriting(std::string_view& bytes) {
    if (!is_open() || is_busy_ || bytes.empty()) return;
    const auto count = static_cast<DWORD>(bytes.copy(buffer_, kPipeBytes));
    bytes.remove_prefix(count);
    transfer_ = {.hEvent = event()};
    Started(::WriteFile(HandleOf(pipe_), buffer_, count, nullptr, &transfer_));
  }

  // The bytes of a transfer that has ended. If the child's end is gone, it closes ours.
  std::string_view Collect() {
    if (!is_busy_) return {};
    DWORD count = 0;
    const bool succeeded = GetOverlappedResult(HandleOf(pipe_), &transfer_, &count, FALSE);
    if (!succeeded && GetLastError() == ERROR_IO_INCOMPLETE) return {};
    is_busy_ = false;
    if (!succeeded) Close();
    return {buffer_, succeeded ? count : 0};
  }

  void Close() {
    if (std::exchange(is_busy_, false)) {
      DWORD count = 0;
      CancelIoEx(HandleOf(pipe_), &transfer_);
      GetOverlappedResult(HandleOf(pipe_), &transfer_, &count, TRUE);
    }
    pipe_.Close();
  }

 private:
  static constexpr DWORD kPipeBytes = 1 << 16;

  void Started(BOOL is_done) {
    is_busy_ = is_done || GetLastError() == ERROR_IO_PENDING;
    if (!is_busy_) Close();
  }

  File pipe_;
  File event_;
  OVERLAPPED transfer_ = {};
  bool is_busy_ = false;
  char buffer_[kPipeBytes];
};

namespace {

// As the C runtime reads it: backslashes are special only before a quote.
std::string QuoteArgument(std::string_view word) {
  std::string quoted = "\"";
  size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') quoted.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    quoted += c;
  }
  return quoted.append(backslashes, '\\') + '"';
}

// Left to itself, CreateProcess would also look in the current folder, which may be a download.
std::wstring FindInPath(const std::string& program) {
  const std::wstring folders = PathFrom(
      [](wchar_t* buffer, DWORD size) { return GetEnvironmentVariableW(L"PATH", buffer, size); });
  const std::wstring found = PathFrom([&](wchar_t* buffer, DWORD size) {
    const std::filesystem::path file =
        Widen(program.ends_with(".exe") ? program : program + ".exe");
    return SearchPathW(folders.c_str(), file.c_str(), nullptr, size, buffer, nullptr);
  });
  if (found.empty()) throw std::system_error(make_error_code(std::errc::no_such_file_or_directory));
  return found;
}

}  // namespace

struct Process::State {
  Channel input, output, errors;
  bool closes_input = false;
  File job;  // Closing it kills the processes in it.
  File program;

  void Start(const std::wstring& path, const std::string& line) {
    job = Checked(Own(CreateJobObjectW(nullptr, nullptr)));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {};
    // A crash must not wait for someone to close a window.
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    Check(SetInformationJobObject(HandleOf(job), JobObjectExtendedLimitInformation, &limits,
                                  sizeof limits));

    // Any child would inherit these ends, so no other thread may start one while they are open.
    static std::mutex starting;
    const std::scoped_lock lock(starting);
    const File ends[] = {input.Open(true), output.Open(false), errors.Open(false)};
    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = HandleOf(ends[0]),
                            .hStdOutput = HandleOf(ends[1]),
                            .hStdError = HandleOf(ends[2])};
    PROCESS_INFORMATION started = {};
    Check(CreateProcessW(path.c_str(), Widen(line).data(), nullptr, nullptr, TRUE,
                         CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP, nullptr, nullptr, &startup,
                         &started));
    program = Own(started.hProcess);
    const File thread = Own(started.hThread);
    AssignProcessToJobObject(HandleOf(job), HandleOf(program));
    ResumeThread(HandleOf(thread));
  }
};

Process::Process(const std::string& command) : state_(std::make_unique<State>()) {
  // With /s, cmd takes off the outer quotes and leaves the rest alone.
  state_->Start(PathFrom(GetSystemDirectoryW) + L"\\cmd.exe", "cmd /d /s /c \"" + command + '"');
}

Process::Process(const std::vector<std::string>& arguments) : state_(std::make_unique<State>()) {
  std::string line;
  for (const std::string& argument : arguments) line += QuoteArgument(argument) + ' ';
  state_->Start(FindInPath(arguments.at(0)), line);
}

Process::~Process() {
  // Until it has gone, its files and its folder cannot be removed.
  constexpr DWORD kLongestWait = 5000;
  TerminateJobObject(HandleOf(state_->job), 1);
  TerminateProcess(HandleOf(state_->program), 1);
  WaitForSingleObject(HandleOf(state_->program), kLongestWait);
}

bool Process::Pump(std::string_view& input, std::string& output, std::string& errors,
                   int milliseconds) {
  State& state = *state_;
  state.input.StartWriting(input);
  state.output.StartReading();
  state.errors.StartReading();
  std::vector<HANDLE> events;
  for (const Channel* const channel : {&state.input, &state.output, &state.errors}) {
    if (channel->is_busy()) events.push_back(channel->event());
  }
  if (events.empty()) {
    Sleep(milliseconds);
  } else {
    WaitForMultipleObjects(static_cast<DWORD>(events.size()), events.data(), FALSE, milliseconds);
  }
  state.input.Collect();
  if (state.closes_input) CloseInput();
  errors += state.errors.Collect();
  const std::string_view arrived = state.output.Collect();
  output += arrived;
  return !arrived.empty();
}

void Process::CloseInput() {
  state_->closes_input = true;
  if (!state_->input.is_busy()) state_->input.Close();
}

bool Process::has_closed_output() const { return !state_->output.is_open(); }

std::optional<Exit> Process::PollExit() {
  if (WaitForSingleObject(HandleOf(state_->program), 0) != WAIT_OBJECT_0) return std::nullopt;
  DWORD status = 0;
  GetExitCodeProcess(HandleOf(state_->program), &status);
  return Exit{static_cast<int>(status)};
}

std::string ShellQuote(std::string_view word) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("_-./\\@+:").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  // Quotes do not hide a percent sign from cmd, and it takes an inner quote for their end.
  const bool quotes_suffice = word.find_first_of("%\"") == std::string_view::npos;
  std::string quoted;
  for (const char c : QuoteArgument(word)) {
    if (!quotes_suffice && std::string_view("%\"^&|<>()").find(c) != std::string_view::npos) {
      quoted += '^';
    }
    quoted += c;
  }
  return quoted;
}

}  // namespace pir::os
