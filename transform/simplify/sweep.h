// One pass over a program: what its patterns know, and the edits that keep that knowledge true.
#pragma once

#include <string_view>
#include <vector>

#include "semantics/run/dispatch.h"
#include "transform/engine/algebra.h"
#include "transform/simplify/sharing.h"
#include "transform/simplify/sure_types.h"
#include "transform/simplify/weight_values.h"

namespace pir::transform::simplify {

/// The most elements that are computed from constants that are no weights.
inline constexpr int64_t kMostComputed = 1 << 14;

inline bool HasOneUse(Value value) {
  return value.first_use() != nullptr && value.first_use()->next() == nullptr;
}

/// Whether no result but the first is used.
bool UsesOnlyFirst(const Operation& op);

class Sweep {
 public:
  Sweep(Program& program, const SpecTable& specs, WeightValues& weights,
        const FoldOptions& options);

  const Program& program() const { return program_; }
  const ProgramSpecs& specs() const { return specs_; }
  const Sharing& sharing() const { return sharing_; }
  const Ranges& ranges() const { return ranges_; }
  SureTypes& types() { return types_; }
  WeightValues& weights() const { return weights_; }
  const FoldOptions& options() const { return options_; }

  /// A pattern that is tried only on plain ops whose results are read.
  Pattern Rule(std::string_view name, Root root, std::string_view change,
               void (*apply)(Rewriter& e, Sweep& sweep));
  /// The op that gives `value` as its first result, if it is plain and one of `names`; or null.
  Operation* MakerOf(Value value, std::initializer_list<std::string_view> names) const;

  // Constants.

  /// Whether it is a weight or the result of a constant op, and never changes.
  bool IsConstant(Value value);
  Tensor Read(Value constant);
  /// Runs the op in the interpreter. Its operands are constants, or lists of them.
  std::vector<semantics::Datum> Compute(const Operation& op);

  // Edits.

  /// Whether the readers of `result` can take a new tensor of its dtype and rank.
  bool MayReplace(Value result);
  /// Whether they can read `source`, which exists already and holds the same.
  bool MayForward(Value result, Value source);
  /// Gives the op's readers `successors`, and erases it with all that only it needed. A result
  /// that is not read needs no successor.
  void Replace(Rewriter& e, const Results& successors);
  /// Replaces the op by `source` if it may, and returns whether it did.
  bool Forward(Rewriter& e, Value source);
  void SetOperand(Operation& op, size_t index, Value value);
  /// Erases the op if nothing needs it, and likewise those that it read. Returns whether it did.
  bool EraseIfDead(Operation& op);

 private:
  bool IsDead(const Operation& op) const;
  void Erase(Operation& op);

  const Program& program_;
  ProgramSpecs specs_;
  Sharing sharing_;
  Ranges ranges_;
  SureTypes types_;
  WeightValues& weights_;
  const FoldOptions& options_;
  semantics::Dispatcher dispatcher_;
  semantics::Machine machine_;
  /// The constants that were read last, by the number of their value. Many ops may share one.
  absl::flat_hash_map<uint32_t, Tensor> literals_;
};

}  // namespace pir::transform::simplify
