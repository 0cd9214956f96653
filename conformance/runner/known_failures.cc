#include "conformance/runner/known_failures.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pirkit/ir/diagnostic.h>

#include "conformance/cases/case.h"
#include "conformance/cases/suite.h"
#include "ir/base/strings.h"

namespace pir::conformance {
namespace {

constexpr std::string_view kReason = "==";
constexpr std::string_view kCause = "cause:";

// The first words of a message, with `_` for each that is likely a name or a number.
std::string Gist(std::string_view message) {
  constexpr size_t kWords = 10;
  std::vector<std::string_view> words = Split(message.substr(0, message.find('\n')), " ");
  words.resize(std::min(words.size(), kWords));
  std::string gist;
  for (const std::string_view word : words) {
    const bool is_plain = std::ranges::all_of(word, [](unsigned char c) {
      return std::isalpha(c) != 0 || c == '(' || c == ')' || c == ',' || c == ':' || c == '-';
    });
    const std::string_view shown = word.ends_with('.') ? word.substr(0, word.size() - 1) : word;
    gist.append(" ").append(is_plain || shown.find_first_not_of("abcdefghijklmnopqrstuvwxyz") ==
                                            std::string_view::npos
                                ? shown
                                : "_");
  }
  return gist;
}

bool MatchesAny(const std::string& glob, std::span<const std::string> names) {
  return std::ranges::binary_search(names, glob) ||
         std::ranges::any_of(names, [&](const std::string& name) { return Matches(glob, name); });
}

}  // namespace

std::string CauseOf(const CaseResult& result) {
  std::string cause = fmt::format("{}, {}, {}", result.kind, result.level, NameOf(result.outcome));
  // At the other levels, the level is the cause.
  if (result.outcome == Outcome::kWronglyRejected && result.level == kLevels[0]) {
    cause += ":" + Gist(result.detail);
  }
  if (result.kind != "run") return cause;
  for (const std::string_view part : {"dtype", "shape", "values"}) {
    const std::string_view fault =
        std::string_view(result.detail).substr(0, result.detail.find('\n'));
    if (result.outcome == Outcome::kWrongOutput && fault.find(part) != std::string_view::npos)
      cause += fmt::format(": {}", part);
  }
  // Runtimes go wrong op by op.
  return fmt::format("{} in {}{}", cause, fmt::join(result.ops, " "),
                     result.origin == kOwnOrigin ? ", unconfirmed" : "");
}

bool KnownFailures::Group::Names(const std::string& cause) const {
  return std::ranges::any_of(causes, [&](const std::string& glob) { return Matches(glob, cause); });
}

KnownFailures::KnownFailures(std::string_view text, std::string file) : file_(std::move(file)) {
  text = StripBom(text);
  bool in_reason = false;
  for (uint32_t number = 1; !text.empty(); ++number) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = Trim(text.substr(0, end));
    text.remove_prefix(end);
    // A line ends in LF, CR LF or CR, or in CR CR LF after a second conversion.
    const size_t feed = text.substr(0, 3).find_first_not_of('\r');
    const bool has_feed = feed != std::string_view::npos && text[feed] == '\n';
    text.remove_prefix(has_feed ? feed + 1 : std::min<size_t>(1, text.size()));
    const bool continues = std::exchange(in_reason, line.starts_with(kReason));
    if (line.empty()) continue;
    if (in_reason) {
      const std::string_view reason = Trim(line.substr(kReason.size()));
      if (reason.empty()) throw Error("the reason is empty", Location::Text(number), file_);
      if (!continues) groups_.emplace_back();
      groups_.back().reason.append(continues ? " " : "").append(reason);
    } else if (!line.starts_with('#')) {
      if (groups_.empty()) {
        groups_.push_back({.reason = "no reason is given"});
      }
      if (!line.starts_with(kCause)) {
        groups_.back().entries.push_back({std::string(line), number});
        continue;
      }
      groups_.back().causes.emplace_back(Trim(line.substr(kCause.size())));
    }
    (groups_.empty() ? preamble_ : groups_.back().heading).append(line) += '\n';
  }
}

void KnownFailures::Apply(std::span<const std::string> names, RunResult& run) const {
  for (const Group& group : groups_) {
    for (const Entry& entry : group.entries) {
      const auto fault = [&](std::string_view what) {
        run.faults.push_back(fmt::format("{}:{}: {}", file_, entry.line, what));
      };
      if (!MatchesAny(entry.glob, names)) fault(Quote(entry.glob) + " matches no case");
      for (CaseResult& result : run.cases) {
        if (!Matches(entry.glob, result.name)) continue;
        if (!result.failed()) {
          fault(fmt::format("{} is listed, but its outcome is: {}", result.name,
                            NameOf(result.outcome)));
        } else if (result.known.empty()) {
          result.known = group.reason;
        }
      }
    }
  }
}

std::vector<std::string> KnownFailures::Update(std::span<const std::string> names,
                                               const RunResult& run) {
  std::set<std::string> listed;
  for (Group& group : groups_) {
    const auto belongs = [&](const CaseResult& result) {
      return result.failed() && (group.causes.empty() || group.Names(CauseOf(result)));
    };
    std::vector<Entry> kept;
    for (const Entry& entry : group.entries) {
      // A glob that covers too much gives way to the names that it rightly covered.
      std::vector<Entry> right;
      bool is_stale = !MatchesAny(entry.glob, names);
      for (const std::string& name : names) {
        if (!Matches(entry.glob, name)) continue;
        const auto result = std::ranges::lower_bound(run.cases, name, {}, &CaseResult::name);
        if (result == run.cases.end() || result->name != name || belongs(*result)) {
          right.push_back({*listed.insert(name).first});
        } else {
          is_stale = true;
        }
      }
      if (!is_stale) right = {entry};
      kept.insert(kept.end(), right.begin(), right.end());
    }
    group.entries = std::move(kept);
  }

  std::vector<std::string> unexplained;
  for (const CaseResult& result : run.cases) {
    if (!result.failed() || listed.contains(result.name)) continue;
    const std::string cause = CauseOf(result);
    auto group = std::ranges::find_if(groups_, [&](const Group& g) { return g.Names(cause); });
    if (group == groups_.end()) {
      const std::string& reason = unexplained.emplace_back("Not explained yet: " + cause);
      group = groups_.insert(
          group, {fmt::format("{} {}\n{} {}\n", kReason, reason, kCause, cause), reason, {cause}});
    }
    group->entries.push_back({result.name});
  }
  std::erase_if(groups_, [](const Group& group) { return group.entries.empty(); });
  for (Group& group : groups_) std::ranges::sort(group.entries, {}, &Entry::glob);
  return unexplained;
}

std::string KnownFailures::Print() const {
  std::string text = preamble_;
  for (const Group& group : groups_) {
    text += (text.empty() ? "" : "\n") + group.heading;
    for (const Entry& entry : group.entries) text += entry.glob + '\n';
  }
  return text;
}

}  // namespace pir::conformance
