#include "model/check/trace.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>

#include <absl/hash/hash.h>

#include "ir/base/dtypes.h"
#include "ir/core/structure.h"

namespace pir::model {
namespace {

using semantics::Datum;

// Beyond so many events, the ops inside loops are left out.
constexpr size_t kMostInnerEvents = 500'000;

// SplitMix64: the signs must be the same in every process.
uint64_t SignsOfBlock(uint64_t block) {
  uint64_t bits = (block + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

void AddToSketch(const Tensor& tensor, Sketch& sketch) {
  if (!tensor) return;
  sketch.dtype = tensor.dtype();
  sketch.hash = absl::HashOf(sketch.hash, tensor.dtype(),
                             std::string_view(reinterpret_cast<const char*>(tensor.bytes().data()),
                                              tensor.bytes().size()));
  const DataType part =
      tensor.dtype() == DataType::kComplex64 ? DataType::kFloat32 : DataType::kFloat64;
  const Tensor reals =
      IsComplex(tensor.dtype()) ? Tensor(part, {2 * tensor.size()}, tensor.elements()) : tensor;
  constexpr size_t kWidth = std::tuple_size_v<decltype(sketch.sums)>;
  double squares = sketch.norm * sketch.norm;
  uint64_t signs = SignsOfBlock(sketch.size / kWidth);
  for (const double x : semantics::Memory().As<double>(reals)) {
    const uint64_t at = sketch.size++;
    if (at % kWidth == 0) signs = SignsOfBlock(at / kWidth);
    if (!std::isfinite(x)) {
      sketch.not_finite = absl::HashOf(sketch.not_finite, at, x > 0, x < 0);
      continue;
    }
    sketch.sums[at % kWidth] += x * (1 - (2 * static_cast<double>((signs >> (at % kWidth)) & 1)));
    sketch.sum += x;
    squares += x * x;
  }
  sketch.norm = std::sqrt(squares);
}

class Tracer {
 public:
  explicit Tracer(const Session& session)
      : session_(session), latest_(session.program().context().value_count(), kNoEvent) {}

  void Observe(const Operation& op, std::span<const Datum> results) {
    const uint64_t step = steps_++;
    const bool is_inner = op.parent() != session_.program().block();
    if (is_inner && events_.size() >= kMostInnerEvents) return;
    std::vector<EventId> operands;
    for (const Value operand : op.operands()) operands.push_back(Latest(operand));
    for (size_t i = 0; i < op.num_regions(); ++i) Leave(op.region(i).block(), operands);
    for (uint32_t i = 0; i < results.size(); ++i) {
      const auto is_output = [&] {
        return std::ranges::count(session_.outputs(), op.result(i), &NamedValue::value) > 0;
      };
      if (i == 0 || !op.result(i).use_empty() || is_output())
        Add({&op, i, step, operands}, results[i]);
    }
    if (is_inner && op.next() != nullptr && op.next() == structure::YieldOf(*op.parent()))
      EndTurn(*op.parent());
  }

  Trace Finish() && {
    Trace trace{&session_, std::move(events_)};
    for (const NamedValue& output : session_.outputs()) {
      const auto is_its = [&](const Event& event) {
        return event.op->result(event.result) == output.value;
      };
      const auto event = std::ranges::find_if(trace.events, is_its);
      trace.outputs.push_back(event != trace.events.end()
                                  ? static_cast<EventId>(event - trace.events.begin())
                                  : kNoEvent);
    }
    return trace;
  }

 private:
  // In its first turn, a loop's argument is the loop's operand.
  EventId Latest(Value value) const {
    while (value && latest_[value.id()] == kNoEvent && value.is_argument()) {
      const Operation* const loop = value.block()->parent_op();
      value = loop != nullptr && value.index() + 1 < loop->num_operands()
                  ? loop->operand(value.index() + 1)
                  : Value();
    }
    return value ? latest_[value.id()] : kNoEvent;
  }

  void EndTurn(const Block& body) {
    std::vector<EventId> carried;
    for (const Value yielded : body.last()->operands()) carried.push_back(Latest(yielded));
    for (const Value argument : body.args()) {
      if (argument.index() + 1 < carried.size())
        latest_[argument.id()] = carried[argument.index() + 1];
    }
  }

  void Leave(const Block& block, std::vector<EventId>& sources) {
    if (const Operation* const yield = structure::YieldOf(block)) {
      for (const Value yielded : yield->operands()) sources.push_back(Latest(yielded));
    }
    for (const Value argument : block.args()) latest_[argument.id()] = kNoEvent;
  }

  void Add(Event event, const Datum& datum) {
    const Operation& op = *event.op;
    AddToSketch(datum.tensor, event.sketch);
    if (datum.items) {
      for (const Tensor& item : *datum.items) AddToSketch(item, event.sketch);
    }
    const bool is_source = op.num_operands() == 0 && op.naming() != Naming::kNone;
    event.depends_on_weights =
        is_source && session_.weights().contains(op.given_name().value_or(""));
    event.depends_on_feeds = is_source && !event.depends_on_weights;
    for (const EventId operand : event.operands) {
      if (operand == kNoEvent) continue;
      event.depends_on_feeds |= events_[operand].depends_on_feeds;
      event.depends_on_weights |= events_[operand].depends_on_weights;
      if (!datum) event.sketch.hash = absl::HashOf(event.sketch.hash, events_[operand].sketch.hash);
    }
    const auto id = static_cast<EventId>(events_.size());
    latest_[op.result(event.result).id()] = id;
    const OpSpec* const spec = session_.specs().Of(op);
    const std::optional<size_t> updated =
        spec != nullptr ? spec->UpdatedBy(event.result) : std::nullopt;
    if (updated && *updated < op.num_operands() && op.operand(*updated))
      latest_[op.operand(*updated).id()] = id;
    events_.push_back(std::move(event));
  }

  const Session& session_;
  std::vector<Event> events_;
  // By the number of a value.
  std::vector<EventId> latest_;
  uint64_t steps_ = 0;
};

Trace TraceOnce(Session& session, std::span<const Tensor> inputs) {
  Tracer tracer(session);
  session.Run(inputs, [&](const Operation& op, std::span<const Datum> results) {
    tracer.Observe(op, results);
  });
  return std::move(tracer).Finish();
}

}  // namespace

double Distance(const Sketch& a, const Sketch& b) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (a.hash == b.hash) return 0;
  if (a.size != b.size || a.not_finite != b.not_finite || a.dtype == DataType::kUndefined ||
      b.dtype == DataType::kUndefined)
    return kInfinity;
  double squares = 0;
  for (size_t i = 0; i < a.sums.size(); ++i)
    squares += (a.sums[i] - b.sums[i]) * (a.sums[i] - b.sums[i]);
  const double distance = squares == 0 ? 0 : std::sqrt(squares) / std::max(a.norm, b.norm);
  return std::isnan(distance) ? kInfinity : distance;
}

Trace TraceRun(Session& session, std::span<const Tensor> inputs) {
  Trace trace = TraceOnce(session, inputs);
  const auto may_draw = [&](const Event& event) {
    return session.specs().Has(*event.op, Effect::kRandom);
  };
  if (std::ranges::none_of(trace.events, may_draw)) return trace;
  // Such an op need not draw: dropout does not, in inference.
  session.Reseed(session.options().seed + 1);
  const Trace other = TraceOnce(session, inputs);
  session.Reseed(session.options().seed);
  for (size_t i = 0; i < trace.events.size(); ++i) {
    Event& event = trace.events[i];
    event.is_drawn = may_draw(event) &&
                     (i >= other.events.size() || other.events[i].sketch.hash != event.sketch.hash);
  }
  return trace;
}

Tensor Recompute(Session& session, std::span<const Tensor> inputs, const Event& event) {
  uint64_t step = 0;
  Datum found;
  session.Run(inputs, [&](const Operation& /*op*/, std::span<const Datum> results) {
    if (step++ == event.step) found = results[event.result];
  });
  if (found.tensor) return found.tensor;
  std::vector<double> elements;
  for (const Tensor& item : found.items.value_or(std::vector<Tensor>())) {
    if (item) std::ranges::copy(item.ToDoubles(), std::back_inserter(elements));
  }
  return Tensor::Of(DataType::kFloat64, {std::ssize(elements)}, elements);
}

}  // namespace pir::model
