// What two models can differ in besides their PIR: calibration and weights.
#pragma once

#include <optional>
#include <vector>

#include <pirkit/model/diff.h>

namespace pir::model {

/// A copy of the program whose ops also have the calibration of the legacy ops that they stem from.
/// None if there is none.
std::optional<Program> WithCalibration(const Model& model);

/// Compares the parameters of one name bit by bit, in constant memory. Throws if a model has
/// parameters, but no weights for them.
std::vector<WeightDifference> CompareWeights(const Model& first, const Model& second);

}  // namespace pir::model
