#include "model/files.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "model/identify.h"
#include "model/output_set.h"

namespace pir::model {
namespace {

namespace fs = std::filesystem;

// The names of Paddle 1 and of Paddle Lite's demos.
constexpr std::string_view kOldPrograms[] = {"__model__", "model"};
constexpr std::string_view kOldWeights[] = {"__params__", "params"};
// What Paddle 3 names a program that has a file for each parameter.
constexpr std::string_view kSeparatedProgram = "__model__.json";

bool IsAmong(const fs::path& file, std::span<const std::string_view> names) {
  return std::ranges::find(names, file.filename().string()) != names.end();
}

bool IsFile(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

bool IsFolder(const fs::path& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

// As many as can be read, in no order.
std::vector<fs::path> Entries(const fs::path& folder, std::error_code& error) {
  std::vector<fs::path> paths;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    paths.push_back(entry->path());
  }
  return paths;
}

// Sorted, and without hidden ones.
std::vector<fs::path> List(const fs::path& folder, bool (*is_wanted)(const fs::path&)) {
  std::error_code error;
  std::vector<fs::path> paths = Entries(folder, error);
  if (error) throw Error("cannot list the folder: " + error.message(), {}, folder.string());
  std::erase_if(paths, [&](const fs::path& path) {
    return !is_wanted(path) || path.filename().string().starts_with('.');
  });
  std::ranges::sort(paths);
  return paths;
}

// Only a listing finds an extension in any mix of cases. A program is usable without its weights,
// so a folder that cannot be listed is no error here.
fs::path CombinedWeights(const fs::path& program) {
  if (fs::path file = fs::path(program).replace_extension(kWeightsExtension); IsFile(file)) {
    return file;
  }
  for (const fs::path& entry : EntriesOf(FolderOf(program))) {
    const fs::path extension = entry.extension();
    if (Lowercase(extension.string()) != kWeightsExtension) continue;
    if (fs::path file = fs::path(program).replace_extension(extension); IsFile(file)) return file;
  }
  return {};
}

// Other JSON files, such as a config.json, often lie beside a model.
bool IsProgram(const fs::path& path) {
  if (FormatOf(path) != Format::kJson) return HasProgramName(path);
  if (IsFile(fs::path(path).replace_extension(kWeightsExtension))) return true;
  const InputFile file(path);
  const uint64_t tail = file.size() - std::min<uint64_t>(file.size(), kHeadBytes);
  const std::string ends = file.Read(0, kHeadBytes) + file.Read(tail, kHeadBytes);
  return ends.find("\"base_code\"") != std::string::npos || ends.starts_with(kUnfinishedSave);
}

// For a folder without a program: what its first few entries are, where that helps.
std::vector<std::string> Hints(const fs::path& folder) {
  constexpr size_t kMostEntries = 16;
  std::vector<fs::path> entries = List(folder, [](const fs::path&) { return true; });
  entries.resize(std::min(entries.size(), kMostEntries));
  std::vector<std::string> hints;
  for (const fs::path& entry : entries) {
    try {
      if (IsFolder(entry)) {
        if (std::ranges::any_of(List(entry, IsFile), IsProgram))
          hints.push_back(entry.string() + ": this folder holds one");
      } else if (const std::string head = InputFile(entry).Read(0, kHeadBytes); !head.empty()) {
        if (const auto explanation = ExplainForeign(head))
          hints.push_back(fmt::format("{}: {}", entry.string(), *explanation));
      }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): what cannot be read gives no hint.
    }
  }
  return hints;
}

// Whether `file`, with links followed, lies in `folder`. A download cache links every file of a
// model into one store, so the place where `program` really is counts too.
bool StaysWithin(const fs::path& file, const fs::path& folder, const fs::path& program) {
  const fs::path real = os::RealPath(file);
  const fs::path base = os::RealPath(folder);
  if (!base.empty() && std::ranges::mismatch(base, real).in1 == base.end()) return true;
  return IsFile(program) && IsSameFile(real.parent_path(), os::RealPath(program).parent_path());
}

[[noreturn]] void ThrowSeveral(std::string_view cause, const fs::path& path,
                               const std::vector<fs::path>& programs) {
  Diagnostic fault{.message = fmt::format("{}; name one of them", cause), .file = path.string()};
  for (const fs::path& program : programs) fault.notes.push_back(program.string());
  throw Error({fault});
}

// Paddle's own API names a model by what its files have in common.
fs::path FindByPrefix(const fs::path& prefix) {
  std::vector<fs::path> programs;
  for (const Format format : {Format::kJson, Format::kLegacy, Format::kText}) {
    const fs::path file = fs::path(prefix) += fmt::format(".{}", Name(format));
    if (IsFile(file) && IsProgram(file)) programs.push_back(file);
  }
  if (programs.size() > 1) ThrowSeveral("several programs have this prefix", prefix, programs);
  return programs.empty() ? prefix : programs[0];
}

}  // namespace

std::vector<fs::path> EntriesOf(const fs::path& folder) {
  std::error_code ignored;
  return Entries(folder, ignored);
}

bool HasProgramName(const fs::path& file) { return FormatOf(file) || IsAmong(file, kOldPrograms); }

bool IsSameFile(const fs::path& a, const fs::path& b) {
  std::error_code error;
  return fs::equivalent(a, b, error);
}

bool IsFileOf(const Model& model, const fs::path& path) {
  const Weights& weights = model.weights;
  if (IsSameFile(path, model.file) || IsSameFile(path, weights.source)) return true;
  return IsFolder(weights.source) && std::ranges::any_of(weights.tensors, [&](const Weight& each) {
           return IsSameFile(path, weights.source / each.stored_name);
         });
}

fs::path FindProgram(const fs::path& path) {
  std::error_code error;
  if (!IsFolder(path)) return fs::exists(path, error) ? path : FindByPrefix(path);
  std::vector<fs::path> programs = List(path, IsFile);
  std::erase_if(programs, [](const fs::path& file) { return !IsProgram(file); });
  if (programs.size() > 1) ThrowSeveral("the folder holds several programs", path, programs);
  if (!programs.empty()) return programs[0];
  throw Error({Diagnostic{
      .message = "the folder holds no program: no .pdmodel, PIR .json, .pir or __model__",
      .file = path.string(),
      .notes = Hints(path)}});
}

fs::path FindWeights(const fs::path& program, const std::vector<Weight>& tensors) {
  if (fs::path file = CombinedWeights(program); !file.empty()) return file;
  if (!IsAmong(program, kOldPrograms) && program.filename() != kSeparatedProgram) return {};
  for (const std::string_view name : kOldWeights) {
    fs::path file = fs::path(program).replace_filename(name);
    if (IsFile(file)) return file;
  }
  const fs::path folder = FolderOf(program);
  const bool has_any = std::ranges::any_of(
      tensors, [&](const Weight& weight) { return IsFile(FileOfWeight(folder, weight.name)); });
  return has_any ? folder : fs::path();
}

fs::path FileOfWeight(const fs::path& folder, std::string_view name) {
  const fs::path relative(name);
  const bool is_plain = !name.empty() && name.find('\0') == std::string_view::npos &&
                        !relative.has_root_path() &&
                        std::ranges::find(relative, fs::path("..")) == relative.end();
  const auto is_within = [&](std::string_view program) {
    return StaysWithin(folder / relative, folder, folder / program);
  };
  if (!is_plain || (!is_within(kOldPrograms[0]) && !is_within(kSeparatedProgram))) {
    throw Error(
        fmt::format("the file of the variable {} would lie outside the folder", Quote(name)), {},
        folder.string());
  }
  return folder / relative;
}

std::vector<fs::path> FindCompanions(const Model& model) {
  absl::flat_hash_set<std::string> weights;
  for (const Weight& weight : model.weights.tensors) weights.insert(weight.stored_name);
  std::vector<fs::path> files = List(model.folder, IsFile);
  std::erase_if(files, [&](const fs::path& file) {
    const std::string name = file.filename().string();
    // A .pdiparams.info goes with the weights, under their new names.
    return weights.contains(name) || Lowercase(name).find(kWeightsExtension) != std::string::npos ||
           IsSameFile(file, model.weights.source) || IsAmong(file, kOldWeights) ||
           IsProgram(file) || !StaysWithin(file, model.folder, model.file);
  });
  return files;
}

}  // namespace pir::model
