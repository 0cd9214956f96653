// Weight files: what a program expects of them, where each tensor lies, and copying them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include <pirkit/translate/model.h>

#include "ir/base/file.h"
#include "translate/legacy/program.h"

namespace pir::model {

/// Whether the op's result is read from the weights.
bool IsStored(const Operation& op);

/// The tensors that Paddle loads for a program, in the order of a combined file.
std::vector<Weight> ExpectedWeights(const Program& program);
std::vector<Weight> ExpectedWeights(const legacy::Program& program);

/// A run of bytes in a file.
struct Extent {
  std::filesystem::path file;
  uint64_t offset = 0;
  uint64_t size = 0;
};

/// One tensor of a weights file: its header and its elements.
struct Record : Extent {
  DataType dtype = DataType::kUndefined;
};

/// The record of each of `weights.tensors`. Reads only the headers, and throws unless they match.
std::vector<Record> LocateWeights(const Weights& weights);

/// The dtype that is stored for each of `weights.tensors`. It is the declared one, except that
/// Paddle's quantisers declare float32 and store int8. Reads and throws as `LocateWeights` does.
std::vector<DataType> StoredDtypes(const Weights& weights);

/// The records that make the combined file for `wanted`, with neighbours joined.
std::vector<Extent> PlanWeights(const Weights& weights, const std::vector<Weight>& wanted);

using Progress = std::function<void(uint64_t done, uint64_t total)>;

/// Appends the extents to `out`, in constant memory. `progress` may be empty.
void CopyExtents(std::span<const Extent> extents, OutputFile& out, const Progress& progress);

}  // namespace pir::model
