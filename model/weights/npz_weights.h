// Weights in a .npz archive, which is never held in memory.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/input_file.h"
#include "model/weights/record.h"

namespace pir::model {

/// Reads only the directory and the header of each array. Throws `Error`.
std::vector<NamedRecord> ListNpz(const std::shared_ptr<const InputFile>& file);

/// A dtype that NumPy lacks goes as its `NumpyDtype`. Throws `Error`.
void WriteAsNpz(const Weights& weights, std::span<const NamedRecord> tensors, const ByteSink& out);

}  // namespace pir::model
