// The rewrites, by the file that defines them.
#pragma once

#include <span>

#include "translate/rewrite/rewriter.h"

namespace pir::rewrite {

std::span<const Rewrite> RenameUpgrades();
std::span<const Rewrite> ShapeUpgrades();
std::span<const Rewrite> ImageUpgrades();
std::span<const Rewrite> DetectionUpgrades();
std::span<const Rewrite> LossUpgrades();
std::span<const Rewrite> DataNormUpgrades();
std::span<const Rewrite> SequenceUpgrades();
std::span<const Rewrite> TrainingUpgrades();

std::span<const Rewrite> AttributeCorrections();
std::span<const Rewrite> SizeCorrections();
std::span<const Rewrite> ShapeCorrections();
std::span<const Rewrite> TypeCorrections();
std::span<const Rewrite> ArrayCorrections();

}  // namespace pir::rewrite
