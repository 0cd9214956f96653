// The rule families that a spec's `shape` key names. docs/rules.md describes each.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "analysis/shapes/site.h"

namespace pir::shapes {

struct Family {
  std::string_view name;
  void (*infer)(Site& site);
  /// Whether a result may share memory with an operand.
  bool aliases = false;
};

std::span<const Family> CreationFamilies();
std::span<const Family> ElementwiseFamilies();
std::span<const Family> IndexingFamilies();
std::span<const Family> LayerFamilies();
std::span<const Family> ListFamilies();
std::span<const Family> ReshapingFamilies();
std::span<const Family> VisionFamilies();

std::vector<const Family*> AllFamilies();

/// A `shape` key taken apart: `FAMILY ARGUMENT… [as DTYPE…]`.
struct ShapeRule {
  /// Null if the text names no family.
  const Family* family = nullptr;
  std::vector<std::string_view> arguments;
  /// The element type of each result, where it is not the family's.
  std::vector<std::string_view> dtypes;

  static ShapeRule Parse(std::string_view text);
};

}  // namespace pir::shapes
