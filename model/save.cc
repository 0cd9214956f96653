#include "model/save.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "model/check/draft_check.h"
#include "model/companions.h"
#include "model/config_check.h"
#include "model/draft.h"
#include "model/files.h"
#include "model/neighbours.h"
#include "model/new_folders.h"
#include "model/output_set.h"
#include "model/runtimes.h"
#include "model/source_files.h"
#include "translate/forward/as_written.h"

namespace pir {
namespace model {
namespace {

namespace fs = std::filesystem;

SaveOptions WithTarget(SaveOptions options, const fs::path& path) {
  options.target = TargetFor(options.runtime, options.target, path, options.definitions.specs());
  return options;
}

class Saver {
 public:
  Saver(const Model& model, const fs::path& path, const SaveOptions& options)
      : model_(model),
        options_(WithTarget(options, path)),
        path_(ResolveOutput(path, model.file, options_.target)),
        weights_path_(fs::path(path_).replace_extension(kWeightsExtension)),
        format_(OutputFormat(path_, options_.target)),
        draft_(MakeDraft(model, format_, options_)) {}

  // Whether a note of the model's translation says nothing of what is written.
  bool IsVoid(const Diagnostic& note) const {
    return draft_.is_kept || (draft_.is_translated_anew && forward::IsAboutRemedy(note));
  }

  std::vector<Diagnostic> Save(const Model* original = nullptr) {
    RefuseInput(path_);
    if (!draft_.plan.empty()) SettleWeights();
    notes_ = std::move(draft_.encoding.notes);
    if (original != nullptr)
      std::ranges::move(CheckDraft(*original, draft_, path_), std::back_inserter(notes_));
    const NewFolders folders(path_);
    OutputSet outputs;
    outputs.Add(path_).Write(draft_.encoding.bytes);
    if (draft_.plan.empty()) NoteAbsentWeights();
    if (is_replacing_) CopyWeights(outputs, options_.progress);
    if (IsSameFile(path_, model_.file) && IsSameFile(FolderOf(path_), model_.weights.source)) {
      Note(Severity::kWarning, weights_path_,
           "the weights are now in this file; those of single parameters are out of date");
    }
    CopyCompanions(model_, path_, options_.force, outputs, notes_);
    outputs.Commit(weights_path_, [&] { Recheck(outputs); });
    const Ports ports = PortsOf(model_.program);
    std::ranges::move(CheckConfigs(path_, model_.origin ? model_.origin->ports : ports, ports),
                      std::back_inserter(notes_));
    return std::move(notes_);
  }

 private:
  void Note(Severity severity, const fs::path& file, std::string message) {
    notes_.push_back({.severity = severity, .message = std::move(message), .file = file.string()});
  }

  void RefuseInput(const fs::path& path) const {
    const bool is_input = IsSameFile(path, model_.file) || IsSameFile(path, model_.weights.source);
    if (is_input && !options_.force) {
      throw Error("writing would replace this input; choose another name, or pass --force", {},
                  path.string());
    }
  }

  void NoteAbsentWeights() {
    if (!HasWeights(model_.weights) && !draft_.encoding.weights.empty()) {
      Note(Severity::kNote, model_.file,
           "no weights were found, so only the program is written; --params names them");
    }
    if (StampOf(weights_path_)) {
      Note(Severity::kWarning, weights_path_, "these weights are not the new program's");
    }
  }

  // Whether the file has just the bytes of the draft's weights.
  bool Holds(const fs::path& file) {
    const std::optional<Stamp> stamp = StampOf(file);
    if (!stamp) return false;
    if (stamp != compared_.stamp)
      compared_ = {stamp, HoldsExtents(file, draft_.weights, draft_.plan)};
    return compared_.is_equal;
  }

  bool IsHarmed(const Neighbour& neighbour) {
    if (StampOf(neighbour.weights)) return !Holds(neighbour.weights);
    // It has no such file yet, and would take the new one for its own.
    const bool is_free = neighbour.weights.empty() || IsSameFile(neighbour.program, model_.file);
    const auto is_same = [](const Weight& a, const Weight& b) {
      return a.name == b.name && a.dims == b.dims;
    };
    return !is_free || !neighbour.expected ||
           !std::ranges::equal(*neighbour.expected, draft_.encoding.weights, is_same);
  }

  std::vector<Neighbour> Harmed(std::vector<Neighbour> neighbours) {
    std::erase_if(neighbours, [&](const Neighbour& neighbour) { return !IsHarmed(neighbour); });
    return neighbours;
  }

