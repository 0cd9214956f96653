// A runtime shows only a model's outputs. So the search puts pieces of the model to it, which are
// fed with pirkit's values and judged by pirkit's run of the same piece.
#include "conformance/check/check.h"

#include <algorithm>
#include <optional>

#include <fmt/format.h>
#include <pirkit/model/edit.h>

#include "conformance/check/pieces.h"
#include "conformance/check/trial.h"
#include "conformance/kinds/scratch_folder.h"
#include "conformance/values/model_request.h"
#include "ir/base/file.h"
#include "ir/base/strings.h"
#include "model/check/gap.h"
#include "model/check/parting.h"
#include "model/origin.h"
#include "model/weights.h"

namespace pir::conformance {
namespace {

namespace fs = std::filesystem;
using Finding = Trial::Finding;

struct Fault {
  const Operation* op;
  size_t op_count;
  Trial trial;
};

class Search {
 public:
  Search(model::Session& session, const model::Outcome& outcome, Implementation& implementation)
      : session_(session),
        outcome_(outcome),
        implementation_(implementation),
        cutter_(session, outcome.inputs),
        release_(implementation.hello().releases[0]),
        format_(FormatFor(implementation.hello(), release_)) {}

  /// Throws if the model has no form that the implementation reads.
  Trial TryWhole(std::vector<std::string>& notes) {
    Trial trial{.files = OwnFiles(),
                .feeds = model::FeedsOf(session_.inputs(), outcome_.inputs),
                .expected = outcome_.outputs};
    if (trial.files.empty()) {
      notes.push_back(fmt::format("it was given the model as {} for {}, as pirkit converts it",
                                  format_, Describe(release_).name));
      trial.files = FilesOf(session_.model().program, &notes);
    }
    if (cutter_.has_draws()) {
      trial.message = "it draws random numbers";
    } else {
      Try(trial, implementation_);
    }
    sought_ = trial.finding;
    return trial;
  }

  std::optional<Fault> FindFirstFault() {
    for (size_t first = 0; first < cutter_.steps().size();) {
      size_t bad = EndOfSegment(first);
      Trial trial = TryOps(Steps(first, bad), /*shows_all=*/true);
      if (!Shows(trial)) {
        if (trial.finding == Finding::kUntried) untried_ += bad - first;
        first = bad;
        continue;
      }
      for (size_t good = first; bad - good > 1;) {
        const size_t middle = good + ((bad - good) / 2);
        Trial shorter = TryOps(Steps(first, middle), /*shows_all=*/true);
        if (Shows(shorter)) {
          bad = middle;
          trial = std::move(shorter);
        } else {
          good = middle;
        }
      }
      if (std::optional<Fault> fault = Isolate(Steps(first, bad), std::move(trial))) return fault;
      has_rounding_ = true;
      first = bad;
    }
    return std::nullopt;
  }

  bool has_rounding() const { return has_rounding_; }
  /// How many ops were in pieces that could not be put to the implementation.
  size_t untried() const { return untried_; }

 private:
  // The model's very files, if the implementation reads those.
  Fields OwnFiles() const {
    const Model& model = session_.model();
    const bool is_legacy = model.format == Format::kLegacy;
    const bool has_weights = !model.weights.tensors.empty();
    if (Name(model.format) != format_ || (!is_legacy && model.program.release() > release_) ||
        !fs::is_regular_file(model.file))
      return {};
    if (has_weights &&
        (session_.options().random_weights || !fs::is_regular_file(model.weights.source) ||
         fs::file_size(model.weights.source) > kMostTensorBytes ||
         !model.weights.in_memory.empty() ||
         pir::model::FormOfSource(model.weights) != pir::model::WeightsForm::kPaddle))
      return {};
    Fields files = {{std::string(format_), ReadFile(model.file), is_legacy}};
    if (has_weights)
      files.push_back({"params", ReadFile(model.weights.source), /*is_binary=*/true});
    return files;
  }

