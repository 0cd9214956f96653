#include "transform/shapes/tracer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "transform/engine/constants.h"

namespace pir::transform::shapes {

Tracer::Tracer(const Program& program, const SpecTable& specs, Inputs inputs, size_t trial_count,
               std::vector<size_t> sample_trials)
    : trials_(program, specs, trial_count),
      inputs_(std::move(inputs)),
      sample_trials_(std::move(sample_trials)),
      tracks_(program.context().value_count()) {
  AddSteps(*program.block(), 0);
}

void Tracer::AddSteps(const Block& block, int depth) {
  if (depth > kMaxNesting) throw Error(fmt::format("regions nest more than {} deep", kMaxNesting));
  for (const Operation& op : block) {
    first_steps_[&op] = steps_.size();
    steps_.push_back({&op});
    for (size_t i = 0; i < op.num_regions(); ++i) AddSteps(op.region(i).block(), depth + 1);
    if (op.num_regions() > 0) steps_.push_back({&op, true});
  }
}

std::string_view Tracer::rule() const {
  const OpSpec* const spec = specs().Of(op());
  return spec != nullptr ? spec->type_rule.name : "";
}

const Track* Tracer::TrackOf(Value value) const {
  return value && value.id() < tracks_.size() && tracks_[value.id()] ? &*tracks_[value.id()]
                                                                     : nullptr;
}

std::vector<Shape> Tracer::ShapesOf(Value value) {
  return TrackOf(value) != nullptr ? TrackOf(value)->shapes : trials_.ShapesOf(value);
}

Shape Tracer::ShapeOf(Value value) {
  std::vector<Shape> shapes = ShapesOf(value);
  return shapes.empty() ? Shape() : std::move(shapes[0]);
}

bool Tracer::HoldsSamples(const Extent& size) const {
  return std::ranges::any_of(sample_trials_, [&](size_t trial) { return size.Follows(trial); });
}

void Tracer::SetTrack(Value value, Track track) {
  constexpr size_t kMostHolders = 256;
  const bool can_be_measured = value.type().is(TypeKind::kTensor) && !value.use_empty() &&
                               value.block()->parent_op() == nullptr && track.shapes.size() == 1;
  for (size_t i = 0; can_be_measured && i < track.shapes[0].size(); ++i) {
    const Axis& axis = track.shapes[0][i];
    const auto is_same = [&](const Holder& holder) { return holder.axis.size == axis.size; };
    if (axis.size.is_freed() && axis.size.known() && holders_.size() < kMostHolders &&
        std::ranges::none_of(holders_, is_same)) {
      holders_.push_back({axis, {Item::Kind::kMeasured, 1, value, i}, step_});
    }
  }
  tracks_[value.id()] = std::move(track);
}

std::optional<Item> Tracer::Measure(const Extent& size) {
  if (size.is_constant()) return Item::Number(size.old().value());
  std::vector<Holder> near;
  for (const Value operand : op().operands()) {
    const Shape shape = operand.type().is(TypeKind::kTensor) ? ShapeOf(operand) : Shape();
    for (size_t i = 0; i < shape.size(); ++i) {
      near.push_back({shape[i], {Item::Kind::kMeasured, 1, operand, i}});
    }
  }
  near.insert(near.end(), holders_.begin(), holders_.end());
  std::optional<Item> best;
  for (const Holder& holder : near) {
    const std::optional<int64_t> times = size.MultipleOf(holder.axis.size);
    if (!times || (best && best->number <= *times)) continue;
    best = holder.item;
    best->number = *times;
  }
  return best;
}

const Answer* Tracer::Ask(const Question& question) {
  steps_[step_].questions.push_back(question);
  const auto given = answers_.find(&op());
  if (given == answers_.end()) return nullptr;
  const auto found = std::find_if(given->second.rbegin(), given->second.rend(),
                                  [&](const Answer& each) { return each.question == question.id; });
  return found != given->second.rend() ? &*found : nullptr;
}

const Holder* Tracer::AskIfFreed(size_t id, const Extent& constant, bool repeats) {
  if (!constant.is_constant()) return nullptr;
  const Answer* const answer = Ask({id, constant.old().value(), true, repeats});
  return answer != nullptr && answer->size ? &*answer->size : nullptr;
}

std::vector<Answer> Tracer::AnswersFor(const Operation& op) const {
  const size_t step = StepOf(op);
  std::vector<Answer> answers;
  for (const Question& question : steps_[step].questions) {
    for (size_t axis = 1; !question.is_constant && std::cmp_less(axis, question.number); ++axis) {
      answers.push_back({&op, question.id, {}, axis});
    }
    for (const Holder& holder : holders_) {
      if (question.is_constant && holder.step < step && holder.axis.size.old() == question.number &&
          (question.repeats || !HoldsSamples(holder.axis.size))) {
        answers.push_back({&op, question.id, holder});
      }
    }
  }
  return answers;
}

void Tracer::Trace(size_t step) {
  step_ = step;
  while (!holders_.empty() && holders_.back().step >= step) holders_.pop_back();
  steps_[step].questions.clear();
  steps_[step].mends.clear();
  for (const Value result : op().results()) tracks_[result.id()].reset();
  const auto answers = answers_.find(&op());
  is_affected_ = (answers != answers_.end() && !answers->second.empty()) ||
                 std::ranges::any_of(op().operands(), [&](Value x) { return TrackOf(x); });

  if (const auto input = inputs_.find(&op()); input != inputs_.end()) {
    trials_.SetShapes(op().result(0), {input->second});
    if (HasFreedAxis(input->second)) SetTrack(op().result(0), {{input->second}});
  } else if (op().num_regions() > 0) {
    steps_[step].is_exit ? LeaveRegions() : EnterRegions();
  } else if (!specs().Has(op(), Effect::kTerminator)) {
    TracePlain();
  }
}

void Tracer::TracePlain() {
  if (is_affected_) RequireKnownOp();
  const OpSpec* const spec = specs().Of(op());
  const std::string_view kind = rule();
  const bool is_whole = spec != nullptr && op().num_operands() == spec->operands.size() &&
                        op().num_results() == spec->results.size() && op().num_results() > 0;
  if (kind == "combine" && op().num_results() == 1) return TraceList();
  if (is_whole) {
    if (kind == "reshape" || kind == "flatten" || kind == "squeeze" || kind == "unsqueeze")
      return TraceView();
    if (kind == "create") return TraceCreation();
    if (kind == "arange") return TraceRange();
    if (kind == "expand") return TraceExpansion();
    if (kind == "tile") return TraceTiling();
    if (kind == "split") return TraceSplit();
    if (kind == "interpolate") return TraceResize();
    if (spec->FindOperand("starts") && spec->FindOperand("ends") && op().attribute("axes"))
      return TraceSlice();
  }
  Infer();
  Follow();
}

void Tracer::Infer(const std::vector<Override>& overrides) {
  // Some legacy programs contradict themselves, which matters only where a freed size goes.
  const std::optional<std::string> failure = trials_.Infer(op(), !is_affected_, overrides);
  if (failure && is_affected_) throw Obstacle{"with other sizes, " + *failure};
}

std::vector<Factor> Tracer::FactorsOf(const Extent& size, const std::vector<Shape>& operands) {
  const Axis* source = nullptr;
  std::vector<const Axis*> others;
  for (const Shape& shape : operands) {
    for (const Axis& axis : shape) {
      if (!(axis.size == size)) {
        if (!axis.factors.empty()) others.push_back(&axis);
      } else if (source == nullptr) {
        source = &axis;
      } else if (HoldsSamples(size) && axis.factors != source->factors) {
        throw Obstacle{"its operands order the samples differently"};
      }
    }
  }
  if (source != nullptr) return source->factors;

  // Copies that follow each other, or such copies taken apart again.
  const std::string_view kind = rule();
  const bool joins = kind == "concat" || kind == "tile" || kind == "repeat";
  if (HoldsSamples(size))
    std::erase_if(others, [&](auto axis) { return !HoldsSamples(axis->size); });
  for (const Axis* axis : others) {
    const auto times = joins ? size.MultipleOf(axis->size) : axis->size.MultipleOf(size);
    const auto is_alike = [&](const Axis* other) {
      return other->size == axis->size && other->factors == axis->factors;
    };
    if (!times || *times == 0 ||
        (!joins && (kind != "split" || axis->factors[0].outer % *times != 0)))
      continue;
    if (kind == "concat" && std::ranges::count_if(others, is_alike) != *times) continue;
    std::vector<Factor> factors = axis->factors;
    for (Factor& factor : factors) {
      if (kind != "repeat") factor.outer = joins ? factor.outer * *times : factor.outer / *times;
    }
    return factors;
  }
  if (HoldsSamples(size) && !others.empty()) throw Obstacle{"it mixes the samples of a batch"};
  const auto holder =
      std::ranges::find(holders_, size, [](const Holder& each) { return each.axis.size; });
  return holder != holders_.end() ? holder->axis.factors : std::vector<Factor>{{1, size}};
}

// The tensors of a list have nothing to do with each other, so each has only its own source.
std::optional<Shape> Tracer::ItemPassedOn(Value result, size_t part,
                                          const std::vector<Shape>& operands) {
  if (rule() == "combine" && part < op().num_operands()) return ShapeOf(op().operand(part));
  if (rule() != "unpack") return std::nullopt;
  const Attribute index = op().attribute("index");
  const size_t place =
      result.index() + (index.is_integer() ? static_cast<size_t>(index.as_int()) : 0);
  return place < operands.size() ? std::optional(operands[place]) : std::nullopt;
}

void Tracer::Follow() {
  if (!is_affected_) return;
  std::vector<Shape> operands;
  for (const Value operand : op().operands()) {
    if (const Track* track = TrackOf(operand)) {
      operands.insert(operands.end(), track->shapes.begin(), track->shapes.end());
    }
  }
  for (const Value result : op().results()) {
    Track track{trials_.ShapesOf(result)};
    for (size_t i = 0; i < track.shapes.size(); ++i) {
      const std::optional<Shape> item = ItemPassedOn(result, i, operands);
      for (Axis& axis : track.shapes[i]) {
        if (!axis.size.is_freed()) continue;
        axis.factors = result.use_empty() ? std::vector<Factor>{{1, axis.size}}
                       : item             ? FactorsOf(axis.size, {*item})
                                          : FactorsOf(axis.size, operands);
      }
    }
    SetTrack(result, std::move(track));
  }
  RequireKnownSizes(operands);
  RequirePairedOperands();
  FollowRagged();
  for (const size_t trial : sample_trials_) RequireSeparateSamples(trial);
  FollowCounts();
}

// `x.sum(1) / x.shape[1]` leaves the old size as a mere number, which no shape contradicts.
void Tracer::FollowCounts() {
  if (op().num_operands() == 0 || op().num_results() == 0) return;
  Track& result = *tracks_[op().result(0).id()];
  const Track* const first = TrackOf(op().operand(0));
  const std::string_view kind = rule();
  if (kind == "arange" && HasFreedAxis(result.shapes.at(0))) {
    result.count = result.shapes[0][0].size.old().value();
  } else if (kind == "sum" && first != nullptr && !first->shapes.empty() &&
             !result.shapes.empty()) {
    Size count = 1;
    for (const Axis& axis : first->shapes[0]) {
      const bool is_kept = std::ranges::count(result.shapes[0], axis.size, &Axis::size) > 0;
      if (axis.size.is_freed() && !is_kept) count = count * axis.size.old();
    }
    result.count = count.Or(0).value();
  } else if (first != nullptr && first->count > 1 &&
             (kind == "copy" || kind == "scale" || kind == "arithmetic")) {
    result.count = first->count;
    const auto numbers =
        op().num_operands() > 1 ? NumbersIn(specs(), op().operand(1)) : std::nullopt;
    if (!numbers || numbers->size() != 1) return;
    for (const int64_t size : {first->count, first->count - 1}) {
      const auto is_size = [&](double x) {
        return std::abs(x / static_cast<double>(size) - 1) < 1e-5;
      };
      if (size > 1 && (is_size((*numbers)[0]) || is_size(1 / (*numbers)[0]))) {
        throw Obstacle{fmt::format("its constant {:g} seems to come from the old size {}",
                                   (*numbers)[0], first->count)};
      }
    }
  }
}

}  // namespace pir::transform::shapes
