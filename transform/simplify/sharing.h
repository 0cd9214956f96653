// What stands in the way of rewriting an op or a value: effects, writes, and readers that hold on
// to a tensor.
#pragma once

#include <cstdint>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "ir/spec/program_specs.h"

namespace pir::transform::simplify {

/// Whether the op quantises, dequantises or measures for that. Null is no such op.
bool IsQuantiser(const ProgramSpecs& specs, const Operation* op);

class Sharing {
 public:
  Sharing(const Program& program, const ProgramSpecs& specs);

  /// Whether the op only computes its results from its operands, and may be rewritten. Quantisers
  /// and the ways round a fault may not.
  bool IsPlain(const Operation& op) const;
  /// Whether the op is plain, or holds regions in which all are.
  bool IsHarmless(const Operation& op) const;

  /// Whether no op may write the value's memory, so that it holds the same wherever it is read.
  bool IsSteady(Value value) const { return !Has(value, kWritten); }
  /// Whether its memory enters or leaves a region. Paddle lets a loop's body work in that.
  bool IsCrossing(Value value) const { return Has(value, kCrossing); }
  /// Whether it is an output, or is stored under a name.
  bool IsNamed(Value value) const { return Has(value, kNamed); }
  /// Whether more than its elements matter, so that it must stay a tensor of its own.
  bool IsHandedOn(Value value) const { return Has(value, kCrossing | kNamed); }

  /// Notes that `successor` has the readers of `value` too.
  void Inherit(Value successor, Value value);

 private:
  enum Flag : uint8_t { kWritten = 1, kCrossing = 2, kNamed = 4 };
  class Buffers;

  uint8_t FlagsOf(Value value) const {
    return value && value.id() < flags_.size() ? flags_[value.id()] : 0;
  }
  bool Has(Value value, int flags) const { return (FlagsOf(value) & flags) != 0; }
  void Mark(Value value, Flag flag) {
    if (value) flags_[value.id()] |= flag;
  }
  /// Returns whether all ops of the block are harmless.
  bool Scan(const Block& block, Buffers& buffers);
  void ScanOp(const Operation& op, Buffers& buffers);
  void ScanRegion(const Operation& op, const Block& body, Buffers& buffers);

  const ProgramSpecs& specs_;
  /// By the number of a value.
  std::vector<uint8_t> flags_;
  absl::flat_hash_set<const Operation*> harmless_holders_;
};

}  // namespace pir::transform::simplify