  Fields FilesOf(const Program& program, std::vector<std::string>* warnings = nullptr) const {
    SaveOptions options;
    if (const auto& origin = session_.model().origin)
      options.definitions = origin->options.definitions;
    // Paddle's own JSON keeps its ops, with no workaround that would hide a fault.
    const bool is_native =
        session_.model().format == Format::kJson && program.release() == release_;
    if (!is_native && Describe(release_).json_version != 0) options.target = release_;
    const model::Encoding encoding =
        model::Encode(program, format_ == "json" ? Format::kJson : Format::kLegacy, options);
    for (const Diagnostic& note : encoding.notes) {
      if (warnings != nullptr && note.severity != Severity::kNote)
        warnings->push_back("the conversion warns: " + note.message);
    }
    return ModelInputs(encoding, format_, [&](const Weight& wanted) {
      if (session_.weights().contains(wanted.name)) return session_.weights().at(wanted.name);
      // No output needs it, but the file must have it.
      const semantics::Memory memory(session_.options().max_memory);
      return memory.Cast(memory.New<bool>({wanted.dims.begin(), wanted.dims.end()}).tensor(),
                         wanted.dtype);
    });
  }

  std::vector<NamedTensor> Compute(const Piece& piece) const {
    RunOptions options = session_.options();
    options.random_weights = true;  // So that it looks for no file.
    options.progress = {};
    model::Session session(piece.model, options);
    session.weights() = session_.weights();
    return session.Run(session.Bind(piece.feeds));
  }

  Trial TryOps(const Ops& ops, bool shows_all) {
    Trial trial;
    try {
      const Piece piece = cutter_.Cut(ops, shows_all);
      trial = {
          .files = FilesOf(piece.model.program), .feeds = piece.feeds, .expected = Compute(piece)};
    } catch (const Error& error) {
      return {.message = error.diagnostics()[0].message};
    }
    Try(trial, implementation_);
    return trial;
  }

  // A piece may be refused for being cut where it is, so only the model's own symptom counts. But a
  // refusal may follow from a wrong result further up.
  bool Shows(const Trial& trial) const {
    const bool has_run = sought_ == Finding::kOtherTypes || sought_ == Finding::kOtherValues;
    return has_run ? trial.finding == sought_ : trial.finding >= Finding::kOtherValues;
  }

  Ops Steps(size_t first, size_t end) const {
    const auto steps = std::span(cutter_.steps()).subspan(first, end - first);
    return {steps.begin(), steps.end()};
  }

  // Half of a message is left for feeds.
  size_t EndOfSegment(size_t first) const {
    const Ops& steps = cutter_.steps();
    size_t end = first + 1;
    for (size_t bytes = cutter_.WeightBytes(*steps[first]); end < steps.size(); ++end) {
      bytes += cutter_.WeightBytes(*steps[end]);
      if (bytes > kMostTensorBytes / 2) break;
    }
    return end;
  }

  // Whether the last op is right for the slightly different operands that it has there.
  bool IsRounding(const Ops& ops, const Trial& trial) {
    if (ops.size() < 2 || trial.finding != Finding::kOtherValues) return false;
    const auto by_value = [&](const Ops& part, const Trial& tried) {
      TensorsByValue tensors;
      const std::vector<Value> shown = cutter_.Cut(part, /*shows_all=*/true).shown;
      for (size_t i = 0; i < tried.actual.size(); ++i) tensors[shown[i]] = tried.actual[i].tensor;
      return tensors;
    };
    const Ops before(ops.begin(), ops.end() - 1);
    const Trial earlier = TryOps(before, /*shows_all=*/true);
    if (earlier.finding != Finding::kAgrees) return false;
    const TensorsByValue theirs = by_value(ops, trial);
    try {
      const Piece last = cutter_.Cut({ops.back()}, /*shows_all=*/false, by_value(before, earlier));
      const std::vector<NamedTensor> ours = Compute(last);
      for (size_t i = 0; i < ours.size(); ++i) {
        const auto found = theirs.find(last.shown[i]);
        if (found != theirs.end() &&
            !model::IsClose(model::GapBetween(ours[i].tensor, found->second)))
          return false;
      }
    } catch (const Error&) {
      return false;
    }
    return true;
  }

  // `ops` show the symptom, and without the last they do not. Nothing if that is only rounding.
  std::optional<Fault> Isolate(const Ops& ops, Trial trial) {
    constexpr size_t kMostToPrune = 64;
    const Ops ancestors = cutter_.AncestorsOfLast(ops);
    Ops kept;
    const auto is_enough = [&](const Ops& fewer) {
      Trial smaller = TryOps(fewer, /*shows_all=*/false);
      if (smaller.finding != trial.finding) return false;
      kept = fewer;
      trial = std::move(smaller);
      return true;
    };
    if (is_enough({ops.back()})) return Fault{ops.back(), 1, std::move(trial)};
    if (IsRounding(ops, trial)) return std::nullopt;
    // A fusion needs the ops before it too.
    for (size_t count = 2; kept.empty() && count < 2 * ancestors.size(); count *= 2) {
      is_enough({ancestors.end() - static_cast<ptrdiff_t>(std::min(count, ancestors.size())),
                 ancestors.end()});
    }
    if (kept.empty()) return Fault{ops.back(), ops.size(), std::move(trial)};
    for (size_t i = 0; i + 1 < kept.size() && kept.size() <= kMostToPrune;) {
      Ops fewer = kept;
      fewer.erase(fewer.begin() + static_cast<ptrdiff_t>(i));
      if (!is_enough(fewer)) ++i;
    }
    return Fault{ops.back(), kept.size(), std::move(trial)};
  }

