// pirkit-regen.
#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "conformance/cases/suite.h"
#include "conformance/compare/diff.h"
#include "conformance/profiles/derive.h"
#include "conformance/regen/regen.h"
#include "ir/base/file.h"
#include "tools/conformance/suite_options.h"

namespace pir::cli {
namespace {

namespace fs = std::filesystem;
using conformance::Case;
using conformance::Revision;

struct Options : SuiteOptions {
  bool check = false;
  bool import = false;
  std::vector<std::string> models;
  std::string into;
  conformance::ImportOptions imported;
};

std::vector<Revision> Import(Options options) {
  if (!options.suite.empty()) options.models.insert(options.models.begin(), options.suite);
  if (options.models.empty() || options.into.empty() || !options.launch.command.empty()) {
    throw UsageError("--import needs files and --into, and does not go with --impl");
  }
  options.imported.folder = options.into;
  std::vector<Case> cases;
  std::vector<Revision> refusals;
  std::set<fs::path> paths;
  for (const std::string& model : options.models) {
    try {
      Case test = ImportCase(model, options.imported);
      if (!paths.insert(test.path).second) throw Error("another file has this name too");
      cases.push_back(std::move(test));
    } catch (const Error& error) {
      refusals.push_back({.path = model, .note = error.diagnostics()[0].message, .refused = true});
    }
  }
  std::vector<Revision> revisions = Bless(cases, options.Launch());
  if (!options.check && !cases.empty()) fs::create_directories(options.into);
  revisions.insert(revisions.end(), refusals.begin(), refusals.end());
  return revisions;
}

std::vector<Revision> Revise(const Options& options) {
  if (!options.models.empty() || !options.into.empty()) {
    throw UsageError("several files and --into go only with --import");
  }
  const conformance::Suite suite = conformance::LoadSuite(options.Root(), options.filters);
  if (!options.launch.command.empty()) return Confirm(suite.cases, options.Launch());
  std::vector<Revision> revisions = Bless(suite.cases, options.Launch());
  return revisions;
}

int Run(const Options& options) {
  size_t changed = 0;
  size_t refused = 0;
  const auto apply = [&](const Revision& revision) {
    ++(revision.refused ? refused : changed);
    if (!revision.refused && !options.check) WriteFile(revision.path, revision.text);
    const std::string note = conformance::Indent(revision.note, "    ");
    WriteOut(fmt::format("{}{}: {}", revision.refused ? "REFUSED " : "", revision.path.string(),
                         note.substr(4)));
  };
  std::ranges::for_each(options.import ? Import(options) : Revise(options), apply);
  if (!options.import && options.launch.command.empty() && options.filters.empty()) {
    // The pages and the profiles follow from the cases, so they come after those are written.
    const fs::path root = (options.Root() / "..").lexically_normal();
    const std::vector<Case> cases = conformance::LoadSuite(options.Root()).cases;
    std::ranges::for_each(ReviseDocs(root / "docs", cases), apply);
    std::ranges::for_each(ReviseProfiles(root, cases), apply);
  }
  WriteOut(fmt::format("{} {}, {} refused\n", changed, options.check ? "to rewrite" : "written",
                       refused));
  return refused > 0 || (options.check && changed > 0) ? kFailure : kSuccess;
}

void Declare(Command& command, Options& options) {
  options.Declare(command, "Confirm expectations against this implementation; change only origins");
  command.Flag("--check", options.check, "Write nothing, and fail if anything would change");
  command.Flag("--import", options.import,
               "Make a translate case from each legacy program, named in place of SUITE");
  command.Option("MODEL", "", options.models, "With --import: further legacy programs");
  command.Option("--into", "DIR", options.into, "With --import: the folder for the cases");
  command.Option("--purpose", "TEXT", options.imported.purpose, "With --import: their purpose");
  command.Option("--level", "LEVEL", options.imported.level, "With --import: by default required");
  command.Option("--options", "WORDS", options.imported.options,
                 "With --import: by default like-paddle");
  command.Footer(
      "Examples:\n"
      "  pirkit-regen --filter 'ops/conv*'\n"
      "  pirkit-regen --impl 'pirkit-adapter paddle'\n"
      "  pirkit-regen --import relu.pdmodel tanh.pdmodel --into golden/ops");
  command.Action([&options] { return Run(options); });
}

}  // namespace
}  // namespace pir::cli

int main(int argc, char** argv) {
  pir::cli::Options options;
  return pir::cli::Main(argc, argv, "pirkit-regen",
                        "Rewrites the expectations of cases, and the pages made from the specs.",
                        [&](pir::cli::Command& command) { Declare(command, options); });
}
