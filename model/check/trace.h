// A record of one run: a small sketch of every value that was made, and what it was made from.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "model/run/session.h"

namespace pir::model {

/// Sums of the elements with random signs. Two sketches are about as far apart as their tensors.
struct Sketch {
  /// Undefined for a result that holds nothing of its own, such as an array that an op changed.
  DataType dtype = DataType::kUndefined;
  int64_t size = 0;
  /// Of the bytes, and of the places of the elements that are not finite.
  uint64_t hash = 0;
  uint64_t not_finite = 0;
  double sum = 0;
  double norm = 0;
  std::array<double, 32> sums = {};
};

/// The norm of the difference, relative to the larger norm. Infinite if they cannot be compared.
double Distance(const Sketch& a, const Sketch& b);

/// An index into a trace's events.
using EventId = int32_t;
inline constexpr EventId kNoEvent = -1;

/// One result of one execution of an op.
struct Event {
  const Operation* op;
  uint32_t result;
  /// How many ops had run before.
  uint64_t step;
  /// For an op with regions, also what those yielded.
  std::vector<EventId> operands;
  Sketch sketch;
  bool depends_on_feeds = false;
  bool depends_on_weights = false;
  /// Whether it is a random op's, and changes with the seed.
  bool is_drawn = false;
};

struct Trace {
  const Session* session;
  std::vector<Event> events;
  /// By column.
  std::vector<EventId> outputs;
};

Trace TraceRun(Session& session, std::span<const Tensor> inputs);

/// Runs again, to get the tensor of an event. Of a list it gives all the elements in one row.
Tensor Recompute(Session& session, std::span<const Tensor> inputs, const Event& event);

}  // namespace pir::model
