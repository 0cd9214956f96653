// pirkit-conformance.

#include <algorithm>
#include <filesystem>
#include <optional>
#include <system_error>
#include <vector>

#include <fmt/format.h>

#include "conformance/cases/suite.h"
#include "conformance/profiles/derive.h"
#include "conformance/reports/reports.h"
#include "conformance/runner/grade.h"
#include "conformance/runner/known_failures.h"
#include "conformance/runner/mutations.h"
#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "ir/base/system/console.h"
#include "ir/base/system/process.h"
#include "tools/conformance/suite_options.h"

namespace pir::cli {
namespace {

using conformance::CaseResult;
using conformance::KnownFailures;
using conformance::RunResult;
using conformance::Suite;

struct Options : SuiteOptions {
  std::string program;
  bool list = false;
  bool structural = false;
  bool mutations = false;
  bool update = false;
  std::string known_failures, export_folder, json, junit, html, profile;
  std::vector<std::string> merged;
};

/// One line on the terminal that is rewritten after each case, and erased at the end.
class Progress {
 public:
  explicit Progress(size_t total) : total_(total) {}
  ~Progress() {
    if (is_shown_) WriteErr("\r\033[K");
  }

  void Add(const CaseResult& result) {
    failed_ += result.failed() ? 1 : 0;
    if (is_shown_) WriteErr(fmt::format("\r{} of {} cases, {} failed", ++done_, total_, failed_));
  }

