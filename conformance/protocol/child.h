// A shell command that is spoken to in lines, with a deadline.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace pir::conformance {

/// The command and everything that it starts in its process group end with this object, or with
/// this process, even if that is killed.
class Child {
 public:
  struct Reply {
    enum class Kind : uint8_t { kLine, kEnded, kFlooded, kTimedOut };
    Kind kind;
    /// The line, or how the command ended.
    std::string text = {};
  };

  explicit Child(const std::string& command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Writes `request` and reads one line that is not blank.
  Reply Exchange(std::string_view request, std::chrono::duration<double> timeout);
  /// Output that has arrived and has not been returned.
  const std::string& unread() const { return output_; }
  /// The end of what it wrote to standard error during the last exchange.
  const std::string& errors() const { return errors_; }
  /// Closes its input, and gives it a moment to end by itself.
  void Finish();

 private:
  struct Pipe {
    Pipe();
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe();
    int read_end = -1;
    int write_end = -1;
  };

  /// Waits briefly, and moves what can be moved. Returns whether any output arrived.
  bool Pump(std::string_view& request, int milliseconds);
  bool HasExited();
  Reply Ended();

  Pipe lifeline_, in_, out_, err_;
  pid_t keeper_ = -1;
  pid_t pid_ = -1;
  int status_ = 0;
  std::string output_;
  std::string errors_;
};

}  // namespace pir::conformance
