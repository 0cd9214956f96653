#include "conformance/runner/grade.h"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "conformance/compare/diff.h"
#include "conformance/protocol/serve.h"
#include "conformance/runner/readers.h"
#include "conformance/values/model_request.h"
#include "ir/base/strings.h"

namespace pir::conformance {
namespace {

using Clock = std::chrono::steady_clock;
using Status = Answer::Status;
using Verdict = std::pair<Outcome, std::string>;

constexpr size_t kLongestDetail = 20000;

double SecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// Only pirkit is held to the wording of errors, and to giving no further outputs.
std::string CompareExactly(const Request& request, const Answer& expected, const Answer& actual) {
  if (actual.message != expected.message) {
    return "the error differs " + Diff(expected.message, actual.message);
  }
  for (const Field& output : actual.outputs) {
    if (FindField(expected.outputs, output.name) != nullptr) continue;
    return fmt::format("the case lacks the output {}", Quote(output.name));
  }
  return expected.status == Status::kOk
             ? ""
             : CompareOutputs({request, expected.outputs, actual.outputs});
}

// `request` is of the release that its inputs are written in, and is put to `release`.
Verdict Judge(const Kind& kind, Request request, Release release, const Answer& expected,
              Implementation& implementation, bool structural) {
  if (const Hello& hello = implementation.hello(); kind.prepare != nullptr && !hello.IsPirkit()) {
    const std::string_view format = FormatFor(hello, release);
    try {
      request.inputs = kind.prepare(request, release, format);
    } catch (const Error& error) {
      return {Outcome::kUnsupported,
              fmt::format("the case cannot be put as {} for {}: {}", format, Describe(release).name,
                          error.diagnostics()[0].message)};
    }
  }
  request.release = release;
  Answer actual = implementation.Ask(request);
  if (actual.status == Status::kUnsupported) return {Outcome::kUnsupported, actual.message};
  if (actual.status == Status::kCrashed) return {Outcome::kCrashed, actual.message};
  if (actual.status == Status::kTimedOut) return {Outcome::kTimedOut, actual.message};
  if (actual.status != expected.status) {
    if (actual.status == Status::kRejected) return {Outcome::kWronglyRejected, actual.message};
    return {Outcome::kWronglyAccepted, "expected an error such as:\n" + expected.message};
  }
  std::string difference;
  try {
    Normalize(kind, actual);
    if (expected.status == Status::kOk) {
      const auto compare = kind.compare != nullptr ? kind.compare : CompareOutputs;
      difference = compare({request, expected.outputs, actual.outputs, structural});
    }
  } catch (const Error& error) {
    difference = std::string("the output cannot be read: ") + error.what();
  }
  if (difference.empty() && implementation.hello().IsPirkit()) {
    difference = CompareExactly(request, expected, actual);
  }
  return {difference.empty() ? Outcome::kPassed : Outcome::kWrongOutput, difference};
}

Answer Derive(const Case& test, const Request& request) {
  Answer expected = Respond(request);
  if (expected.status != Status::kOk && expected.status != Status::kRejected) {
    throw Error("cannot derive an expectation: " + expected.message, {}, test.path.string());
  }
  Normalize(*FindKind(request.kind), expected);
  return expected;
}

// The first failure is the outcome. A format that the reader declines does not count.
Verdict JudgeReading(const Case& test, Implementation& reader) {
  Verdict overall{Outcome::kUnsupported, "the case has no valid program in a format that it reads"};
  for (const Request& request : GraphRequests(test, reader.hello())) {
    Verdict verdict = Judge(*FindKind(request.kind), request, request.release,
                            Derive(test, request), reader, false);
    if (verdict.first != Outcome::kPassed && verdict.first != Outcome::kUnsupported) {
      return {verdict.first,
              fmt::format("{}\n(as {})", Trim(verdict.second), request.inputs[0].name)};
    }
    if (overall.first != Outcome::kPassed) overall = std::move(verdict);
  }
  return overall;
}

Verdict JudgeCase(const Case& test, Implementation& implementation, bool structural,
                  bool& derived) {
  const Hello& hello = implementation.hello();
  const Kind& kind = *test.kind;
  if (std::ranges::find(hello.kinds, kind.name) == hello.kinds.end()) {
    return {Outcome::kUnsupported, fmt::format("it lacks the kind {}", kind.name)};
  }
  if (!test.expected.contains(test.request.release)) {
    return {Outcome::kWrongOutput, "the case has no expectation; pirkit-regen writes one"};
  }

  bool is_stored = false;
  for (const Release release : hello.releases) {
    const auto stored = test.expected.find(release);
    if (stored == test.expected.end()) continue;
    is_stored = true;
    Verdict verdict =
        Judge(kind, test.RequestFor(release), release, stored->second, implementation, structural);
    if (verdict.first == Outcome::kPassed) continue;
    if (test.expected.size() > 1)
      verdict.second += fmt::format("\n(for {})", Describe(release).name);
    return verdict;
  }
  if (is_stored) return {Outcome::kPassed, ""};

  if (test.pinned || kind.other_releases == OtherReleases::kUnsupported) {
    return {Outcome::kUnsupported,
            fmt::format("the case is for release {}", Describe(test.request.release).name)};
  }
  const Request request = test.RequestFor(hello.releases[0]);
  derived = kind.other_releases == OtherReleases::kDerive;
  const Answer expected = derived ? Derive(test, request) : test.expected.at(test.request.release);
  return Judge(kind, derived ? request : test.request, request.release, expected, implementation,
               structural);
}

}  // namespace

CaseResult Grade(const Case& test, Implementation& implementation, bool structural) {
  CaseResult result{test.name,  test.purpose,  test.request.kind,
                    test.level, test.Origin(), SubjectsOf(test)};
  const Clock::time_point start = Clock::now();
  const bool is_reading = IsReader(implementation.hello()) && result.kind != "graph";
  if (is_reading) {
    result.kind = "graph";
    result.derived = true;
  }
  const auto [outcome, detail] = is_reading
                                     ? JudgeReading(test, implementation)
                                     : JudgeCase(test, implementation, structural, result.derived);
  result.seconds = SecondsSince(start);
  result.outcome = outcome;
  result.detail = Printable(Trim(detail).substr(0, kLongestDetail));
  return result;
}

RunResult RunCases(std::span<const Case> cases, const Launch& launch, bool structural,
                   const std::function<void(const CaseResult&)>& on_result) {
  const Clock::time_point start = Clock::now();
  RunResult run{.structural = structural, .cases = std::vector<CaseResult>(cases.size())};
  std::mutex mutex;
  const auto job = [&](Implementation& implementation, size_t index) {
    run.cases[index] = Grade(cases[index], implementation, structural);
    const std::scoped_lock lock(mutex);
    if (on_result) on_result(run.cases[index]);
  };
  run.hello = RunJobs(launch, cases.size(), job);
  run.implementation = run.hello.Title();
  run.seconds = SecondsSince(start);

  for (size_t i = 0; i < cases.size(); ++i) {
    if (run.cases[i].outcome != Outcome::kPassed && cases[i].IsConfirmedBy(run.implementation)) {
      run.faults.push_back(fmt::format("{} does not pass, but its origin says that {} confirms it",
                                       cases[i].name, run.implementation));
    }
  }
  if (std::ranges::all_of(run.cases, [](auto& c) { return c.outcome == Outcome::kUnsupported; })) {
    run.faults.push_back(run.implementation + " supports none of the cases");
  }
  return run;
}

bool Succeeded(const RunResult& run) {
  const auto is_surprise = [](const CaseResult& c) { return c.failed() && c.known.empty(); };
  return run.faults.empty() && std::ranges::none_of(run.cases, is_surprise);
}

}  // namespace pir::conformance