  model::Session& session_;
  const model::Outcome& outcome_;
  Implementation& implementation_;
  Cutter cutter_;
  Release release_;
  std::string format_;
  Finding sought_ = Finding::kUntried;
  bool has_rounding_ = false;
  size_t untried_ = 0;
};

std::string Save(const Trial& trial, const fs::path& folder) {
  return SaveTrial(trial,
                   folder.empty() ? os::NewFolderIn(fs::temp_directory_path(), "pirkit-") : folder)
      .string();
}

CheckReport::Parting PartingAt(const Fault& fault, const Model& model, const Hello& hello,
                               const fs::path& folder) {
  const auto results = fault.op->results();
  const auto used = std::ranges::find_if_not(results, &Value::use_empty);
  CheckReport::Parting parting{
      {model::PlaceOf(model, NamesOf(model), *fault.op, used != results.end() ? *used : Value()),
       {.file = Save(fault.trial, folder), .op = std::string(fault.op->name())}},
      fault.trial.gap};
  if (fault.trial.finding == Finding::kNoAnswer) parting.causes.push_back(fault.trial.message);
  const std::string others = fault.op_count == 1
                                 ? "alone"
                                 : fmt::format("with {} of the ops before it", fault.op_count - 1);
  parting.causes.push_back(
      fmt::format("the second file shows this in {}: it holds the op {}, and its feeds and outputs "
                  "lie beside it",
                  hello.Title(), others));
  return parting;
}

}  // namespace

CheckReport CheckImplementation(const Model& model, const Launch& launch,
                                std::span<const NamedTensor> feeds, const RunOptions& options,
                                const fs::path& folder) {
  if (!folder.empty()) RequireFreeFolder(folder);
  Implementation implementation(launch);
  const Hello hello = implementation.hello();
  if (std::ranges::count(hello.kinds, "run") == 0)
    throw Error(hello.Title() + " runs no models: its handshake lacks the kind run");

  CheckReport report;
  RunOptions seeded = options;
  if (!model::HasWeights(model.weights) && !model.weights.tensors.empty() &&
      !std::exchange(seeded.random_weights, true)) {
    report.notes.emplace_back("the model has no weights, so both ran with the same seeded ones");
  }
  model::Session session(model, seeded);
  const model::Outcome outcome = session.Compute(feeds);
  Search search(session, outcome, implementation);
  const Trial whole = search.TryWhole(report.notes);
  const std::optional<Fault> fault =
      whole.finding == Finding::kAgrees ? std::nullopt : search.FindFirstFault();

  if (fault) {
    report.agreement = Agreement::kDifferent;
    report.parting = PartingAt(*fault, model, hello, folder);
  } else if (search.has_rounding()) {
    report.agreement = Agreement::kRounding;
  } else if (whole.finding > Finding::kAgrees) {
    report.agreement = Agreement::kDifferent;
    if (!whole.message.empty()) report.notes.push_back(whole.message);
    report.notes.push_back("no part of the model shows this, so all of it is in " +
                           Save(whole, folder));
  }
  if (whole.finding == Finding::kUntried) {
    report.notes.push_back(
        fmt::format("the model was checked in pieces, because {}", whole.message));
    if (!fault && search.untried() > 0)
      throw Error(fmt::format("{} of its ops could not be checked: the model must go in pieces, "
                              "because {}, and theirs could not be put to {}",
                              search.untried(), whole.message, hello.Title()),
                  {}, model.file.string());
  }
  for (size_t i = 0; i < whole.actual.size(); ++i) {
    const Gap gap = model::GapBetween(whole.expected[i].tensor, whole.actual[i].tensor);
    report.outputs.push_back({{whole.expected[i].name, whole.expected[i].name},
                              model::IsClose(gap) ? Agreement::kSame : report.agreement,
                              gap});
  }
  return report;
}

}  // namespace pir::conformance
