// The runner's end of the protocol.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "conformance/protocol/child.h"
#include "conformance/protocol/message.h"

namespace pir::conformance {

struct Launch {
  /// For the shell.
  std::string command;
  /// For the handshake and for each answer.
  double timeout_seconds = 30;
  /// 0 is one for each core.
  int jobs = 0;
};

/// One process of an implementation, which is replaced after it misbehaves.
class Implementation {
 public:
  /// Throws if the command gives no handshake, as `Ask` does when it has to start it again.
  explicit Implementation(Launch launch);
  ~Implementation();

  const Hello& hello() const { return hello_; }
  Answer Ask(const Request& request);

 private:
  void Start();
  /// Stops the process, and adds its last words to `cause`.
  std::string Abandon(const std::string& cause);
  std::string Explain(const Child::Reply& reply) const;

  Launch launch_;
  Hello hello_;
  std::unique_ptr<Child> child_;
  int64_t last_id_ = 0;
};

/// Calls `job` for each index below `count`, on several threads with a process each. If one throws,
/// all stop and the error is thrown here.
Hello RunJobs(const Launch& launch, size_t count,
              const std::function<void(Implementation&, size_t)>& job);

}  // namespace pir::conformance
