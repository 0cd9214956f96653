// Where the tracer meets an obstacle, this looks for other answers to the questions before it.
#include <algorithm>
#include <map>
#include <tuple>

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include "ir/base/strings.h"
#include "transform/shapes/free_sizes.h"
#include "transform/shapes/tracer.h"

namespace pir::transform::shapes {
namespace {

struct Failure {
  size_t step;
  std::string cause;
};

class Search {
 public:
  explicit Search(Tracer& tracer)
      : tracer_(tracer), budget_(kSpareSteps + (8 * static_cast<int64_t>(tracer.step_count()))) {}

  std::optional<Failure> Run() {
    for (size_t next = 0;;) {
      std::optional<Failure> failure = Trace(next, tracer_.step_count());
      if (!failure || !Overcome(*failure)) return failure;
      next = failure->step + 1;
    }
  }

 private:
  // These keep a refusal quick.
  static constexpr int64_t kSpareSteps = 100'000;
  static constexpr size_t kMostOpsAsked = 1000;
  static constexpr size_t kMostCandidates = 24;
  static constexpr size_t kMostChanges = 4;

  std::optional<Failure> Trace(size_t first, size_t end) {
    for (size_t step = first; step < end; ++step, --budget_) {
      try {
        tracer_.Trace(step);
      } catch (Obstacle& obstacle) {
        return Failure{step, std::move(obstacle.cause)};
      }
    }
    return std::nullopt;
  }

  // The answers of the op and of those that it depends on, nearest first.
  std::vector<Answer> CandidatesFor(const Operation& failed) const {
    std::vector<const Operation*> ops = {&failed};
    absl::flat_hash_set<const Operation*> seen = {&failed};
    const auto add = [&](const Operation* op) {
      if (op != nullptr && seen.insert(op).second) ops.push_back(op);
    };
    std::vector<Answer> candidates;
    for (size_t i = 0; i < std::min(ops.size(), kMostOpsAsked); ++i) {
      const Operation& op = *ops[i];
      if (tracer_.StepOf(op) > last_step_) continue;
      std::ranges::move(tracer_.AnswersFor(op), std::back_inserter(candidates));
      if (candidates.size() >= kMostCandidates) break;
      for (const Value operand : op.operands()) {
        if (operand)
          add(operand.is_argument() ? operand.block()->parent_op() : operand.defining_op());
      }
      for (size_t region = 0; region < op.num_regions(); ++region)
        add(op.region(region).block().last());
    }
    candidates.resize(std::min(candidates.size(), kMostCandidates));
    return candidates;
  }

  // Traces up to the obstacle with these answers too. The steps from `stale_` on have been traced
  // with others.
  bool Passes(const std::vector<Answer>& answers, bool keep) {
    size_t first = last_step_;
    for (const Answer& answer : answers) {
      tracer_.PushAnswer(answer);
      first = std::min(first, tracer_.StepOf(*answer.op));
    }
    const bool passes = !Trace(std::min(first, stale_), last_step_ + 1);
    stale_ = first;
    for (size_t i = 0; !keep && i < answers.size(); ++i) tracer_.PopAnswer(answers[i]);
    return passes;
  }

  // Adds `more` of `candidates` to `chosen` in every way, until enough are found that pass.
  void Combine(std::span<const Answer> candidates, size_t more, std::vector<Answer>& chosen) {
    if (more == 0) {
      if (Passes(chosen, false)) found_.push_back(chosen);
      return;
    }
    for (size_t i = 0; i < candidates.size() && budget_ > 0 && found_.size() < enough_; ++i) {
      const auto is_rival = [&](const Answer& other) {
        return other.op == candidates[i].op && other.question == candidates[i].question;
      };
      if (std::ranges::any_of(chosen, is_rival)) continue;
      chosen.push_back(candidates[i]);
      Combine(candidates.subspan(i + 1), more - 1, chosen);
      chosen.pop_back();
    }
  }

  bool Overcome(Failure& failure) {
    last_step_ = stale_ = failure.step;
    const std::vector<Answer> candidates = CandidatesFor(tracer_.OpAt(failure.step));
    // Whatever keeps samples apart is right. But a constant 20 may be the height or the width, and
    // the shapes may fit either way.
    const auto is_sure = [&](const Answer& answer) {
      return !answer.size || tracer_.HoldsSamples(answer.size->axis.size);
    };
    enough_ = std::ranges::all_of(candidates, is_sure) ? 1 : 2;
    found_.clear();
    for (size_t count = 1; count <= kMostChanges && found_.empty(); ++count) {
      std::vector<Answer> chosen;
      Combine(candidates, count, chosen);
    }
    if (found_.empty()) return false;
    if (!std::ranges::all_of(found_[0], is_sure) && (found_.size() > 1 || budget_ <= 0)) {
      failure.cause = "the constants before it could stand for the freed sizes in several ways";
      return false;
    }
    return Passes(found_[0], true);
  }

