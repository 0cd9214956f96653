// One use of an op, described by the facts in which a profile speaks. docs/profiles.md lists them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/spec/program_specs.h"

namespace pir::transform {

/// Such as "dtype=int64", "x.rank=0" or "min=computed".
struct Fact {
  /// How well it would explain a runtime's failure, the best first.
  enum class Suspicion : uint8_t { kForm, kRareType, kRare, kOrdinary, kNeighbour };

  std::string text;
  Suspicion suspicion;
};

class OpUse {
 public:
  OpUse(const Operation& op, const ProgramSpecs& specs) : op_(op), specs_(specs) {}

  const Operation& op() const { return op_; }
  const ProgramSpecs& specs() const { return specs_; }

  /// False for what a runtime does not see as an op: the making and splitting of a list, the end of
  /// a region, and a constant that only stands for an attribute.
  bool IsVisible() const;
  /// As a profile spells it: without "pd_op.", and the same for an in-place form.
  std::string_view name() const;

  /// The dtypes and ranks of its tensors. Those of mutable attributes do not count.
  std::vector<Fact> TypeFacts() const;
  /// Those and all others, sorted by their text.
  std::vector<Fact> Facts() const;

  /// Null if the op has no such operand.
  Value Operand(std::string_view name) const;
  /// What an attribute or a constant operand of that name holds.
  std::optional<std::vector<double>> Numbers(std::string_view name) const;
  bool Flag(std::string_view name) const;
  std::string_view Text(std::string_view name) const;

 private:
  const Operation& op_;
  const ProgramSpecs& specs_;
};

/// A way to use some ops that the general facts cannot tell from others, and that a runtime gets
/// wrong. It gives the fact "form=NAME".
struct Form {
  std::string_view name;
  /// Separated by spaces, as a profile spells them.
  std::string_view ops;
  /// It completes "the runtime gets the op wrong …": "where it pools to one row".
  std::string_view description;
  bool (*holds)(const OpUse& use);
};
using Forms = std::vector<Form>;

Forms ArithmeticForms();
Forms LayerForms();
Forms LayoutForms();
Forms StructureForms();
const Forms& AllForms();

}  // namespace pir::transform
