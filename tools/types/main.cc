// Compares the type rules with the types that Paddle has inferred and written into its exports.
// Usage: pirkit-types KNOWN.txt LEAST_OPS FOLDER...
// Each line of KNOWN.txt is `OP RECIPE [REASON]`, for a type that Paddle declares wrongly.
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <pirkit/analysis/verifier.h>
#include <pirkit/model/model.h>

#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "semantics/types/inference.h"

namespace pir {
namespace {

struct Census {
  size_t programs = 0;
  /// The ops, gradients aside, whose rule gave the dtype and the rank of a result.
  std::set<std::string> decided;
  std::vector<std::string> contradictions;

  void Add(const Model& model) {
    ++programs;
    semantics::Inference inference(model.program, SpecTable::Builtin());
    model.program.block()->Walk([&](const Operation& op) {
      if (inference.Infer(op) || op.num_results() == 0 ||
          op.name().find("_grad") != std::string_view::npos)
        return;
      const semantics::ResultType& first = inference.results()[0];
      if (first.list || (first.shape && first.dtype != DataType::kUndefined))
        decided.emplace(inference.specs().Of(op)->short_name());
    });
    for (const Diagnostic& finding : Verify(model.program)) {
      // The others are about declarations that are impossible by themselves.
      if (finding.rule.starts_with("V3") && finding.rule != "V305")
        contradictions.push_back(model.file.string() + ": " + finding.message);
    }
  }
};

int Compare(std::span<char*> arguments) {
  if (arguments.size() < 4) throw Error("usage: pirkit-types KNOWN.txt LEAST_OPS FOLDER...");
  Census census;
  for (const char* const folder : arguments.subspan(3)) {
    for (const std::filesystem::path& file :
         std::filesystem::recursive_directory_iterator(folder)) {
      if (file.extension() != ".pdmodel" && file.filename() != "model.json") continue;
      try {
        census.Add(LoadModel(file, {.keep_unknown = true, .find_weights = false}));
      } catch (const Error& error) {
        fmt::print("left out: {}\n", error.diagnostics()[0].ToString());
      }
    }
  }
  const std::string known = ReadFile(arguments[1]);
  const size_t found = census.contradictions.size();
  for (const std::string_view line : Split(known, "\n")) {
    const std::vector<std::string_view> words = Split(line, " ");
    if (words.size() < 2 || words[0] == "#") continue;
    std::erase_if(census.contradictions, [&](const std::string& each) {
      return each.find(fmt::format(" pd_op.{}: ", words[0])) != each.npos &&
             each.find(fmt::format("/{}", words[1])) != each.npos;
    });
  }
  for (const std::string& each : census.contradictions) fmt::print("{}\n", each);
  fmt::print(
      "{} programs: the rules of {} ops give a type. Of {} contradictions, {} are unexplained\n",
      census.programs, census.decided.size(), found, census.contradictions.size());
  return census.contradictions.empty() &&
                 census.decided.size() >= ParseNumber<size_t>(arguments[2]).value_or(SIZE_MAX)
             ? 0
             : 1;
}

}  // namespace
}  // namespace pir

int main(int argc, char** argv) {
  try {
    return pir::Compare({argv, static_cast<size_t>(argc)});
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
