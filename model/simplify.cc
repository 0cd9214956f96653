#include "model/simplify.h"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "model/draft.h"
#include "model/origin.h"
#include "model/save.h"
#include "model/weights/weight_reader.h"
#include "transform/releases/meaning.h"
#include "transform/simplify/simplify.h"
#include "translate/forward/as_written.h"
#include "translate/legacy/calibration.h"
#include "translate/legacy/wire.h"

namespace pir {
namespace model {
namespace {

using Tallies = std::vector<transform::Tally>;

class StoredWeights : public transform::WeightStore {
 public:
  explicit StoredWeights(Weights& weights) : weights_(weights), reader_(weights) {}

  bool Holds(std::string_view name, Type type) const override {
    const Record* const record = reader_.Find(name);
    return record != nullptr && !record->has_lod && record->dtype == type.dtype() &&
           std::ranges::equal(record->dims, type.dims());
  }
  bool IsTaken(std::string_view name) const override { return reader_.Find(name) != nullptr; }
  Tensor Read(std::string_view name) const override { return reader_.Read(name); }
  void Add(const std::string& name, Tensor tensor) override {
    weights_.in_memory[name] = std::move(tensor);
  }

 private:
  Weights& weights_;
  WeightReader reader_;
};

size_t CountOps(const Program& program) {
  size_t count = 0;
  program.block()->Walk([&](const Operation& /*op*/) { ++count; });
  return count;
}

bool LacksItsWeights(const Model& model) {
  return !HasWeights(model.weights) && !model.weights.tensors.empty();
}

// The weights that the model must go on declaring, since its weights file is not written anew.
std::vector<Weight> WeightsToFit(const Model& model) {
  return LacksItsWeights(model) ? DeclaredWeights(model) : std::vector<Weight>();
}

Tallies SimplifyProgram(Model& model, std::span<const Weight> to_fit) {
  std::optional<StoredWeights> store;
  if (HasWeights(model.weights)) store.emplace(model.weights);
  Tallies tallies = transform::Simplify(model.program, SpecsOf(model), store ? &*store : nullptr);
  for (const Weight& weight : to_fit) {
    if (model.program.block()->OpsNamed(weight.name).empty()) AddParameter(model.program, weight);
  }
  if (!tallies.empty()) model.param_map = {};
  return tallies;
}

Diagnostic NoteOn(const Model& model, std::string message, std::string_view rule = "simplify") {
  return {.severity = Severity::kNote,
          .message = std::move(message),
          .file = model.file.string(),
          .rule = std::string(rule)};
}

std::string OpsText(size_t count) { return fmt::format("{} op{}", count, count == 1 ? "" : "s"); }

std::vector<Diagnostic> ReportOn(const Model& model, const Tallies& tallies, size_t before,
                                 size_t after) {
  std::vector<Diagnostic> notes;
  for (const transform::Tally& tally : tallies)
    notes.push_back(
        NoteOn(model, fmt::format("{} {}", OpsText(tally.count), tally.change), tally.pattern));
  if (LacksItsWeights(model))
    notes.push_back(NoteOn(model, "without the weights, nothing is folded into them"));
  notes.push_back(NoteOn(model, fmt::format("{} before, {} after", OpsText(before), after)));
  return notes;
}

// For a model that has been translated anew, without them. The notes of its edits stay.
void DropRemedyNotes(Model& model) {
  std::vector<Diagnostic>& notes = model.notes;
  const auto end =
      notes.begin() + static_cast<ptrdiff_t>(std::min(model.origin->note_count, notes.size()));
  notes.erase(std::remove_if(notes.begin(), end, forward::IsAboutRemedy), end);
}

// Simplifies a model, writes it to memory and reads it back, until that no longer saves an op.
// Writing adds ops and removes others. So only this gives the file's own number of ops, and makes
// sure that simplifying the file changes nothing.
class Rounds {
 public:
  Rounds(const Model& model, Format format, const SaveOptions& options)
      : model_(model), format_(format), options_(options), to_fit_(WeightsToFit(model)) {}

  Simplified Run() && {
    constexpr int kMostRounds = 6;
    const size_t before = CountOps(model_.program);
    Model trial = FirstTrial();
    for (int round = 0; round < kMostRounds; ++round) {
      const Tallies tallies = SimplifyProgram(trial, to_fit_);
      if (tallies.empty() && round > 0) break;
      if (!tallies.empty()) AvoidNewFaults(trial);
      std::optional<Written> written = TryWriting(trial, /*warns=*/round == 0);
      if (round == 0 && (!written || written->count >= before)) {
        Written untouched = Write(model_, options_);
        fewest_ = untouched.count;
        // Another format may give the same model ops that can go.
        const bool is_copy = format_ == model_.format && untouched.count == before;
        if (written && written->count >= fewest_ && !is_copy) {
          last_notes_ = std::move(untouched.encoding.notes);
          trial = With(std::move(untouched.program), model_);
          continue;
        }
      }
      if (!written || written->count >= fewest_) break;
      Model next = With(std::move(written->program), trial);
      Accept(std::move(trial), tallies, *written);
      trial = std::move(next);
    }
    std::ranges::move(ReportOn(model_, tallies_, before, fewest_), std::back_inserter(report_));
    return {std::move(best_), std::move(report_)};
  }

 private:
  struct Written {
    Program program;
    size_t count;
    Encoding encoding;
  };

