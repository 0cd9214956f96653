// Matches the tensors of a .npz or .safetensors file to a program's, by name.
#pragma once

#include <vector>

#include "model/identify.h"
#include "model/weights/record.h"

namespace pir::model {

/// The record of each of `weights.tensors`. Reads only the headers. Throws an `Error` that names
/// the tensors that are missing, surplus, or of another type.
std::vector<Record> LocateByName(const Weights& weights, WeightsForm form);

}  // namespace pir::model
