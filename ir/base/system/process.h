// Other programs, and the pipes to them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pir::os {

/// How a program has ended.
struct Exit {
  int status = 0;
  /// What killed it, or 0.
  int signal = 0;

  bool succeeded() const { return status == 0 && signal == 0; }
  /// Such as "it exited with status 1".
  std::string ToString() const;
};

/// The program and everything that it starts end with this object, or with this process, even if
/// that is killed. One that cannot start is a std::system_error.
class Process {
 public:
  /// A command for `sh`, or for `cmd` on Windows.
  explicit Process(const std::string& command);
  /// Without a shell. The first argument is the program, which is looked up in PATH.
  explicit Process(const std::vector<std::string>& arguments);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Waits at most `milliseconds`, and moves what can be moved: from the front of `input`, and to
  /// the ends of `output` and `errors`. Returns whether any output arrived.
  bool Pump(std::string_view& input, std::string& output, std::string& errors, int milliseconds);
  /// It still gets what `Pump` has taken.
  void CloseInput();
  bool has_closed_output() const;
  /// None while it runs.
  std::optional<Exit> PollExit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct Finished {
  Exit exit;
  std::string output = {};
  std::string errors = {};
};

/// Runs a program to its end, without a shell. None if there is no such program.
std::optional<Finished> RunProgram(const std::vector<std::string>& arguments,
                                   std::string_view input);

/// `word` as one argument in a command for the shell of `Process`.
std::string ShellQuote(std::string_view word);

}  // namespace pir::os