  // A model like `other`, which can no longer be written as the .pdmodel that it came from.
  static Model With(Program program, const Model& other) {
    auto origin = std::make_shared<detail::Origin>(*other.origin);
    origin->legacy = nullptr;
    return {.program = std::move(program),
            .format = other.format,
            .weights = other.weights,
            .notes = other.notes,
            .file = other.file,
            .folder = other.folder,
            .origin = std::move(origin)};
  }

  Model FirstTrial() {
    if (format_ != Format::kLegacy || model_.format != format_)
      return With(model_.program.Clone(), model_);
    SaveOptions unfitted = options_;
    unfitted.runtime.clear();
    Written written = Write(model_, unfitted);
    last_notes_ = std::move(written.encoding.notes);
    Model trial = With(std::move(written.program), model_);
    if (trial.program.release() != model_.program.release()) DropRemedyNotes(trial);
    return trial;
  }

  // Ops have new neighbours now. With a target, saving sees to that anyway.
  void AvoidNewFaults(Model& trial) const {
    if (format_ != Format::kJson || options_.target || trial.format == Format::kLegacy) return;
    transform::Log log;
    transform::AvoidFusionFaults(trial.program, trial.program.release(), SpecsOf(trial),
                                 options_.workarounds, log);
    for (Diagnostic& note : log.Report()) {
      note.file = trial.file.string();
      trial.notes.push_back(std::move(note));
    }
  }

  Program Read(const Encoding& encoding, std::optional<Release> target) const {
    const LoadOptions loading{.target = target,
                              .keep_unknown = !target,
                              .definitions = options_.definitions,
                              .find_weights = false};
    return LoadModelFromBytes(encoding.bytes, loading, model_.file.string()).program;
  }

  Written Write(const Model& model, const SaveOptions& options) const {
    Encoding encoding = MakeDraft(model, format_, options).encoding;
    Program program = Read(encoding, std::nullopt);
    const size_t count = CountOps(program);
    try {
      // In the release that gives legacy ops their meaning, none needs a remedy, there or back.
      if (format_ == Format::kLegacy) program = Read(encoding, transform::kLegacyMeaning);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it lacks an op that a later one has.
    }
    return {std::move(program), count, std::move(encoding)};
  }

  // Some ops can be kept in a .pdmodel, but not written anew.
  std::optional<Written> TryWriting(const Model& trial, bool warns) try {
    Written written = Write(trial, options_);
    if (LacksItsWeights(trial) && format_ == Format::kLegacy &&
        !std::ranges::equal(written.encoding.weights, to_fit_, {}, &Weight::name, &Weight::name))
      throw Error("it would no longer fit its weights file; --params names that");
    return written;
  } catch (const Error& error) {
    if (warns) {
      report_.push_back(
          NoteOn(model_, "the model is not simplified: " + error.diagnostics()[0].message));
      report_.back().severity = Severity::kWarning;
    }
    return std::nullopt;
  }

  void Accept(Model trial, const Tallies& tallies, Written& written) {
    for (const transform::Tally& tally : tallies) {
      const auto known = std::ranges::find(tallies_, tally.pattern, &transform::Tally::pattern);
      if (known == tallies_.end()) {
        tallies_.push_back(tally);
      } else {
        known->count += tally.count;
      }
    }
    // What an earlier writing did is part of the program now, and saving will not say it again.
    std::ranges::move(std::exchange(last_notes_, written.encoding.notes),
                      std::back_inserter(earlier_notes_));
    for (const Diagnostic& note : earlier_notes_) {
      const auto is_in = [&](const std::vector<Diagnostic>& notes) {
        return std::ranges::count(notes, note.message, &Diagnostic::message) != 0;
      };
      if (!is_in(last_notes_) && !is_in(trial.notes)) trial.notes.push_back(note);
    }
    fewest_ = written.count;
    best_ = std::move(trial);
  }

  const Model& model_;
  Format format_;
  const SaveOptions& options_;
  std::vector<Weight> to_fit_;
  std::optional<Model> best_;
  size_t fewest_ = std::numeric_limits<size_t>::max();
  Tallies tallies_;
  std::vector<Diagnostic> report_;
  std::vector<Diagnostic> earlier_notes_;
  std::vector<Diagnostic> last_notes_;
};

}  // namespace

Simplified SimplifyForSaving(const Model& model, const std::filesystem::path& path,
                             const SaveOptions& options) try {
  const Format format =
      OutputFormat(ResolveOutput(path, model.file, options.target), options.target);
  if (format != Format::kLegacy || !model.origin->legacy ||
      !legacy::HasCalibration(legacy::Read(*model.origin->legacy)))
    return Rounds(model, format, options).Run();
  Diagnostic warning = NoteOn(model,
                              "the model is not simplified, since that would lose the calibration "
                              "in out_threshold and like attributes; write .json to do without it");
  warning.severity = Severity::kWarning;
  return {std::nullopt, {warning}};
} catch (const Error& error) {
  throw error.InFile(model.file.string());
}

}  // namespace model

std::vector<Diagnostic> Simplify(Model& model) try {
  const size_t before = model::CountOps(model.program);
  const model::Tallies tallies = model::SimplifyProgram(model, model::WeightsToFit(model));
  return model::ReportOn(model, tallies, before, model::CountOps(model.program));
} catch (const Error& error) {
  throw error.InFile(model.file.string());
}

}  // namespace pir
