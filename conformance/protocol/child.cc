#include "conformance/protocol/child.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "conformance/protocol/message.h"
#include "ir/base/strings.h"

namespace pir::conformance {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kErrorsKept = 2000;
constexpr int kPollMilliseconds = 20;
constexpr auto kGrace = std::chrono::milliseconds(500);

[[noreturn]] void ThrowSystemError(int code) {
  throw Error("cannot start a process: " + std::generic_category().message(code));
}

void Close(int& descriptor) {
  if (descriptor >= 0) close(std::exchange(descriptor, -1));
}

// Starts a shell in `group`, or in a group of its own for 0. A stream of -1 is /dev/null.
pid_t Spawn(const std::string& script, pid_t group, const int (&streams)[3]) {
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
  const char* const arguments[] = {"sh", "-c", script.c_str(), nullptr};
  pid_t pid = -1;
  const int code = posix_spawn(&pid, "/bin/sh", &actions, &attributes,
                               const_cast<char* const*>(arguments), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (code != 0) ThrowSystemError(code);
  return pid;
}

void Reap(pid_t pid) {
  while (pid > 0 && waitpid(pid, nullptr, 0) < 0 && errno == EINTR) {
  }
}

// Closes the descriptor at the end of its data.
bool ReadSome(int& descriptor, std::string& text) {
  char buffer[1 << 16];
  const ssize_t count = read(descriptor, buffer, sizeof buffer);
  if (count > 0) text.append(buffer, static_cast<size_t>(count));
  if (count == 0 || (count < 0 && errno != EINTR)) Close(descriptor);
  return count > 0;
}

}  // namespace

Child::Pipe::Pipe() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) ThrowSystemError(errno);
  read_end = ends[0];
  write_end = ends[1];
}

Child::Pipe::~Pipe() {
  Close(read_end);
  Close(write_end);
}

Child::Child(const std::string& command) {
  // The keeper leads the group, and kills it when the lifeline closes, as it does however we die.
  keeper_ =
      Spawn("trap '' HUP INT TERM; read -r line; kill -s KILL 0", 0, {lifeline_.read_end, -1, -1});
  pid_ = Spawn(command, keeper_, {in_.read_end, out_.write_end, err_.write_end});
  // Our copy of the input's read end stays open, so that writing never raises SIGPIPE.
  Close(out_.write_end);
  Close(err_.write_end);
  fcntl(in_.write_end, F_SETFL, O_NONBLOCK);
}

Child::~Child() {
  kill(-keeper_, SIGKILL);
  if (pid_ > 0) kill(pid_, SIGKILL);  // It may have left the group.
  Reap(pid_);
  Reap(keeper_);
}

bool Child::HasExited() {
  if (pid_ > 0 && waitpid(pid_, &status_, WNOHANG) != 0) pid_ = -1;
  return pid_ < 0;
}

bool Child::Pump(std::string_view& request, int milliseconds) {
  pollfd watched[] = {{request.empty() ? -1 : in_.write_end, POLLOUT, 0},
                      {out_.read_end, POLLIN, 0},
                      {err_.read_end, POLLIN, 0}};
  if (poll(watched, 3, milliseconds) <= 0) return false;
  if (watched[0].revents != 0) {
    const ssize_t count = write(in_.write_end, request.data(), request.size());
    if (count > 0) request.remove_prefix(static_cast<size_t>(count));
  }
  if (watched[2].revents != 0 && ReadSome(err_.read_end, errors_) && errors_.size() > kErrorsKept) {
    errors_.erase(0, errors_.size() - kErrorsKept);
  }
  return watched[1].revents != 0 && ReadSome(out_.read_end, output_);
}

Child::Reply Child::Exchange(std::string_view request, std::chrono::duration<double> timeout) {
  errors_.clear();
  const Clock::time_point start = Clock::now();
  size_t searched = 0;
  size_t skipped = 0;
  for (;;) {
    size_t begin = 0;
    for (size_t end = 0; (end = output_.find('\n', searched)) != std::string::npos;) {
      std::string line(Trim(std::string_view(output_).substr(begin, end - begin)));
      searched = begin = end + 1;
      if (line.empty()) continue;
      output_.erase(0, begin);
      return {Reply::Kind::kLine, std::move(line)};
    }
    skipped += begin;
    searched = output_.erase(0, begin).size();
    if (skipped + searched > kLongestMessage) return {Reply::Kind::kFlooded};
    if (out_.read_end < 0) return Ended();
    if (Clock::now() - start > timeout) return {Reply::Kind::kTimedOut};
    // A process that it started may hold the pipe open after it has died.
    const bool had_exited = HasExited();
    if (!Pump(request, had_exited ? 0 : kPollMilliseconds) && had_exited) return Ended();
  }
}

void Child::Finish() {
  Close(in_.write_end);
  std::string_view nothing;
  for (const auto end = Clock::now() + kGrace; !HasExited() && Clock::now() < end;) {
    output_.clear();
    Pump(nothing, 1);
  }
  Pump(nothing, 0);
}

Child::Reply Child::Ended() {
  Finish();
  if (!HasExited()) return {Reply::Kind::kEnded, "it closed its standard output"};
  return {Reply::Kind::kEnded, WIFSIGNALED(status_)
                                   ? fmt::format("it was killed by signal {}", WTERMSIG(status_))
                                   : fmt::format("it exited with status {}", WEXITSTATUS(status_))};
}

}  // namespace pir::conformance
