// Paddle's own files of weights: a combined .pdiparams, or a folder with a file for each tensor.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/weights/record.h"

namespace pir::model {

/// The record of each of `weights.tensors`. Reads only the headers, and throws unless they match.
std::vector<Record> LocateInPaddleFiles(const Weights& weights);

/// What precedes a tensor's elements in such a file. Throws if Paddle cannot store the dtype.
std::string RecordHeader(DataType dtype, std::span<const int64_t> dims);

}  // namespace pir::model
