#include "transform/runtimes/flow/flow.h"

#include "transform/runtimes/flow/editor.h"
#include "transform/simplify/simplify.h"

namespace pir::transform {

bool StraightenFlow(Program& program, const Profile& profile, const SpecTable& specs) {
  const flow::Editor editor(program, specs);
  bool has_changed = false;
  // Each step needs the constants that the one before has laid bare.
  const auto settle = [&](bool is_changed) {
    if (is_changed) FoldConstants(program, specs);
    has_changed |= is_changed;
  };
  settle(ThreadWrites(editor));
  settle(DropIdleVariables(editor));
  settle(ShapePlaceholders(editor));
  settle(UnrollLoops(editor));
  // A runtime that cannot read an array back takes it in few forms, if any.
  settle(ReplaceArrays(editor, /*also_in_regions=*/!profile.ops.contains("array_read")));
  if (!profile.ops.contains("if")) settle(ComputeBothSides(editor));
  return has_changed;
}

}  // namespace pir::transform
