// The built-in profiles follow from conformance/results/ and conformance/known_failures/.
#include <algorithm>

#include <fmt/format.h>

#include "conformance/compare/diff.h"
#include "conformance/profiles/derive.h"
#include "conformance/runner/known_failures.h"
#include "ir/base/file.h"
#include "ir/base/strings.h"

namespace pir::conformance {
namespace {

// The first line is the runtime's name and version. Each other is "passed CASE" or "failed CASE".
RunResult ReadResults(const std::filesystem::path& path) {
  const std::string text = ReadFile(path);
  RunResult run;
  for (const std::string_view line : Split(StripBom(text), "\r\n")) {
    const std::vector<std::string_view> words = Split(line, " ");
    const bool is_result = words[0] == "passed" || words[0] == "failed";
    if (words.size() != 2 || is_result == run.hello.name.empty())
      throw Error(fmt::format("cannot read the line {}", Quote(line)), {}, path.string());
    if (!is_result) run.hello = {std::string(words[0]), std::string(words[1])};
    if (is_result) {
      run.cases.push_back(
          {.name = std::string(words[1]),
           .outcome = words[0] == "passed" ? Outcome::kPassed : Outcome::kWrongOutput});
    }
  }
  return run;
}

}  // namespace

std::vector<Revision> ReviseProfiles(const std::filesystem::path& root,
                                     std::span<const Case> cases) {
  std::vector<std::string> names;
  for (const Case& test : cases) names.push_back(test.name);
  std::vector<Revision> revisions;
  for (transform::Profile runtime : transform::BuiltinProfiles()) {
    const std::filesystem::path path =
        root / "transform/runtimes/profiles" / (runtime.name + ".yaml");
    if (!std::filesystem::exists(path)) continue;
    RunResult run = ReadResults(root / "conformance/results" / (runtime.name + ".txt"));
    const std::filesystem::path known =
        root / "conformance/known_failures" / (runtime.name + ".txt");
    KnownFailures(ReadFile(known), known.string()).Apply(names, run);
    runtime.version = run.hello.version;
    std::string old = ReadFile(path);
    std::erase(old, '\r');
    if (const std::string text = DeriveProfile(runtime, cases, run.cases); text != old)
      revisions.push_back({path, text, "it differs " + Diff(old, text)});
  }
  return revisions;
}

}  // namespace pir::conformance
