// Brings a program to the ops, and the uses of them, that a `.pdmodel` can hold.
#pragma once

#include <functional>
#include <optional>

#include "transform/engine/driver.h"

namespace pir::transform {

/// What the translation rules can write.
struct LegacyForms {
  std::function<bool(const Operation&)> refuses;
  /// Whether the legacy op takes this mutable attribute as a list of tensors.
  std::function<bool(const Operation&, size_t operand)> takes_list;
};

/// The program is of the default release, and is to compute what it did in `meaning`. An op that
/// has no replacement stays as it is. If `workarounds` is not set, the file is for another runtime:
/// it has the ops that the suite measured there, and the log says nothing of Paddle's own faults.
void LowerForExport(Program& program, Release meaning, const SpecTable& specs,
                    const LegacyForms& forms, std::optional<bool> workarounds, Log& log);

/// What a new op still needs, if it is made after `LowerForExport`.
Patterns LegacyPreparations(const LegacyForms& forms);

/// For ops that Paddle 2 has too, but that Paddle 3 uses in ways that it does not take.
Patterns Adjustments();
Pattern IdleCast();
/// Casts the two operands of an op to one dtype, as Paddle 3 does by itself.
Pattern LikeOperands();
/// Paddle 3 stacks a list of sizes into one tensor. A legacy op takes the list itself, which shows
/// its readers the constant items.
Pattern UnstackLists(const LegacyForms& forms);
/// In a program that works on sequences, these keep their offsets where Paddle 2 would lose them.
Patterns SequenceKeepers();
/// They give constants the forms that Paddle 2's own exports have, and that other runtimes rely on.
Patterns ConstantForms();

}  // namespace pir::transform
