// Makes a program smaller, and keeps what it computes. docs/simplify.md lists the patterns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <pirkit/ir/program.h>
#include <pirkit/ir/spec_table.h>
#include <pirkit/semantics/tensor.h>

namespace pir::transform {

/// A model's weights, by the names of their parameters.
class WeightStore {
 public:
  virtual ~WeightStore() = default;

  /// Whether there is such a weight, with just the dtype and shape of `type`.
  virtual bool Holds(std::string_view name, Type type) const = 0;
  virtual bool IsTaken(std::string_view name) const = 0;
  virtual Tensor Read(std::string_view name) const = 0;
  virtual void Add(const std::string& name, Tensor tensor) = 0;
};

struct FoldOptions {
  /// Whether an op may be replaced by the constant that it computes. By default all may.
  std::function<bool(const Operation&)> may_fold = {};
  /// The most elements that a new `assign_value` may hold.
  int64_t most_elements = 64;
};

/// What one pattern did, and to how many ops.
struct Tally {
  std::string_view pattern;
  std::string_view change;
  size_t count = 0;
};

/// Applies all patterns until none matches, and returns those that did. An op that a pattern cannot
/// handle stays. If `weights` is null, every parameter stays as it is, used or not.
std::vector<Tally> Simplify(Program& program, const SpecTable& specs, WeightStore* weights);

/// The part that folds constants and known sizes, and drops identities and dead ops. It needs no
/// weights. Returns whether anything changed.
bool FoldConstants(Program& program, const SpecTable& specs, const FoldOptions& options = {});

}  // namespace pir::transform