 private:
  bool is_shown_ = os::IsTerminal(os::Stream::kErrors);
  size_t total_;
  size_t done_ = 0;
  size_t failed_ = 0;
};

std::string RerunCommand(const Options& options) {
  std::string command = os::ShellQuote(options.program);
  if (!options.suite.empty()) command += " " + os::ShellQuote(options.suite);
  if (!options.launch.command.empty())
    command += " --impl " + os::ShellQuote(options.launch.command);
  if (options.launch.timeout_seconds != conformance::Launch().timeout_seconds) {
    command += fmt::format(" --timeout {}", options.launch.timeout_seconds);
  }
  return command + (options.structural ? " --structural" : "") + " --filter";
}

void WriteReport(const std::string& path, const std::string& text) {
  path == "-" ? WriteOut(text) : WriteFile(path, text);
}

// A report on standard output sends the text for people to standard error.
void WriteForPeople(const Options& options, const std::string& text) {
  if (options.json == "-" || options.junit == "-" || options.html == "-" ||
      options.profile == "-") {
    WriteErr(text);
  } else {
    WriteOut(text);
  }
}

int Merge(const Options& options) {
  if (!options.suite.empty() || !options.launch.command.empty() || !options.filters.empty() ||
      !options.json.empty() || !options.junit.empty() || !options.known_failures.empty() ||
      !options.export_folder.empty() || options.list || options.structural ||
      !options.profile.empty()) {
    throw UsageError("--merge goes only with --html, and is repeated for each report");
  }
  std::vector<RunResult> runs;
  for (const std::string& path : options.merged) {
    try {
      runs.push_back(conformance::FromJson(ReadFile(path)));
    } catch (const Error& error) {
      throw error.InFile(DisplayName(path));
    }
  }
  if (!options.html.empty()) WriteReport(options.html, ToHtml(runs));
  WriteForPeople(options, Matrix(runs));
  return kSuccess;
}

int Grade(const Options& options, const Suite& suite) {
  const std::string& list = options.known_failures;
  std::optional<KnownFailures> known;
  if (!list.empty()) {
    known.emplace(options.update && !std::filesystem::exists(list) ? "" : ReadFile(list), list);
  }
  RunResult run = [&] {
    Progress progress(suite.cases.size());
    return RunCases(suite.cases, options.Launch(), options.structural,
                    [&](const CaseResult& result) { progress.Add(result); });
  }();
  run.rerun = RerunCommand(options);
  if (options.update) {
    for (const std::string& reason : known->Update(suite.names, run)) {
      WriteErr(fmt::format("{}: {}\n", list, reason));
    }
    WriteFile(list, known->Print());
  }
  if (known) known->Apply(suite.names, run);

  WriteForPeople(options, Summary(run));
  if (!options.json.empty()) WriteReport(options.json, ToJson(run));
  if (!options.junit.empty()) WriteReport(options.junit, ToJUnit(run));
  if (!options.html.empty()) WriteReport(options.html, conformance::ToHtml({&run, 1}));
  if (!options.profile.empty()) WriteReport(options.profile, DeriveProfile(suite.cases, run));
  return Succeeded(run) ? kSuccess : kFailure;
}

int Mutate(const Options& options, const Suite& suite) {
  if (!options.launch.command.empty() || !options.json.empty() || !options.junit.empty() ||
      !options.html.empty() || !options.known_failures.empty() || !options.export_folder.empty() ||
      options.list || !options.profile.empty()) {
    throw UsageError("--mutations measures the cases with pirkit itself, and writes no report");
  }
  const bool all_ops = options.filters.empty();
  WriteOut(MutationReport(suite.cases, TryMutations(suite.cases, options.Launch(), all_ops)));
  return kSuccess;
}

void CheckReportPaths(const Options& options) {
  std::vector<std::string> inputs = options.merged;
  inputs.push_back(options.known_failures);
  for (const std::string& report : {options.json, options.junit, options.html, options.profile}) {
    const auto is_report = [&](const std::string& input) {
      std::error_code absent;
      return std::filesystem::equivalent(input, report, absent);
    };
    if (report.ends_with(".case") || std::ranges::any_of(inputs, is_report)) {
      throw UsageError(Quote(report) + " is an input of the runner; give the report another name");
    }
  }
}

int Run(const Options& options) {
  CheckReportPaths(options);
  if (options.update && options.known_failures.empty()) {
    throw UsageError("--update needs --known-failures");
  }
  if (!options.merged.empty()) return Merge(options);
  const Suite suite = conformance::LoadSuite(options.Root(), options.filters);
  if (options.mutations) return Mutate(options, suite);
  if (!options.export_folder.empty()) ExportCases(suite.cases, options.export_folder);
  if (options.list) {
    std::string names;
    for (const conformance::Case& test : suite.cases) names += test.name + '\n';
    WriteOut(names);
  }
  return options.list || !options.export_folder.empty() ? kSuccess : Grade(options, suite);
}

void Declare(Command& command, Options& options) {
  options.Declare(command, "The shell command that starts the implementation. By default pirkit");
  command.Flag("--structural", options.structural, "Compare programs by structure, not as text");
  command.Option("--known-failures", "FILE", options.known_failures,
                 "Cases that must fail. A listed case that does not fails the run");
  command.Flag("--update", options.update, "Rewrite the known failures to fit this run");
  command.Option("--json", "FILE", options.json, "Write a JSON report; - is standard output");
  command.Option("--junit", "FILE", options.junit, "Write a JUnit report");
  command.Option("--html", "FILE", options.html, "Write a web page");
  command.Option("--profile", "FILE", options.profile,
                 "Write what the implementation gets right, for `pirkit convert --for FILE`");
  command.Flag("--list", options.list, "Only print the names of the cases");
  command.Option("--export", "DIR", options.export_folder, "Only write the cases as plain files");
  command.Flag("--mutations", options.mutations,
               "Only measure how well the value cases notice a wrong interpreter");
  command.Option("--merge", "FILE", options.merged,
                 "Only print the matrix of JSON reports. Repeat it for each");
  command.Footer(
      "Examples:\n"
      "  pirkit-conformance --filter 'ops/conv*'\n"
      "  pirkit-conformance --impl 'python3 adapter.py' --json mine.json --html mine.html\n"
      "  pirkit-conformance --merge pirkit.json --merge mine.json --html both.html");
  command.Action([&options] { return Run(options); });
}

}  // namespace
}  // namespace pir::cli

int main(int argc, char** argv) {
  pir::cli::Options options;
  options.program = pir::os::StartProgram(argc, argv).at(0);
  return pir::cli::Main(argc, argv, "pirkit-conformance", "Grades an implementation of PIR.",
                        [&](pir::cli::Command& command) { Declare(command, options); });
}
