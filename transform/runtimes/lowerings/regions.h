// The uses of branches and loops that both a form and a lowering must recognise.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "ir/spec/program_specs.h"

namespace pir::transform {

/// An op, and the number of one of its operands.
using OperandPlace = std::pair<Operation*, size_t>;

/// Where the ops inside read a weight from outside.
std::vector<OperandPlace> WeightReadings(const Operation& holder);
/// The first values of a loop that it also reads in another way.
std::vector<size_t> SharedFirstValues(const Operation& loop);
/// The operands of a region's yield that are not made for that place alone.
std::vector<size_t> BorrowedYields(const Block& body);
/// Where an argument of a loop stands for an attribute.
std::vector<OperandPlace> ArgumentSettings(const Operation& loop, const ProgramSpecs& specs);

}  // namespace pir::transform
