#include "model/companions.h"

#include <algorithm>
#include <optional>
#include <string>
#include <system_error>

#include <fmt/format.h>

#include "model/files.h"
#include "model/source_files.h"
#include "model/variable_info.h"

namespace pir::model {
namespace {

namespace fs = std::filesystem;

// A layer with several methods has `STEM.METHOD.pdiparams` too, and one info for all.
bool HasOtherMethods(const fs::path& weights) {
  return std::ranges::any_of(EntriesOf(FolderOf(weights)), [&](const fs::path& entry) {
    return entry.extension() == kWeightsExtension && entry.stem().has_extension() &&
           entry.stem().stem() == weights.stem();
  });
}

// The source's info under the draft's names. None if it does not cover them.
std::optional<VariableInfo> RenamedInfo(const Draft& draft) {
  if (!draft.weights.files) return std::nullopt;
  const std::optional<VariableInfo> source = ReadVariableInfo(draft.weights.files->info());
  if (!source) return std::nullopt;
  const std::map<std::string_view, size_t> positions = PositionsByName(draft.weights);
  VariableInfo info;
  VariableInfo others = *source;
  for (const Weight& weight : draft.encoding.weights) {
    const auto position = positions.find(weight.name);
    if (position == positions.end()) {
      info[weight.name] = InfoOfConstant(weight.name);
      continue;
    }
    const auto entry = source->find(draft.weights.tensors[position->second].stored_name);
    if (entry == source->end()) return std::nullopt;
    info[weight.name] = entry->second;
    others.erase(entry->first);
  }
  info.merge(others);
  return info;
}

}  // namespace

void CopyCompanions(const Model& model, const fs::path& program, bool force, OutputSet& outputs,
                    std::vector<Diagnostic>& notes) {
  if (model.folder.empty() || IsSameFile(model.folder, FolderOf(program))) return;
  for (const fs::path& source : FindCompanions(model)) {
    if (source.filename() == program.filename()) continue;
    const fs::path copy = FolderOf(program) / source.filename();
    const Extent whole[] = {{source, 0, InputFile(source).size()}};
    std::error_code error;
    if (force || !fs::exists(copy, error)) {
      CopyExtents({}, whole, outputs.Add(copy), {});
    } else if (!StampOf(copy) || !HoldsExtents(copy, {}, whole)) {
      notes.push_back({.severity = Severity::kWarning,
                       .message = fmt::format("differs from {} and is kept; --force replaces it",
                                              source.string()),
                       .file = copy.string()});
    }
  }
}

void WriteInfo(const Draft& draft, Format format, const fs::path& weights, OutputSet& outputs,
               std::vector<Diagnostic>& notes) {
  const fs::path path = InfoPathOf(weights);
  const bool exists = StampOf(path).has_value();
  if (!exists && format != Format::kLegacy) return;
  const std::optional<VariableInfo> present =
      exists ? ReadVariableInfo(InputFile(path).Read(0, kMostInfoBytes)) : std::nullopt;
  if (std::optional<VariableInfo> info = RenamedInfo(draft)) {
    if (present && HasOtherMethods(weights)) info->insert(present->begin(), present->end());
    if (info != present) outputs.Add(path).Write(WriteVariableInfo(*info));
    return;
  }
  const auto is_listed = [&](const Weight& weight) { return present->contains(weight.name); };
  if (!exists || (present && std::ranges::all_of(draft.encoding.weights, is_listed))) return;
  notes.push_back({.severity = Severity::kWarning,
                   .message = "does not describe the new weights, so Paddle 2's jit.load and "
                              "paddle.load fail; delete it",
                   .file = path.string()});
}

}  // namespace pir::model
