// The .safetensors format: the size of a JSON header, that header, and the elements.
#pragma once

#include <span>
#include <vector>

#include "model/input_file.h"
#include "model/weights/record.h"

namespace pir::model {

/// Reads only the header. Throws `Error`.
std::vector<NamedRecord> ListSafetensors(const InputFile& file);

/// Throws `Error`, before it writes, for a dtype or a name that the format cannot hold.
void WriteAsSafetensors(const Weights& weights, std::span<const NamedRecord> tensors,
                        const ByteSink& out);

}  // namespace pir::model
