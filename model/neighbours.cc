#include "model/neighbours.h"

#include <set>
#include <string>
#include <system_error>

#include <pirkit/ir/json.h>
#include <pirkit/ir/text.h>

#include "ir/base/file.h"
#include "model/files.h"
#include "model/identify.h"
#include "model/output_set.h"
#include "model/weights.h"
#include "translate/legacy/wire.h"

namespace pir::model {
namespace {

namespace fs = std::filesystem;

fs::path RealPath(const fs::path& path) { return os::RealPath(os::FollowLinks(path)); }

// What is plainly no program expects nothing. None for a program that cannot be read here, such as
// one of a newer release.
std::optional<std::vector<Weight>> ExpectedBy(const fs::path& file) {
  bool is_program = true;
  try {
    const std::string bytes = ReadFile(file);
    is_program = bytes.starts_with(kUnfinishedSave);
    switch (IdentifyProgram(bytes)) {
      case Format::kLegacy: return ExpectedWeights(legacy::Read(bytes));
      case Format::kJson:
        is_program = bytes.find("\"base_code\"") != std::string::npos;
        return ExpectedWeights(ReadJson(bytes));
      case Format::kText:
        is_program = RecognizeText(bytes) != TextForm::kNotText;
        return ExpectedWeights(Parse(bytes));
    }
  } catch (const Error&) {
    if (!is_program) return std::vector<Weight>();
  }
  return std::nullopt;
}

// Those under the stem of the weights, or of a link to them, beside them or where they really are.
std::set<fs::path> ProgramsOf(const fs::path& weights) {
  const fs::path real = RealPath(weights);
  std::set<fs::path> folders = {FolderOf(weights)};
  if (!IsSameFile(FolderOf(weights), real.parent_path())) folders.insert(real.parent_path());
  std::set<fs::path> programs;
  for (const fs::path& folder : folders) {
    const std::vector<fs::path> entries = EntriesOf(folder);
    std::set<fs::path> stems;
    if (folder == FolderOf(weights)) stems.insert(weights.stem());
    for (const fs::path& entry : entries) {
      if (entry.extension() == kWeightsExtension && RealPath(entry) == real)
        stems.insert(entry.stem());
    }
    for (const fs::path& entry : entries) {
      if (stems.contains(entry.stem()) && HasProgramName(entry) && StampOf(entry)) {
        programs.insert(entry);
      }
    }
  }
  return programs;
}

}  // namespace

std::vector<Neighbour> FindNeighbours(const fs::path& program, const fs::path& weights) {
  const fs::path real = RealPath(program);
  std::vector<Neighbour> neighbours;
  for (const fs::path& other : ProgramsOf(weights)) {
    if (RealPath(other) == real) continue;
    const std::optional<std::vector<Weight>> expected = ExpectedBy(other);
    if (expected && expected->empty()) continue;
    neighbours.push_back(
        {other, FindWeights(other, expected.value_or(std::vector<Weight>())), expected});
  }
  if (const fs::path target = os::FollowLinks(program); target != program) {
    const fs::path own = FindWeights(target, {});
    if (!own.empty() && RealPath(own) != RealPath(weights)) neighbours.push_back({target, own, {}});
  }
  return neighbours;
}

}  // namespace pir::model
