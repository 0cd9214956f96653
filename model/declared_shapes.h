// Fixing and freeing the sizes of a `.pdmodel`'s inputs in its own declarations.
#pragma once

#include <span>

#include <pirkit/model/model.h>
#include <pirkit/transform/input_shapes.h>

#include "translate/legacy/document.h"

namespace pir::model {

/// Declares the inputs with these sizes, and the top block's variables with those that follow.
/// Returns false if freeing a size takes more than new attributes, which leaves the document
/// unusable. Throws as `SetInputShapes` does.
bool DeclareShapes(legacy::Document& document, std::span<const InputShape> shapes,
                   const LoadOptions& options);

}  // namespace pir::model
