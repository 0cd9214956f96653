#include <algorithm>
#include <map>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "conformance/compare/diff.h"
#include "conformance/reports/reports.h"
#include "conformance/runner/grade.h"
#include "ir/base/system/process.h"

namespace pir::conformance {
namespace {

// XML has no way to hold control characters, U+FFFE or U+FFFF.
std::string Xml(std::string_view text) {
  return absl::StrReplaceAll(Printable(text), {{"&", "&amp;"},
                                               {"<", "&lt;"},
                                               {">", "&gt;"},
                                               {"\"", "&quot;"},
                                               {"\xEF\xBF\xBE", "\\ufffe"},
                                               {"\xEF\xBF\xBF", "\\uffff"}});
}

struct TestSuite {
  /// `element` is "failure", "error" or "skipped", or empty for a pass.
  void Add(std::string_view topic, std::string_view name, double seconds, std::string_view element,
           std::string_view message, std::string_view text) {
    ++tests;
    ++counts[element];
    body += fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.4f}")", Xml(topic),
                        Xml(name), seconds);
    body += element.empty() ? "/>\n"
                            : fmt::format("><{0} message=\"{1}\">{2}</{0}></testcase>\n", element,
                                          Xml(message), Xml(text));
  }

  std::string body;
  size_t tests = 0;
  std::map<std::string_view, size_t> counts;
};

std::string_view ElementOf(const CaseResult& result) {
  if (result.outcome == Outcome::kPassed) return "";
  if (!result.failed() || !result.known.empty()) return "skipped";
  const bool gave_no_answer =
      result.outcome == Outcome::kCrashed || result.outcome == Outcome::kTimedOut;
  return gave_no_answer ? "error" : "failure";
}

}  // namespace

std::string ToJUnit(const RunResult& run) {
  std::map<std::string_view, TestSuite> suites;
  for (const CaseResult& result : run.cases) {
    const std::string message =
        result.known.empty() ? std::string(NameOf(result.outcome)) : "known: " + result.known;
    suites[result.topic()].Add(result.topic(), result.name, result.seconds, ElementOf(result),
                               message,
                               fmt::format("{}\nRun it alone: {} {}", result.detail, run.rerun,
                                           os::ShellQuote(result.name)));
  }
  for (const std::string& fault : run.faults) {
    suites["(run)"].Add("(run)", fault, 0, "failure", fault, "");
  }
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"{}\" time=\"{:.3f}\">\n",
      Xml(run.implementation), run.seconds);
  for (auto& [topic, suite] : suites) {
    xml += fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n"
        "{}  </testsuite>\n",
        Xml(topic), suite.tests, suite.counts["failure"], suite.counts["error"],
        suite.counts["skipped"], suite.body);
  }
  return xml + "</testsuites>\n";
}

}  // namespace pir::conformance
