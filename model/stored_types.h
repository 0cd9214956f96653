// Makes a program declare its parameters as the weights store them.
#pragma once

#include <optional>

#include <pirkit/model/model.h>

namespace pir::model {

/// A copy of the program in which each parameter has its stored dtype, and is cast to the declared
/// one for its readers. None if the two agree everywhere.
std::optional<Program> WithStoredDtypes(const Model& model);

}  // namespace pir::model
