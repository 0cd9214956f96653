// Upgrades and corrections: what pirkit does beyond Paddle's translator. docs/differences.md lists
// them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <pirkit/translate/translate.h>

#include "translate/legacy/program.h"

namespace pir::repair {

enum class Level : uint8_t {
  kUpgrade,     ///< Of a form that Paddle refuses. Always applied.
  kCorrection,  ///< Of a form that Paddle accepts and gets wrong. Off under `like_paddle`.
};

struct Info {
  std::string_view name;
  Level level;
  /// The legacy op types that it looks at, separated by spaces.
  std::string_view types;
  std::string_view description;
};

/// Every repair, in the order in which they are tried on an op.
std::span<const Info> All();

/// The first upgrade that looks at ops of `type`, or null.
const Info* FindUpgrade(std::string_view type);

/// Rewrites a legacy program ahead of translation, and adds one note for each repair that applied.
/// Variables keep their names and ops their locations. Throws `Error` at a malformed op.
void Before(legacy::Program& program, const TranslateOptions& options,
            std::vector<Diagnostic>& notes);

}  // namespace pir::repair
