// Brings a program to the ops, and the uses of them, that the rules can write.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <pirkit/ir/program.h>

#include "translate/backward/faults.h"
#include "translate/backward/plan.h"
#include "transform/releases/expansion.h"

namespace pir::backward {

/// An op that has no replacement stays as it is.
void Lower(Program& program, Plans& plans, Faults& faults);

// These two are what only the legacy format needs; transform/releases has the other rewrites. They
// name ops without "pd_op.", separated by spaces, and serve the in-place forms too.

/// Replaces an op by others, where its rule refuses it.
struct Lowering {
  std::string_view ops;
  std::vector<Value> (*expand)(transform::Expansion& e);
};
std::span<const Lowering> AllLowerings();

/// Changes an op's operands if they need it, or puts ops with the same effects in its place.
struct Adjustment {
  std::string_view ops;
  void (*adjust)(transform::Expansion& e, Operation& op);
};
std::span<const Adjustment> AllAdjustments();

/// Gives constants the forms that Paddle 2's own exports have, and that other runtimes rely on.
void ReformConstants(Program& program, Plans& plans);

/// In a program that works on sequences, keeps their offsets where Paddle 2 would lose them: in
/// `matmul_v2` and `generate_proposals_v2`.
void KeepSequences(Program& program, Plans& plans);

/// Puts the forward ops of a `pylayer` in its place.
void InlineLayer(Operation& op);

/// Paddle 3 stacks a list of sizes into one tensor. A legacy op takes the list itself, which shows
/// its readers the constant items.
void PassListsUnstacked(Operation& op, const Plan& plan);

}  // namespace pir::backward
