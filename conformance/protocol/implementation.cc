#include "conformance/protocol/implementation.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <future>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "conformance/compare/diff.h"
#include "ir/base/strings.h"

namespace pir::conformance {

using Seconds = std::chrono::duration<double>;

Implementation::Implementation(Launch launch) : launch_(std::move(launch)) { Start(); }

Implementation::~Implementation() {
  if (child_) child_->Finish();
}

std::string Implementation::Explain(const Child::Reply& reply) const {
  switch (reply.kind) {
    case Child::Reply::Kind::kFlooded: return "it wrote 64 MiB without finishing a message";
    case Child::Reply::Kind::kTimedOut:
      return fmt::format("it wrote no line within {} s", launch_.timeout_seconds);
    default: return reply.text;
  }
}

std::string Implementation::Abandon(const std::string& cause) {
  const std::string errors = Printable(Trim(child_->errors()));
  child_.reset();
  return errors.empty() ? cause : cause + "\nIts standard error ends:\n" + errors;
}

void Implementation::Start() {
  child_ = std::make_unique<Child>(launch_.command);
  const Child::Reply reply = child_->Exchange({}, Seconds(launch_.timeout_seconds));
  std::string cause = Explain(reply);
  if (reply.kind == Child::Reply::Kind::kLine) {
    try {
      hello_ = DecodeHello(reply.text);
      return;
    } catch (const Error& error) {
      cause = fmt::format("its first line, {}, is no handshake: {}", Quote(reply.text),
                          error.diagnostics()[0].message);
    }
  }
  throw Error(fmt::format("cannot start {}: {}", Quote(launch_.command), Abandon(cause)));
}

Answer Implementation::Ask(const Request& request) {
  if (!child_) Start();
  const Child::Reply reply =
      child_->Exchange(Encode(request, ++last_id_), Seconds(launch_.timeout_seconds));
  if (reply.kind != Child::Reply::Kind::kLine) {
    const bool is_late = reply.kind == Child::Reply::Kind::kTimedOut;
    return {is_late ? Answer::Status::kTimedOut : Answer::Status::kCrashed,
            {},
            Abandon(Explain(reply))};
  }
  try {
    Answer answer = DecodeAnswer(reply.text, last_id_);
    if (!Trim(child_->unread()).empty()) throw Error("more output follows it");
    return answer;
  } catch (const Error& error) {
    return {Answer::Status::kCrashed,
            {},
            Abandon(fmt::format("it broke the protocol: {}\nThe line is {}",
                                error.diagnostics()[0].message, Quote(reply.text)))};
  }
}

Hello RunJobs(const Launch& launch, size_t count,
              const std::function<void(Implementation&, size_t)>& job) {
  // More by default would mostly cost memory: a process of Paddle takes 300 MB.
  constexpr unsigned kMostByDefault = 8;
  const size_t wanted = launch.jobs > 0
                            ? static_cast<size_t>(launch.jobs)
                            : std::min(std::thread::hardware_concurrency(), kMostByDefault);
  std::vector<std::exception_ptr> errors(std::max<size_t>(std::min(wanted, count), 1));
  std::atomic<size_t> next = 0;
  Hello hello;
  const auto work = [&](size_t worker) {
    try {
      Implementation implementation(launch);
      if (worker == 0) hello = implementation.hello();
      for (size_t index = next++; index < count; index = next++) job(implementation, index);
    } catch (...) {
      errors[worker] = std::current_exception();
      next = count;
    }
  };
  {
    std::vector<std::future<void>> threads;  // Each is awaited when it is destroyed.
    for (size_t worker = 1; worker < errors.size(); ++worker) {
      threads.push_back(std::async(std::launch::async, work, worker));
    }
    work(0);
  }
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
  return hello;
}

}  // namespace pir::conformance
