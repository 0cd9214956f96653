// The other programs that read a weights file, and whether replacing it harms them.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include <pirkit/model/model.h>

namespace pir::model {

struct Neighbour {
  std::filesystem::path program;
  /// The weights that it has now; empty if it has none.
  std::filesystem::path weights;
  /// None if the program cannot be read.
  std::optional<std::vector<Weight>> expected;
};

/// The programs with parameters that would read `weights`, apart from `program`. If `program` is a
/// link, and has other weights where it leads, it is its own neighbour under that name.
std::vector<Neighbour> FindNeighbours(const std::filesystem::path& program,
                                      const std::filesystem::path& weights);

}  // namespace pir::model
