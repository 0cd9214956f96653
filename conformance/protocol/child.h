// A shell command that is spoken to in lines, with a deadline.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "ir/base/system/process.h"

namespace pir::conformance {

/// The command and everything that it starts end with this object.
class Child {
 public:
  struct Reply {
    enum class Kind : uint8_t { kLine, kEnded, kFlooded, kTimedOut };
    Kind kind;
    /// The line, or how the command ended.
    std::string text = {};
  };

  explicit Child(const std::string& command);

  /// Writes `request` and reads one line that is not blank.
  Reply Exchange(std::string_view request, std::chrono::duration<double> timeout);
  /// Output that has arrived and has not been returned.
  const std::string& unread() const { return output_; }
  /// The end of what it wrote to standard error during the last exchange.
  const std::string& errors() const { return errors_; }
  /// Closes its input, and gives it a moment to end by itself.
  void Finish();

 private:
  /// Waits briefly, and moves what can be moved. Returns whether any output arrived.
  bool Pump(std::string_view& request, int milliseconds);
  Reply Ended();

  os::Process process_;
  std::string output_;
  std::string errors_;
};

}  // namespace pir::conformance
