// Sizes as functions of the freed ones. The type rules run in a few trials, each with other input
// sizes, and what a size is in all of them stands for its formula.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "semantics/types/inference.h"

namespace pir::transform::shapes {

using semantics::Size;
using semantics::Sizes;

/// The first trial has the old sizes. The second changes those that were dynamic before, and the
/// third all that are freed. Each further one changes a single freed size.
inline constexpr size_t kOld = 0;
inline constexpr size_t kOtherDynamic = 1;
inline constexpr size_t kAllFreed = 2;
inline constexpr size_t kFirstSingle = 3;

/// One size in each trial.
struct Extent {
  Sizes trials;

  Size old() const { return trials[kOld]; }
  bool known() const;
  bool Follows(size_t trial) const { return trials[trial] != old(); }
  bool is_freed() const;
  bool is_constant() const { return known() && !is_freed() && !Follows(kOtherDynamic); }
  /// Like sizes, two extents are equal only if they are known.
  bool operator==(const Extent& other) const { return trials == other.trials; }
  /// The number that makes this of `part` in every trial.
  std::optional<int64_t> MultipleOf(const Extent& part) const;
};

/// A freed size within an axis that merges several. `outer` is the product of the old sizes before
/// it: 1 for the batch in batch*heads, and the number of heads in heads*batch.
struct Factor {
  int64_t outer;
  Extent size;
  bool operator==(const Factor&) const = default;
};

struct Axis {
  Extent size;
  std::vector<Factor> factors = {};
};
using Shape = std::vector<Axis>;

bool HasFreedAxis(const Shape& shape);

/// Whether a position or a count is so small beside an old size that it cannot be a share of it.
inline bool IsSurelyConstant(Size number, Size size) { return number <= 4 && number * 2 < size; }

/// Why the sizes cannot be freed, unless another choice is made before that op.
struct Obstacle {
  std::string cause;
};

/// Other integers for an operand. An absent one stays.
struct Override {
  size_t operand;
  std::vector<std::optional<Extent>> items;
};

class Trials {
 public:
  Trials(const Program& program, const SpecTable& specs, size_t count);

  size_t count() const { return inferences_.size(); }
  const ProgramSpecs& specs() const { return inferences_[0].specs(); }
  Extent Constant(Size size) const { return {Sizes(count(), size)}; }

  /// Applies the op's type rule in each trial, and returns the first contradiction. Where the rule
  /// is silent, a result has its declared sizes if `as_declared`, and else unknown ones.
  std::optional<std::string> Infer(const Operation& op, bool as_declared,
                                   const std::vector<Override>& overrides = {});

  /// One shape for a tensor, and one for each tensor of a vector. They have no factors.
  std::vector<Shape> ShapesOf(Value value);
  /// Also forgets the value's elements.
  void SetShapes(Value value, const std::vector<Shape>& shapes);
  /// The integers of a setting, be it an operand or an attribute. Empty if the op has none, or if
  /// their number is unknown.
  std::vector<Extent> Setting(const Operation& op, std::string_view name);

 private:
  std::vector<semantics::KnownOperand> OperandsOf(const Operation& op, size_t trial);
  std::optional<semantics::Contradiction> InferWith(const Operation& op, size_t trial,
                                                    const std::vector<Override>& overrides,
                                                    std::vector<semantics::ResultType>& results);

  Context& context_;
  std::deque<semantics::Inference> inferences_;
};

}  // namespace pir::transform::shapes
