// Weight files: what a program expects of them, where each tensor lies, and copying them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include <pirkit/model/model.h>

#include "ir/base/file.h"
#include "ir/core/ports.h"
#include "model/identify.h"
#include "model/weights/record.h"
#include "translate/legacy/program.h"

namespace pir::model {

/// The tensors that Paddle loads for a program, in the order of a combined file.
std::vector<Weight> ExpectedWeights(const Program& program);
std::vector<Weight> ExpectedWeights(const legacy::Program& program);

/// Those of a model as it is now. A `.pdmodel` may declare weights that no op reads. It needs those
/// too, unless it has been cut or rewritten.
std::vector<Weight> DeclaredWeights(const Model& model);

/// Whether there is a source, or any weight in memory.
bool HasWeights(const Weights& weights);

/// The form of the source, by its content. Throws if that cannot be read.
WeightsForm FormOfSource(const Weights& weights);

/// The record of each of `weights.tensors`. Reads only the headers, and throws unless they match.
std::vector<Record> LocateWeights(const Weights& weights);

/// From the name of each parameter to the place of its weight in `weights.tensors`.
std::map<std::string_view, size_t> PositionsByName(const Weights& weights);

/// The extents that make the combined file for `wanted`, with neighbours joined.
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
