// The parts of editing a model that the library itself needs.
#pragma once

#include <span>

#include <pirkit/model/edit.h>
#include <pirkit/transform/input_shapes.h>

namespace pir::model {

/// As `Rename`, with all that it did.
RenameResult RenameInModel(Model& model, std::span<const Renaming> renamings);

/// As `SetInputShapes`, and counts as an edit even if no size changes.
void FixInputShapes(Model& model, std::span<const InputShape> shapes, const SpecTable& specs);

}  // namespace pir::model
