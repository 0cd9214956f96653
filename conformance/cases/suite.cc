#include "conformance/cases/suite.h"

#include <algorithm>
#include <map>
#include <system_error>
#include <utility>

#include <absl/strings/match.h>
#include <pirkit/ir/diagnostic.h>

#include "conformance/cases/glob.h"
#include "ir/base/file.h"
#include "ir/base/strings.h"

namespace pir::conformance {
namespace {

namespace fs = std::filesystem;

std::map<std::string, fs::path> FindCases(const fs::path& root) {
  std::error_code code;
  if (fs::is_regular_file(root, code)) return {{root.stem().string(), root}};
  std::map<std::string, fs::path> paths;
  for (fs::recursive_directory_iterator entry(root, code), end; !code && entry != end;
       entry.increment(code)) {
    const fs::path& path = entry->path();
    // Editors and archivers leave hidden files such as "._relu.case".
    if (path.filename().string().starts_with('.')) continue;
    if (!absl::EqualsIgnoreCase(path.extension().string(), ".case")) continue;
    const std::string name = path.lexically_relative(root).replace_extension().generic_string();
    if (!paths.emplace(name, path).second) throw Error("two cases have the name " + Quote(name));
  }
  if (code) throw Error("cannot read the suite: " + code.message(), {}, root.string());
  if (paths.empty()) throw Error("the folder holds no .case file", {}, root.string());
  return paths;
}

}  // namespace

bool Matches(const std::string& glob, const std::string& name) {
  if (name.starts_with(glob) &&
      (name.size() == glob.size() || name[glob.size()] == '/' || glob.ends_with('/'))) {
    return true;
  }
  return glob.find_first_of("*?[") != std::string::npos && MatchesGlob(glob, name);
}

Suite LoadSuite(const fs::path& root, std::span<const std::string> filters) {
  Suite suite;
  std::vector<Diagnostic> faults;
  for (const auto& entry : FindCases(root)) {
    const std::string& name = suite.names.emplace_back(entry.first);
    const auto selects = [&](const std::string& glob) { return Matches(glob, name); };
    if (!filters.empty() && std::ranges::none_of(filters, selects)) continue;
    try {
      Case& test = suite.cases.emplace_back(ParseCase(ReadFile(entry.second)));
      test.name = name;
      test.path = entry.second;
    } catch (const Error& error) {
      faults.push_back(error.InFile(entry.second.string()).diagnostics()[0]);
    }
  }
  for (const std::string& glob : filters) {
    if (std::ranges::none_of(suite.names, [&](const auto& name) { return Matches(glob, name); })) {
      const std::vector<std::string_view> names(suite.names.begin(), suite.names.end());
      faults.push_back({.message = "no case matches " + Quote(glob) + DidYouMean(glob, names)});
    }
  }
  if (!faults.empty()) throw Error(std::move(faults));
  return suite;
}

}  // namespace pir::conformance
