#include "conformance/protocol/child.h"

#include <system_error>
#include <utility>

#include <pirkit/ir/diagnostic.h>

#include "conformance/protocol/message.h"
#include "ir/base/strings.h"

namespace pir::conformance {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kErrorsKept = 2000;
constexpr int kPollMilliseconds = 20;
constexpr auto kGrace = std::chrono::milliseconds(500);

}  // namespace

Child::Child(const std::string& command) try : process_(command) {
} catch (const std::system_error& error) {
  throw Error("cannot start a process: " + error.code().message());
}

bool Child::Pump(std::string_view& request, int milliseconds) {
  const bool has_output = process_.Pump(request, output_, errors_, milliseconds);
  if (errors_.size() > kErrorsKept) errors_.erase(0, errors_.size() - kErrorsKept);
  return has_output;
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
    if (process_.has_closed_output()) return Ended();
    if (Clock::now() - start > timeout) return {Reply::Kind::kTimedOut};
    // A process that it started may hold the pipe open after it has died.
    const bool had_exited = process_.PollExit().has_value();
    if (!Pump(request, had_exited ? 0 : kPollMilliseconds) && had_exited) return Ended();
  }
}

void Child::Finish() {
  process_.CloseInput();
  std::string_view nothing;
  for (const auto end = Clock::now() + kGrace; !process_.PollExit() && Clock::now() < end;) {
    output_.clear();
    Pump(nothing, 1);
  }
  Pump(nothing, 0);
}

Child::Reply Child::Ended() {
  Finish();
  const std::optional<os::Exit> exit = process_.PollExit();
  return {Reply::Kind::kEnded, exit ? exit->ToString() : "it closed its standard output"};
}

}  // namespace pir::conformance
