// What the elements of an input or a weight are used as, which says what values suit it.
#pragma once

#include <string_view>
#include <vector>

#include "ir/spec/program_specs.h"

namespace pir::model {

/// An operand that the elements reach, after ops that only move, convert or quantise them.
struct Destination {
  const Operation* op;
  const OpSpec* spec;
  /// The operand's name in the spec.
  std::string_view field;
  /// What the op reads there.
  Value value;

  bool IsQuantiser() const { return spec->name.find("quantize") != std::string_view::npos; }
  bool IsDivisor() const { return field == "y" && spec->short_name().ends_with("divide"); }
  /// The table in which the op looks ids up, or null.
  Value Table() const;
};

/// The nearest come first.
std::vector<Destination> DestinationsOf(Value value, const ProgramSpecs& specs);

/// Whether an op that reads sequence offsets depends on `value`. No type says which inputs have
/// them.
bool ReachesSequenceOp(Value value, const ProgramSpecs& specs);

}  // namespace pir::model
