// Freed sizes in branches and loops. Each branch and each turn must give the same ones.
#include <algorithm>

#include "ir/core/structure.h"
#include "transform/shapes/tracer.h"

namespace pir::transform::shapes {
namespace {

bool IsWellFormedLoop(const Operation& op) {
  const Block& body = op.region(0).block();
  const Operation* const yield = structure::YieldOf(body);
  return op.name() == structure::kWhile && yield != nullptr &&
         op.num_results() == body.args().size() && op.num_operands() == op.num_results() + 1 &&
         yield->num_operands() == op.num_operands();
}

bool IsWellFormedBranch(const Operation& op) {
  const auto yields_all = [&](size_t region) {
    const Operation* const yield = structure::YieldOf(op.region(region).block());
    return op.num_results() == 0 || (yield != nullptr && yield->num_operands() == op.num_results());
  };
  return op.name() == structure::kIf && op.num_regions() == 2 && op.num_operands() == 1 &&
         yields_all(0) && yields_all(1);
}

// The sizes that both have. A freed size must be one of them.
Shape Common(Shape a, const Shape& b, std::string_view cause) {
  if (a.size() != b.size()) {
    if (HasFreedAxis(a) || HasFreedAxis(b)) throw Obstacle{std::string(cause)};
    return a;
  }
  for (size_t i = 0; i < a.size(); ++i) {
    if (a[i].size == b[i].size && a[i].factors == b[i].factors) continue;
    if (a[i].size.is_freed() || b[i].size.is_freed()) throw Obstacle{std::string(cause)};
    std::ranges::fill(a[i].size.trials, Size());
  }
  return a;
}

}  // namespace

void Tracer::RequireOneCondition(Value condition) {
  if (HasFreedAxis(ShapeOf(condition))) throw Obstacle{"its condition would have several elements"};
}

void Tracer::EnterRegions() {
  if (IsWellFormedBranch(op())) return RequireOneCondition(op().operand(0));
  if (!IsWellFormedLoop(op())) return;
  RequireOneCondition(op().operand(0));
  const std::span<const Value> args = op().region(0).block().args();
  for (size_t i = 0; i < args.size(); ++i) {
    tracks_[args[i].id()].reset();
    const Value start = op().operand(i + 1);
    if (!args[i].type().is(TypeKind::kTensor)) continue;
    const Type type = args[i].type();
    Shape shape = ShapeOf(start);
    // A size that is declared as dynamic may change with each turn.
    for (size_t axis = 0; axis < std::min(shape.size(), type.dims().size()); ++axis) {
      if (type.dims()[axis] < 0 && !shape[axis].size.is_freed())
        shape[axis] = {trials_.Constant({})};
    }
    trials_.SetShapes(args[i], {shape});
    if (TrackOf(start) != nullptr) SetTrack(args[i], {{shape}, TrackOf(start)->is_ragged});
  }
}

void Tracer::LeaveRegions() {
  const bool is_loop = IsWellFormedLoop(op());
  const Block& first = op().region(0).block();
  if (!is_loop && !IsWellFormedBranch(op())) {
    bool is_reached = is_affected_;
    for (size_t step = StepOf(op()) + 1; step < step_; ++step) {
      for (const Value operand : OpAt(step).operands()) is_reached |= TrackOf(operand) != nullptr;
    }
    if (is_reached) throw Obstacle{"it is not known how its regions pass sizes on"};
    return;
  }
  if (is_loop) RequireOneCondition(first.last()->operand(0));
  for (size_t i = 0; i < op().num_results(); ++i) {
    const Value a = is_loop ? first.args()[i] : first.last()->operand(i);
    Value b = is_loop ? first.last()->operand(i + 1) : op().region(1).block().last()->operand(i);
    if (!is_loop && structure::IsFiller(op(), 1, b)) b = a;
    const Track* const tracks[] = {TrackOf(a), TrackOf(b)};
    const Value result = op().result(i);
    if (tracks[0] == nullptr && tracks[1] == nullptr) continue;
    if (!result.type().is(TypeKind::kTensor)) throw Obstacle{"a freed size leaves it in a list"};
    Track track{{Common(ShapeOf(a), ShapeOf(b),
                        is_loop ? "with other sizes, a turn would change the shape that it carries"
                                : "with other sizes, its branches give different shapes")}};
    for (const Track* each : tracks) track.is_ragged |= each != nullptr && each->is_ragged;
    trials_.SetShapes(result, track.shapes);
    SetTrack(result, std::move(track));
  }
}

}  // namespace pir::transform::shapes
