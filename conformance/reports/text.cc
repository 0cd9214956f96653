// The summary and the matrix.
#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <set>
#include <vector>

#include <fmt/format.h>

#include "conformance/cases/case.h"
#include "conformance/compare/diff.h"
#include "conformance/reports/reports.h"
#include "conformance/runner/grade.h"
#include "ir/base/system/process.h"

namespace pir::conformance {
namespace {

struct Tally {
  std::array<size_t, std::size(kOutcomeNames)> counts = {};
  size_t total = 0;
  size_t derived = 0;
  size_t known = 0;

  size_t operator[](Outcome outcome) const { return counts[static_cast<size_t>(outcome)]; }
  size_t supported() const { return total - (*this)[Outcome::kUnsupported]; }
};

/// The cases of one level, of one topic, or all.
struct Row {
  std::string title;
  std::function<bool(const CaseResult&)> selects = [](const CaseResult&) { return true; };

  Tally Count(const RunResult& run) const {
    Tally tally;
    for (const CaseResult& result : run.cases) {
      if (!selects(result)) continue;
      ++tally.counts[static_cast<size_t>(result.outcome)];
      ++tally.total;
      if (result.derived && result.outcome != Outcome::kUnsupported) ++tally.derived;
      if (!result.known.empty()) ++tally.known;
    }
    return tally;
  }
};

std::vector<Row> RowsOf(std::span<const RunResult> runs) {
  std::set<std::string_view> levels;
  std::set<std::string_view> topics;
  for (const RunResult& run : runs) {
    for (const CaseResult& result : run.cases) {
      levels.insert(result.level);
      topics.insert(result.topic());
    }
  }
  std::vector<Row> rows;
  for (const std::string_view level : kLevels) {
    if (!levels.contains(level)) continue;
    rows.push_back({fmt::format("level {}", level),
                    [level](const CaseResult& result) { return result.level == level; }});
  }
  for (const std::string_view topic : topics) {
    rows.push_back({fmt::format("topic {}", Printable(topic)),
                    [topic](const CaseResult& result) { return result.topic() == topic; }});
  }
  return rows;
}

std::string ScoreTable(const RunResult& run) {
  const std::vector<Row> rows = RowsOf({&run, 1});
  size_t width = 0;
  for (const Row& row : rows) width = std::max(width, row.title.size());
  std::string text = fmt::format("{:{}}  passed  failed  unsupported\n", "", width);
  for (const Row& row : rows) {
    const Tally tally = row.Count(run);
    text += fmt::format("{:{}}  {:6}  {:6}  {:11}\n", row.title, width, tally[Outcome::kPassed],
                        tally.supported() - tally[Outcome::kPassed], tally[Outcome::kUnsupported]);
  }
  return text;
}

std::string MarkdownCell(std::string_view text) {
  std::string cell = " ";
  for (const char c : text) {
    if (std::string_view("\\|<>[]`*").find(c) != std::string_view::npos) cell += '\\';
    cell += c == '\n' ? ' ' : c;
  }
  return cell + " |";
}

}  // namespace

std::string Summary(const RunResult& run) {
  std::string text;
  for (const CaseResult& result : run.cases) {
    if (!result.failed() || !result.known.empty()) continue;
    text += Printable(fmt::format(
        "FAILED {}: {}{}\n  {}\n{}  Run it alone: {} {}\n\n", result.name, NameOf(result.outcome),
        result.derived ? ", against a derived expectation" : "", result.purpose,
        Indent(result.detail, "    "), run.rerun, os::ShellQuote(result.name)));
  }
  for (const std::string& fault : run.faults) text += "FAULT " + Printable(fault) + '\n';
  if (!run.faults.empty()) text += '\n';

  const Tally all = Row().Count(run);
  text += fmt::format("{}\n{}{}: {} of {} passed", ScoreTable(run), run.implementation,
                      run.structural ? ", by structure" : "", all[Outcome::kPassed], all.total);
  for (size_t i = 1; i < all.counts.size(); ++i) {
    if (all.counts[i] > 0) text += fmt::format(", {} {}", all.counts[i], kOutcomeNames[i]);
  }
  text += fmt::format(" ({:.1f} s)\n", run.seconds);
  if (all.known > 0) text += fmt::format("Known failures: {}\n", all.known);
  if (all.derived > 0) {
    text += fmt::format("Graded against expectations that pirkit derived for its release: {}\n",
                        all.derived);
  }
  return text;
}

std::string Matrix(std::span<const RunResult> runs) {
  std::string text;
  const auto add = [&](std::string_view title, const auto& cell) {
    text += "|" + MarkdownCell(title);
    for (const RunResult& run : runs) text += MarkdownCell(cell(run));
    text += '\n';
  };
  add("Passed / supported", [](const RunResult& run) {
    return run.implementation + (run.structural ? ", by structure" : "");
  });
  text += "|---|";
  for (size_t i = 0; i < runs.size(); ++i) text += "--:|";
  text += '\n';
  for (const Row& row : RowsOf(runs)) {
    add(row.title, [&](const RunResult& run) {
      const Tally tally = row.Count(run);
      if (tally.supported() == 0) return std::string("-");
      return fmt::format("{} / {}", tally[Outcome::kPassed], tally.supported());
    });
  }
  for (size_t i = 0; i < std::size(kOutcomeNames); ++i) {
    add(kOutcomeNames[i],
        [&](const RunResult& run) { return std::to_string(Row().Count(run).counts[i]); });
  }
  add("derived expectations",
      [](const RunResult& run) { return std::to_string(Row().Count(run).derived); });
  return text;
}

}  // namespace pir::conformance
