// Making a model smaller, while it computes the same.
#pragma once

#include <vector>

#include <pirkit/model/model.h>

namespace pir {

/// Folds constants, known sizes, batch norms and scales, and drops idle, dead and repeated ops. The
/// inputs and outputs stay as they are, and the parameter map is emptied. New weights are held in
/// memory until the model is saved. A model that came without its weights keeps every parameter, so
/// that it still fits them. Returns a note for each pattern that applied, and one with the numbers
/// of ops. Throws `Error` if the weights are not the program's.
std::vector<Diagnostic> Simplify(Model& model);

}  // namespace pir
