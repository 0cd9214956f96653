// Which releases of Paddle can run a model.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <pirkit/model/model.h>

namespace pir::model {

struct Support {
  enum class Level : uint8_t { kAsItIs, kAfterConversion, kNone };

  Release release;
  Level level;
  /// What conversion changes, or what stands in the way.
  std::vector<std::string> reasons = {};
  /// Where the results will differ, even after conversion.
  std::vector<std::string> warnings = {};
};

/// For each release that was published, oldest first. The model may hold unknown ops.
std::vector<Support> FindSupport(const Model& model, const Definitions& definitions);

}  // namespace pir::model
