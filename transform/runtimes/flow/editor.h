// What the steps of `StraightenFlow` share. A *holder* is an `if` or a `while`, and its *variables*
// are its results, with the operands, arguments and yielded values that go with them.
#pragma once

#include <cstddef>
#include <vector>

#include "ir/core/structure.h"
#include "transform/engine/algebra.h"

namespace pir::transform::flow {

class Editor {
 public:
  Editor(Program& program, const SpecTable& table)
      : program_(program),
        goal_{program.release(), program.release(), table},
        specs_(program, table),
        ranges_(program, specs_) {}

  Block& top() const { return *program_.block(); }
  const ProgramSpecs& specs() const { return specs_; }
  /// Reads `op`, and builds ahead of it.
  Rewriter At(Operation& op) const { return {op, goal_, specs_, ranges_}; }

 private:
  Program& program_;
  Goal goal_;
  ProgramSpecs specs_;
  Ranges ranges_;
};

inline bool IsLoop(const Operation& op) { return op.name() == structure::kWhile; }
/// Whether it is an `if` or a `while` whose regions match its operands and results.
bool IsHolder(const Operation& op);

/// As they are now, so that the caller may add and erase ops.
std::vector<Operation*> OpsIn(Block& block);
/// Inner ones first.
std::vector<Operation*> HoldersIn(Block& block);

/// These two replace the holder, and return the new one. A new variable is the last. It starts as
/// `first`, and each region yields it as it got it.
Operation& WithVariable(Operation& holder, Value first, Type type);
Operation& WithoutVariable(Operation& holder, size_t index);

/// Moves the loop's first turn ahead of it, whatever its condition is.
void PeelTurn(Operation& loop);

// The steps. Each returns whether it changed anything.
bool ThreadWrites(const Editor& editor);
bool DropIdleVariables(const Editor& editor);
bool ShapePlaceholders(const Editor& editor);
bool UnrollLoops(const Editor& editor);
bool ComputeBothSides(const Editor& editor);
/// An array that a loop or a branch fills is replaced only if `also_in_regions`.
bool ReplaceArrays(const Editor& editor, bool also_in_regions);

}  // namespace pir::transform::flow
