// Weight files: what a program expects of them, where each tensor lies, and copying them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include <pirkit/model/model.h>

#include "ir/base/file.h"
#include "ir/core/ports.h"
#include "translate/legacy/program.h"

namespace pir::model {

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
  std::vector<int64_t> dims = {};
  /// The offset in the file at which the elements start.
  uint64_t elements = 0;
};

/// The record of each of `weights.tensors`. Reads only the headers, and throws unless they match.
std::vector<Record> LocateWeights(const Weights& weights);

/// The dtype that is stored for each of `weights.tensors`. It is the declared one, except that
/// Paddle's quantisers declare float32 and store int8. Reads and throws as `LocateWeights` does.
std::vector<DataType> StoredDtypes(const Weights& weights);

/// For each of `wanted`, its place in `weights.tensors`. Throws if one has none.
std::vector<size_t> MatchWeights(const Weights& weights, const std::vector<Weight>& wanted);

/// The records that make the combined file for `wanted`, with neighbours joined.
std::vector<Extent> PlanWeights(const Weights& weights, const std::vector<Weight>& wanted);

using Progress = std::function<void(uint64_t done, uint64_t total)>;

/// Appends the extents to `out`, in constant memory. Those of the files of `weights` are read as
/// they were loaded. `progress` may be empty.
void CopyExtents(const Weights& weights, std::span<const Extent> extents, OutputFile& out,
                 const Progress& progress);

/// Whether `file` has just the bytes that `CopyExtents` would write.
bool HoldsExtents(const std::filesystem::path& file, const Weights& weights,
                  std::span<const Extent> extents);

}  // namespace pir::model
