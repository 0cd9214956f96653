// What is done about a quirk. docs/releases.md lists the remedies.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ir/spec/quirk.h"
#include "transform/releases/algebra.h"
#include "transform/releases/facts.h"

namespace pir::transform {

/// Which release of a move must have the quirk, while the other does not.
enum class Side : uint8_t {
  kSource,
  kTarget,
  kEither,
  kFault,  ///< The target, whatever the source has.
};

struct Remedy {
  std::string_view name;
  Quirk quirk;
  Side side;
  /// What it does, for the user. Empty if it only warns.
  std::string_view change;
  /// Gives the op's new results. If it gives none, the op stays: as it was, edited, or with a
  /// warning. New ops must mean what they should in the target, since no remedy sees them.
  Results (*apply)(Expansion& e, const Facts& facts);
  /// Of a fault: what goes wrong if the user declines the remedy.
  std::string_view harm = {};
};

std::span<const Remedy> NumberRemedies();
std::span<const Remedy> IndexRemedies();
std::span<const Remedy> SliceRemedies();
std::span<const Remedy> FaultRemedies();
std::span<const Remedy> FusionRemedies();

/// In the order in which they are tried on an op.
std::vector<const Remedy*> AllRemedies();

/// The op on a wider dtype, between casts, if the target lacks the one that it works on.
Results ThroughWiderDtype(Expansion& e);
/// The type of a tensor or a list, with `to` in the place of `from`.
Type Retyped(Context& context, Type type, DataType from, DataType to);
/// The op with `wide` in the place of `narrow`, between casts.
Results Widened(Expansion& e, DataType narrow, DataType wide);

}  // namespace pir::transform
