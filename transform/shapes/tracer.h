// Follows freed sizes through a program, op by op, and plans the mends. It changes nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "transform/shapes/mend.h"
#include "transform/shapes/trials.h"

namespace pir::transform::shapes {

/// A freed size, and where it can be measured at run time.
struct Holder {
  Axis axis;
  Item item;
  /// The step that made it.
  size_t step = 0;
};

/// What an op does not say by itself: whether one of its constants is a freed size, or which of
/// several axes takes a size that was 1. Only what comes later can tell.
struct Question {
  size_t id;
  /// The constant, or else how many axes there are to choose from.
  int64_t number;
  bool is_constant = true;
  /// Whether the op only repeats its elements along that axis, which suits samples too.
  bool repeats = true;
};

/// Without one, a constant stays, and the likeliest axis is taken.
struct Answer {
  const Operation* op;
  size_t question;
  std::optional<Holder> size = {};
  size_t axis = 0;
};

/// What the tracer knows of a value that depends on a freed size in any way.
struct Track {
  std::vector<Shape> shapes;
  /// It holds rows of several samples, in numbers that the data decide.
  bool is_ragged = false;
  /// It is a sum over a freed size, or counts up to one, whose old value was this.
  int64_t count = 0;
};

using Inputs = absl::flat_hash_map<const Operation*, Shape>;

class Tracer {
 public:
  /// `sample_trials` are those that change a size which was 1. Nothing in a program tells such a
  /// size from any other 1, so it must be a batch: the samples along it may not meet.
  Tracer(const Program& program, const SpecTable& specs, Inputs inputs, size_t trial_count,
         std::vector<size_t> sample_trials);

  /// An op with regions has two steps, before and after those of its ops.
  size_t step_count() const { return steps_.size(); }
  const Operation& OpAt(size_t step) const { return *steps_[step].op; }
  size_t StepOf(const Operation& op) const { return first_steps_.at(&op); }
  /// Steps go in order, and may start again from any earlier one. Throws `Obstacle`.
  void Trace(size_t step);

  /// The answers that the op's questions could have.
  std::vector<Answer> AnswersFor(const Operation& op) const;
  /// A later answer to a question overrules an earlier one.
  void PushAnswer(const Answer& answer) { answers_[answer.op].push_back(answer); }
  void PopAnswer(const Answer& answer) { answers_[answer.op].pop_back(); }

  /// Null if the value has nothing to do with the freed sizes.
  const Track* TrackOf(Value value) const;
  const std::vector<Mend>& MendsOf(const Operation& op) const { return steps_[StepOf(op)].mends; }
  bool HoldsSamples(const Extent& size) const;
  const ProgramSpecs& specs() const { return trials_.specs(); }

 private:
  struct Step {
    const Operation* op;
    bool is_exit = false;
    std::vector<Question> questions = {};
    std::vector<Mend> mends = {};
  };

  // tracer.cc
  void AddSteps(const Block& block, int depth);
  const Operation& op() const { return *steps_[step_].op; }
  std::string_view rule() const;
  std::vector<Shape> ShapesOf(Value value);
  Shape ShapeOf(Value value);
  void SetTrack(Value value, Track track);
  void TracePlain();
  /// Applies the type rule, which must hold in every trial.
  void Infer(const std::vector<Override>& overrides = {});
  /// Tracks the results with the sizes that the trials now have.
  void Follow();
  std::vector<Factor> FactorsOf(const Extent& size, const std::vector<Shape>& operands);
  std::optional<Shape> ItemPassedOn(Value result, size_t part, const std::vector<Shape>& operands);
  void FollowCounts();
  /// Records the question, and gives its answer.
  const Answer* Ask(const Question& question);
  const Holder* AskIfFreed(size_t id, const Extent& constant, bool repeats = true);
  std::optional<Item> Measure(const Extent& size);
  void Plan(Mend mend) { steps_[step_].mends.push_back(std::move(mend)); }

  // regions.cc
  void EnterRegions();
  void LeaveRegions();
  void RequireOneCondition(Value condition);

  // reshapes.cc
  void TraceView();
  size_t AxisTaking(const Factor& factor, std::vector<size_t> fitting, const Shape& natural,
                    bool& has_asked);
  std::optional<Shape> Regroup(const Shape& from, const Shape& natural,
                               const std::vector<Extent>& wanted);
  std::vector<Item> ItemsToReshape(const Shape& from, const Shape& to,
                                   const std::vector<Extent>& wanted);

  // constants.cc
  void TraceCreation();
  void TraceRange();
  void TraceExpansion();
  void TraceTiling();
  void TraceSplit();
  void TraceResize();
  void TraceList();
  void InferWithItems(std::string_view setting, const std::vector<const Holder*>& sizes);

  // bounds.cc
  void TraceSlice();
  void RequireStoredValuesFit(const std::vector<size_t>& cut_axes);

  // samples.cc
  void RequireKnownOp() const;
  void RequireKnownSizes(const std::vector<Shape>& operands);
  void RequirePairedOperands();
  void RequireSeparateSamples(size_t trial);
  void FollowRagged();

  Trials trials_;
  Inputs inputs_;
  std::vector<size_t> sample_trials_;
  std::vector<Step> steps_;
  absl::flat_hash_map<const Operation*, size_t> first_steps_;
  absl::flat_hash_map<const Operation*, std::vector<Answer>> answers_;
  std::vector<std::optional<Track>> tracks_;  // By value id.
  std::vector<Holder> holders_;               // In order, and each size once.
  size_t step_ = 0;
  /// Whether the op of this step reads a tracked value, or has an answer.
  bool is_affected_ = false;
};

}  // namespace pir::transform::shapes
