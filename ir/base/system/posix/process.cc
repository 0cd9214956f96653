#include "ir/base/system/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <csignal>
#include <mutex>
#include <tuple>

#include "ir/base/system/posix/calls.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS declares it nowhere.

namespace pir::os {

struct Pipe {
  File read_end;
  File write_end;

  void Open() {
    int ends[2];
    Checked(pipe(ends));
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    read_end = File(ends[0]);
    write_end = File(ends[1]);
  }

  // Closes the pipe at the end of its data.
  bool ReadSome(std::string& text) {
    char buffer[1 << 16];
    const ssize_t count =
        Retry([&] { return read(DescriptorOf(read_end), buffer, sizeof buffer); });
    if (count <= 0) std::ignore = read_end.Close();
    if (count > 0) text.append(buffer, static_cast<size_t>(count));
    return count > 0;
  }
};

namespace {

// Starts a program in `group`, or in a group of its own for 0. A stream of -1 is /dev/null.
pid_t Spawn(const std::vector<std::string>& arguments, pid_t group, const int (&streams)[3]) {
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments)
    words.push_back(const_cast<char*>(argument.c_str()));
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) {
    streams[i] >= 0 ? posix_spawn_file_actions_adddup2(&actions, streams[i], i)
                    : posix_spawn_file_actions_addopen(&actions, i, "/dev/null", O_RDWR, 0);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, group);
  pid_t pid = -1;
  const int code = posix_spawnp(&pid, words[0], &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (code != 0) throw std::system_error(code, std::generic_category());
  // Under QEMU the child may not have run yet, and the next one needs its group.
  if (group == 0) setpgid(pid, pid);
  return pid;
}

std::vector<std::string> InShell(const std::string& command) { return {"/bin/sh", "-c", command}; }

}  // namespace

struct Process::State {
  Pipe lifeline, input, output, errors;
  pid_t keeper = -1;
  pid_t program = -1;
  std::optional<Exit> exit;

  ~State() {
    if (keeper > 0) kill(-keeper, SIGKILL);
    // The program may have left the group.
    for (const pid_t pid : {exit ? -1 : program, keeper}) {
      if (pid <= 0) continue;
      kill(pid, SIGKILL);
      Retry([&] { return waitpid(pid, nullptr, 0); });
    }
  }
};

Process::Process(const std::string& command) : Process(InShell(command)) {}

Process::Process(const std::vector<std::string>& arguments) : state_(std::make_unique<State>()) {
  // A new pipe is open to every child for a moment, so no other thread may start one then.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  State& state = *state_;
  for (Pipe* const pipe : {&state.lifeline, &state.input, &state.output, &state.errors})
    pipe->Open();
  // The keeper leads the group, and kills it when the lifeline closes, as it does however we die.
  state.keeper = Spawn(InShell("trap '' HUP INT TERM; read -r line; kill -s KILL 0"), 0,
                       {DescriptorOf(state.lifeline.read_end), -1, -1});
  state.program = Spawn(arguments, state.keeper,
                        {DescriptorOf(state.input.read_end), DescriptorOf(state.output.write_end),
                         DescriptorOf(state.errors.write_end)});
  // Our copy of the input's read end stays open, so that writing never raises SIGPIPE.
  std::ignore = state.output.write_end.Close();
  std::ignore = state.errors.write_end.Close();
  fcntl(DescriptorOf(state.input.write_end), F_SETFL, O_NONBLOCK);
}

Process::~Process() = default;

bool Process::Pump(std::string_view& input, std::string& output, std::string& errors,
                   int milliseconds) {
  pollfd watched[] = {{input.empty() ? -1 : DescriptorOf(state_->input.write_end), POLLOUT, 0},
                      {DescriptorOf(state_->output.read_end), POLLIN, 0},
                      {DescriptorOf(state_->errors.read_end), POLLIN, 0}};
  if (poll(watched, 3, milliseconds) <= 0) return false;
  if (watched[0].revents != 0) {
    const ssize_t count = write(watched[0].fd, input.data(), input.size());
    if (count > 0) input.remove_prefix(static_cast<size_t>(count));
  }
  if (watched[2].revents != 0) state_->errors.ReadSome(errors);
  return watched[1].revents != 0 && state_->output.ReadSome(output);
}

void Process::CloseInput() { std::ignore = state_->input.write_end.Close(); }

bool Process::has_closed_output() const { return !state_->output.read_end.is_open(); }

std::optional<Exit> Process::PollExit() {
  int status = 0;
  if (!state_->exit && waitpid(state_->program, &status, WNOHANG) != 0) {
    state_->exit =
        WIFSIGNALED(status) ? Exit{.signal = WTERMSIG(status)} : Exit{WEXITSTATUS(status)};
  }
  return state_->exit;
}

std::string ShellQuote(std::string_view word) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("_-./@+,:").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace pir::os