  void RefuseHarm(const std::vector<Neighbour>& harmed) const {
    if (harmed.empty() || options_.force) return;
    throw Error(fmt::format("writing would leave {} with another model's weights; choose another "
                            "name, or pass --force",
                            harmed[0].program.string()),
                {}, weights_path_.string());
  }

  // Decides whether the weights are written, before any time is spent on that.
  void SettleWeights() {
    const std::vector<Neighbour> neighbours = FindNeighbours(path_, weights_path_);
    const bool is_source = IsSameFile(weights_path_, model_.weights.source);
    if (!is_source && !Harmed(neighbours).empty()) TrySharing(neighbours);
    // Both formats share one file, which a conversion under the same stem seldom has to touch.
    is_replacing_ = (!is_source && neighbours.empty()) || !Holds(weights_path_);
    if (is_replacing_) RefuseInput(weights_path_);
    RefuseHarm(Harmed(neighbours));
  }

  void TrySharing(const std::vector<Neighbour>& neighbours) {
    std::optional<Draft> other = MakeDraftForSharing(model_, format_, options_);
    if (!other || other->plan.empty()) return;
    std::swap(draft_, *other);
    compared_ = {};
    if (Harmed(neighbours).empty()) return;
    std::swap(draft_, *other);
    compared_ = {};
  }

  void CopyWeights(OutputSet& outputs, const Progress& progress) {
    CopyExtents(draft_.weights, draft_.plan, outputs.Add(weights_path_), progress);
    if (model_.weights.files && IsSameFile(weights_path_, model_.weights.source)) {
      model_.weights.files->Hold(model_.weights.source);
    }
  }

  // Another process may have written here meanwhile, and cannot now.
  void Recheck(OutputSet& outputs) {
    if (draft_.plan.empty()) return;
    const std::vector<Neighbour> neighbours = FindNeighbours(path_, weights_path_);
    const std::vector<Neighbour> harmed = Harmed(neighbours);
    RefuseHarm(harmed);
    for (const Neighbour& neighbour : harmed) {
      Note(Severity::kWarning, neighbour.program, "this program now has another model's weights");
    }
    if (!is_replacing_ && !Holds(weights_path_)) CopyWeights(outputs, {});
    const bool serves_another = neighbours.size() > harmed.size() && format_ != Format::kLegacy;
    if (!serves_another) WriteInfo(draft_, format_, weights_path_, outputs, notes_);
  }

  const Model& model_;
  SaveOptions options_;
  fs::path path_;
  fs::path weights_path_;
  Format format_;
  Draft draft_;
  bool is_replacing_ = false;
  // Comparing may read gigabytes, so each state of a file is compared once.
  struct {
    std::optional<Stamp> stamp;
    bool is_equal = false;
  } compared_;
  std::vector<Diagnostic> notes_;
};

}  // namespace

fs::path ResolveOutput(const fs::path& output, const fs::path& input,
                       std::optional<Release> target) {
  std::error_code error;
  const bool is_folder = (!output.empty() && !output.has_filename()) ||
                         (!FormatOf(output) && fs::is_directory(output, error));
  if (!is_folder) return output;
  const bool has_json = Describe(target.value_or(kDefaultRelease)).json_version != 0;
  const fs::path stem = StampOf(input) || FormatOf(input) ? input.stem() : "model";
  return output /
         fmt::format("{}.{}", stem.string(), Name(has_json ? Format::kJson : Format::kLegacy));
}

LoadOptions LoadOptionsFor(const fs::path& output, LoadOptions options) {
  const Format format = OutputFormat(ResolveOutput(output, {}, options.target), options.target);
  // A .pdmodel's own ops are written as they are, known or not.
  options.keep_unknown = options.keep_unknown || format == Format::kLegacy;
  options.find_weights = true;
  // Edits see the ops as the input has them, and saving does all retargeting.
  options.target.reset();
  return options;
}

std::vector<Diagnostic> SaveWithAllNotes(const Model& model, const fs::path& path,
                                         const SaveOptions& options, const Model* original) {
  Saver saver(model, path, options);
  std::vector<Diagnostic> of_saving = saver.Save(original);
  const size_t of_translation = model.origin ? model.origin->note_count : 0;
  std::vector<Diagnostic> notes;
  for (size_t i = 0; i < model.notes.size(); ++i) {
    if (i >= of_translation || !saver.IsVoid(model.notes[i])) notes.push_back(model.notes[i]);
  }
  std::ranges::move(of_saving, std::back_inserter(notes));
  return notes;
}

}  // namespace model

std::vector<Diagnostic> SaveModel(const Model& model, const std::filesystem::path& path,
                                  const SaveOptions& options) {
  return model::Saver(model, path, options).Save();
}

}  // namespace pir
