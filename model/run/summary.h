// What a report says of a tensor.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include <pirkit/model/run.h>

namespace pir::model {

/// A line for each tensor: its name, its type, and its elements or else their range and mean.
std::string SummaryText(std::span<const NamedTensor> tensors);
/// The same as one JSON object.
std::string SummaryJson(std::span<const NamedTensor> tensors);

}  // namespace pir::model
