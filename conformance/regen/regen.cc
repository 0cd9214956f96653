#include "conformance/regen/regen.h"

#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/format.h>
#include <pirkit/ir/diagnostic.h>

#include "conformance/compare/diff.h"
#include "conformance/runner/grade.h"

namespace pir::conformance {
namespace {

using Status = Answer::Status;

Revision Refuse(const Case& test, const std::string& why) {
  return {.path = test.path, .note = Printable(why), .refused = true};
}

std::vector<Revision> ReviseAll(std::span<const Case> cases, const Launch& launch,
                                Revision (*revise)(const Case&, Implementation&)) {
  std::vector<Revision> revisions(cases.size());
  RunJobs(launch, cases.size(), [&](Implementation& implementation, size_t index) {
    revisions[index] = revise(cases[index], implementation);
  });
  std::erase_if(revisions, [](const Revision& revision) { return revision.note.empty(); });
  return revisions;
}

// Why `answer` cannot take the place of `old`, or nothing.
std::string Objection(const Answer& old, const Answer& answer) {
  if (answer.status == old.status) return {};
  switch (answer.status) {
    case Status::kOk:
      return "pirkit accepts the input, which the case says is invalid. If the input is valid, "
             "remove the error section.";
    case Status::kRejected:
      return "pirkit rejects the input, which the case says is valid. If the input is invalid, "
             "replace its outputs by the line '--- error'.\n" +
             answer.message;
    case Status::kUnsupported: return "pirkit does not support the case: " + answer.message;
    case Status::kTimedOut: return "pirkit timed out: " + answer.message;
    case Status::kCrashed: break;
  }
  return "pirkit crashed: " + answer.message;
}

bool IsBlank(const Answer& answer) { return answer.outputs.empty() && answer.message.empty(); }

// "paddle 2.6.2" vouches for the expectation of 2.6 if the case stores one, or else for its own.
bool StillHolds(std::string_view source, const Case& old, const Case& blessed) {
  Release release = old.request.release;
  for (const auto& [stored, answer] : old.expected) {
    if (source.find(fmt::format(" {}.", Describe(stored).name)) != std::string_view::npos) {
      release = stored;
    }
  }
  const auto before = old.expected.find(release);
  // Who writes a new correction says so before there is an expectation.
  const bool is_new = before == old.expected.end() || IsBlank(before->second);
  if (is_new && source == kCorrectionOrigin) return true;
  if (before == old.expected.end()) return false;
  // Another implementation confirms that the input is invalid, not our wording.
  return before->second.status == Status::kRejected ||
         before->second == blessed.expected.at(release);
}

// The last digits of a float depend on the compiler and the processor, and must not churn the
// files.
bool StillAgrees(const Case& test, Release release, const Answer& answer) {
  const Fields& stored = test.expected.at(release).outputs;
  return test.kind->is_approximate && !stored.empty() && stored.size() == answer.outputs.size() &&
         test.kind->compare({test.request, stored, answer.outputs}).empty();
}

Revision BlessCase(const Case& old, Implementation& pirkit) {
  Case test = old;
  test.expected.try_emplace(test.request.release);
  for (auto& [release, expected] : test.expected) {
    Answer answer = pirkit.Ask(test.RequestFor(release));
    if (const std::string why = Objection(expected, answer); !why.empty()) {
      return Refuse(old, fmt::format("for {}, {}", Describe(release).name, why));
    }
    Normalize(*test.kind, answer);
    if (!StillAgrees(test, release, answer)) expected = std::move(answer);
  }
  if (test.expected == old.expected) return {};

  const std::string diff = Diff(PrintExpectations(old), PrintExpectations(test));
  const std::string lines = diff.substr(diff.find('\n') + 1);
  if (old.frozen) {
    // A frozen file need only pass: it may hold what another writer wrote.
    const CaseResult result = Grade(old, pirkit, false);
    return result.failed() ? Refuse(old, "the case is frozen, and fails:\n" + result.detail)
                           : Revision();
  }
  std::erase_if(test.origin, [&](const auto& source) { return !StillHolds(source, old, test); });
  if (test.origin.empty()) test.origin.emplace_back(kOwnOrigin);
  const bool is_first =
      std::ranges::all_of(old.expected, [](auto& e) { return IsBlank(e.second); });
  std::string note = is_first ? "a first expectation" : "a new expectation";
  if (test.origin != old.origin) {
    note += fmt::format("; the origin is lowered from '{}' to '{}'", old.Origin(), test.Origin());
  }
  return {old.path, PrintCase(test), is_first ? note : note + '\n' + lines};
}

Revision ConfirmCase(const Case& old, Implementation& implementation) {
  const Hello& hello = implementation.hello();
  if (hello.IsPirkit() || hello.version.empty()) {
    throw Error("only another implementation that gives its version can confirm a case");
  }
  if (old.IsConfirmedBy(kCorrectionOrigin)) return {};
  const CaseResult result = Grade(old, implementation, false);
  const bool confirms = result.outcome == Outcome::kPassed && !result.derived;
  if (confirms == old.IsConfirmedBy(hello.Title()) || (confirms && old.frozen)) return {};

  Case test = old;
  std::erase(test.origin, confirms ? std::string(kOwnOrigin) : hello.Title());
  if (confirms) test.origin.push_back(hello.Title());
  if (test.origin.empty()) test.origin.emplace_back(kOwnOrigin);
  std::ranges::sort(test.origin, std::greater());
  const std::string note = confirms
                               ? "confirmed by " + hello.Title()
                               : fmt::format("no longer confirmed by {}: {}\n{}", hello.Title(),
                                             NameOf(result.outcome), result.detail);
  return old.frozen ? Refuse(old, "the case is frozen, and " + note)
                    : Revision{old.path, PrintCase(test), note};
}

}  // namespace

std::vector<Revision> Bless(std::span<const Case> cases, const Launch& pirkit) {
  return ReviseAll(cases, pirkit, BlessCase);
}

std::vector<Revision> Confirm(std::span<const Case> cases, const Launch& launch) {
  return ReviseAll(cases, launch, ConfirmCase);
}

}  // namespace pir::conformance
