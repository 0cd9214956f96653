// Fixing the sizes of a `.pdmodel`'s inputs in its own declarations.
#pragma once

#include <span>

#include <pirkit/model/model.h>
#include <pirkit/transform/input_shapes.h>

#include "translate/legacy/document.h"

namespace pir::model {

/// Declares the inputs with these sizes, and the top block's variables with those that follow.
/// Throws as `SetInputShapes` does.
void DeclareShapes(legacy::Document& document, std::span<const InputShape> shapes,
                   const LoadOptions& options);

}  // namespace pir::model
