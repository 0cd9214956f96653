#include <unistd.h>

#include <system_error>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <pirkit/translate/model.h>

#include "translate/model/encode.h"
#include "translate/model/files.h"
#include "translate/model/output_set.h"
#include "translate/model/stored_types.h"
#include "translate/model/weights.h"

namespace pir {
namespace model {
namespace {

namespace fs = std::filesystem;

bool HaveSameBytes(const InputFile& a, const InputFile& b) {
  constexpr size_t kStep = 1 << 20;
  if (a.size() != b.size()) return false;
  for (uint64_t offset = 0; offset < a.size(); offset += kStep) {
    if (a.Read(offset, kStep) != b.Read(offset, kStep)) return false;
  }
  return true;
}

class Saver {
 public:
  Saver(const Model& model, const fs::path& path, const SaveOptions& options)
      : model_(model),
        path_(path),
        folder_(path.has_parent_path() ? path.parent_path() : "."),
        options_(options) {}

  std::vector<Diagnostic> Save(Encoding encoding) && {
    notes_ = std::move(encoding.notes);
    Open(path_).Write(encoding.bytes);
    WriteWeights(encoding.weights);
    if (!model_.folder.empty() && !IsSameFile(model_.folder, folder_)) CopyCompanions();
    outputs_.Commit();
    return std::move(notes_);
  }

 private:
  void Note(Severity severity, const fs::path& file, std::string message) {
    notes_.push_back({.severity = severity, .message = std::move(message), .file = file.string()});
  }

  static bool Exists(const fs::path& path) {
    std::error_code error;
    return fs::exists(path, error);
  }

  OutputFile& Open(const fs::path& path) {
    const bool is_input = IsSameFile(path, model_.file) || IsSameFile(path, model_.weights.source);
    if (is_input && !options_.force) {
      throw Error("writing would replace this input; choose another name, or pass --force", {},
                  path.string());
    }
    return outputs_.Add(path);
  }

  void WriteWeights(const std::vector<Weight>& wanted) {
    const fs::path path = fs::path(path_).replace_extension(kWeightsExtension);
    std::vector<Extent> plan;
    if (!model_.weights.source.empty()) {
      plan = PlanWeights(model_.weights, wanted);
    } else if (!wanted.empty()) {
      Note(Severity::kNote, model_.file,
           "no weights were found, so only the program is written; --params names them");
    }
    if (plan.empty()) {
      if (Exists(path)) Note(Severity::kWarning, path, "these weights are not the new program's");
      return;
    }
    // Both formats share one file, which a conversion under the same stem seldom has to touch.
    if (plan.size() == 1 && IsSameFile(plan[0].file, path) &&
        plan[0].size == InputFile(path).size()) {
      return;
    }
    CopyExtents(plan, Open(path), options_.progress);
  }

  void CopyCompanions() {
    for (const fs::path& source : FindCompanions(model_)) {
      const fs::path copy = folder_ / source.filename();
      const InputFile original(source);
      if (copy.filename() == path_.filename()) continue;
      if (Exists(copy) && !options_.force) {
        std::error_code error;
        if (!fs::is_regular_file(copy, error) || !HaveSameBytes(original, InputFile(copy))) {
          Note(Severity::kWarning, copy,
               fmt::format("differs from {} and is kept; --force replaces it", source.string()));
        }
        continue;
      }
      const Extent whole{source, 0, original.size()};
      CopyExtents({&whole, 1}, Open(copy), {});
    }
  }

  const Model& model_;
  const fs::path& path_;
  fs::path folder_;
  const SaveOptions& options_;
  OutputSet outputs_;
  std::vector<Diagnostic> notes_;
};

}  // namespace
}  // namespace model

std::vector<Diagnostic> SaveModel(const Model& model, const std::filesystem::path& path,
                                  const SaveOptions& options) {
  const Format format = model::OutputFormat(path, options.target);
  // A .pdmodel keeps the declarations of Paddle's quantisers, which its loaders expect.
  const std::optional<Program> retyped =
      format == Format::kLegacy ? std::nullopt : model::WithStoredDtypes(model);
  model::Encoding encoding;
  try {
    encoding = model::Encode(retyped ? *retyped : model.program, format, options);
  } catch (const Error& error) {
    throw error.InFile(model.file.string());
  }
  for (Diagnostic& note : encoding.notes) note.file = model.file.string();
  std::error_code error;
  std::vector<std::filesystem::path> made;  // The innermost first.
  for (std::filesystem::path folder = path.parent_path();
       folder.has_relative_path() &&
       !std::filesystem::exists(std::filesystem::symlink_status(folder, error)) &&
       error == std::errc::no_such_file_or_directory;
       folder = folder.parent_path()) {
    made.push_back(folder);
  }
  // If this fails, so does opening the file, which names the cause.
  if (!made.empty()) std::filesystem::create_directories(made[0], error);
  try {
    return model::Saver(model, path, options).Save(std::move(encoding));
  } catch (...) {
    for (const std::filesystem::path& folder : made) rmdir(folder.c_str());
    throw;
  }
}

}  // namespace pir
