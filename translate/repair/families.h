// The repairs, by the file that defines them.
#pragma once

#include <span>

#include "translate/repair/editor.h"

namespace pir::repair {

std::span<const Repair> RenameUpgrades();
std::span<const Repair> ShapeUpgrades();
std::span<const Repair> ImageUpgrades();
std::span<const Repair> DetectionUpgrades();
std::span<const Repair> LossUpgrades();
std::span<const Repair> DataNormUpgrades();
std::span<const Repair> SequenceUpgrades();
std::span<const Repair> TrainingUpgrades();

std::span<const Repair> AttributeCorrections();
std::span<const Repair> SizeCorrections();
std::span<const Repair> ShapeCorrections();
std::span<const Repair> TypeCorrections();
std::span<const Repair> ArrayCorrections();

}  // namespace pir::repair
