// Fixing and freeing the sizes of a program's inputs.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include <pirkit/ir/program.h>
#include <pirkit/ir/spec_table.h>

namespace pir {

/// In an `InputShape`, frees a size that the program has fixed.
inline constexpr int64_t kAnySize = std::numeric_limits<int64_t>::min();

/// The sizes for the input of that name.
struct InputShape {
  std::string name;
  /// `kDynamic` leaves a size as the program declares it, and `kAnySize` makes it dynamic.
  std::vector<int64_t> dims;
};

/// Fixes the sizes of the inputs so named, and carries them forward through every op that has a
/// shape rule. A size stays dynamic if it depends on data, on the branch taken or on a loop's turn.
/// Freeing a size also mends the constants that held it, as docs/shapes.md describes.
///
/// Throws `Error` and leaves the program as it was if a name is no input, if a shape contradicts
/// the input's own type, if an op keeps a size from being freed, or if an op outside any branch or
/// loop cannot take the sizes that reach it.
void SetInputShapes(Program& program, std::span<const InputShape> shapes,
                    const SpecTable& specs = SpecTable::Builtin());

}  // namespace pir
