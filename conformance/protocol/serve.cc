#include "conformance/protocol/serve.h"

#include <algorithm>
#include <exception>
#include <string>

#include <pirkit/ir/diagnostic.h>

#include "conformance/kinds/kind.h"
#include "ir/base/strings.h"

namespace pir::conformance {
namespace {

Hello OwnHello() {
  Hello hello{"pirkit", PIRKIT_VERSION};
  for (const ReleaseInfo& info : AllReleases()) hello.releases.push_back(info.release);
  std::ranges::reverse(hello.releases);
  for (const Kind& kind : AllKinds()) hello.kinds.emplace_back(kind.name);
  return hello;
}

// Unlike std::getline, this does not let an endless line take all memory.
bool ReadLine(std::streambuf& in, std::string& line) {
  line.clear();
  for (int c = in.sbumpc(); c != '\n'; c = in.sbumpc()) {
    if (c == std::char_traits<char>::eof()) return !line.empty();
    if (line.size() == kLongestMessage) throw Error("it is longer than the limit of 64 MiB");
    line += static_cast<char>(c);
  }
  return true;
}

}  // namespace

Answer Respond(const Request& request) {
  using enum Answer::Status;
  const Kind* const kind = FindKind(request.kind);
  if (kind == nullptr) return {kUnsupported, {}, "unknown kind " + Quote(request.kind)};
  if (std::string fault = CheckRequest(*kind, request); !fault.empty()) {
    return {kUnsupported, {}, std::move(fault)};
  }
  try {
    return kind->run(request);
  } catch (const Error& error) {
    return {kRejected, {}, error.what()};
  } catch (const std::exception& error) {
    return {kCrashed, {}, error.what()};
  }
}

void Serve(std::istream& in, const std::function<void(std::string_view)>& write) {
  write(Encode(OwnHello()));
  std::string line;
  for (uint32_t number = 1;; ++number) {
    int64_t id = 0;
    Request request;
    try {
      if (!ReadLine(*in.rdbuf(), line)) return;
      if (Trim(line).empty()) continue;
      request = DecodeRequest(line, id);
    } catch (const Error& error) {
      throw Error("the line is no request: " + error.diagnostics()[0].message,
                  Location::Text(number), "<stdin>");
    }
    write(Encode(Respond(request), id));
  }
}

}  // namespace pir::conformance