  Tracer& tracer_;
  int64_t budget_;
  size_t last_step_ = 0;
  size_t stale_ = 0;
  size_t enough_ = 1;
  std::vector<std::vector<Answer>> found_;
};

// Which freed sizes of different inputs are taken to be one. Those that were 1 always are.
enum class Ties : uint8_t { kNone, kFirstAxes, kSameAxes, kEqualSizes };

// Gives each input its sizes in each trial. `dynamic` stands in for the sizes that are not
// declared.
std::unique_ptr<Tracer> MakeTracer(const Program& program, const SpecTable& specs,
                                   const std::vector<FreedInput>& inputs, Ties ties,
                                   int64_t dynamic) {
  constexpr size_t kMostSymbols = 8;
  constexpr size_t kAll = SIZE_MAX;
  using Key = std::tuple<int64_t, size_t, size_t>;  // The old size, the input and the axis.
  std::map<Key, size_t> symbols;
  std::map<std::pair<size_t, size_t>, size_t> trial_of;
  std::vector<size_t> sample_trials;
  std::optional<std::pair<int64_t, size_t>> batch;
  for (size_t i = 0; i < inputs.size(); ++i) {
    std::map<int64_t, size_t> seen;
    for (size_t axis = 0; axis < inputs[i].dims.size(); ++axis) {
      if (!inputs[i].is_freed[axis]) continue;
      const int64_t old = inputs[i].dims[axis];
      const bool by_axis = ties == Ties::kSameAxes || (ties == Ties::kFirstAxes && axis == 0);
      const Key key = old == 1 || ties == Ties::kEqualSizes ? Key(old, kAll, seen[old]++)
                                                            : Key(old, by_axis ? kAll : i, axis);
      const auto [symbol, is_new] = symbols.emplace(key, kFirstSingle + symbols.size());
      if (is_new && old == 1) sample_trials.push_back(symbol->second);
      trial_of[{i, axis}] = symbol->second;
      if (axis == 0 && !batch && (old == 1 || ties != Ties::kNone)) batch = {old, symbol->second};
    }
  }
  if (symbols.size() > kMostSymbols) return nullptr;

  const size_t count = kFirstSingle + symbols.size();
  Inputs shapes;
  for (size_t i = 0; i < inputs.size(); ++i) {
    Shape& shape = shapes[inputs[i].op];
    for (size_t axis = 0; axis < inputs[i].dims.size(); ++axis) {
      int64_t old = inputs[i].dims[axis];
      std::optional<size_t> trial;
      if (inputs[i].is_freed[axis]) trial = trial_of[{i, axis}];
      // Another input's dynamic first size is the batch too.
      if (old < 0 && axis == 0 && batch) std::tie(old, trial) = *batch;
      Extent size{Sizes(count, old >= 0 ? old : axis == 0 ? 2 : dynamic)};
      if (old < 0) size.trials[kOtherDynamic] = size.old() * static_cast<int64_t>(2 + (axis % 2));
      if (trial) {
        size.trials[kAllFreed] = size.old() * 3;
        size.trials[*trial] = size.old() * 2;
      }
      shape.push_back({size, trial ? std::vector<Factor>{{1, size}} : std::vector<Factor>()});
    }
  }
  return std::make_unique<Tracer>(program, specs, std::move(shapes), count,
                                  std::move(sample_trials));
}

}  // namespace

std::unique_ptr<Tracer> FindMends(const Program& program, const SpecTable& specs,
                                  const std::vector<FreedInput>& inputs) {
  bool has_dynamic = false;
  bool may_tie = false;
  for (const FreedInput& input : inputs) {
    for (size_t axis = 0; axis < input.dims.size(); ++axis) {
      has_dynamic |= axis > 0 && input.dims[axis] < 0;
      may_tie |= inputs.size() > 1 && input.is_freed[axis] && input.dims[axis] != 1;
    }
  }
  std::optional<Failure> furthest;
  const Operation* blamed = nullptr;
  for (const Ties ties : {Ties::kNone, Ties::kFirstAxes, Ties::kSameAxes, Ties::kEqualSizes}) {
    for (const int64_t dynamic : {64, 224, 3}) {
      std::unique_ptr<Tracer> tracer = MakeTracer(program, specs, inputs, ties, dynamic);
      if (!tracer) break;
      const std::optional<Failure> failure = Search(*tracer).Run();
      if (!failure) return tracer;
      if (!furthest || failure->step > furthest->step) {
        furthest = failure;
        blamed = &tracer->OpAt(failure->step);
      }
      if (!has_dynamic) break;
    }
    if (!may_tie) break;
  }
  if (!furthest) throw Error("too many different sizes are to be freed; free some of them first");
  throw Error(std::vector<Diagnostic>{
      {.message =
           fmt::format("{} keeps the size from being freed: {}", blamed->name(), furthest->cause),
       .location = blamed->location(),
       .notes = {"export the model with that size left open, or cut this op off with extract"}}});
}

}  // namespace pir::transform::shapes
