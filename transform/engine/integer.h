// Arithmetic on bounds and sizes, done at once where the numbers are known, and otherwise by ops.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "transform/engine/rewriter.h"

namespace pir::transform {

/// A number, or else a tensor with one element.
struct Integer {
  std::optional<int64_t> known;
  Value tensor = {};

  bool operator==(const Integer&) const = default;
};

/// A known bound this far out lies beyond any axis.
inline constexpr int64_t kFar = INT32_MAX - 1;

class Integers {
 public:
  explicit Integers(Rewriter& e) : e_(e) {}

  /// The items of an operand that holds `count` integers. One that has to be cut out of a tensor
  /// is not, until `Item` is asked for it.
  std::vector<std::optional<int64_t>> KnownItems(Value list, size_t count) const;
  Integer Item(Value list, size_t count, size_t index);
  Value List(const std::vector<Integer>& items);

  Integer SizeOf(Value x, int64_t axis, int64_t declared);
  Integer Add(Integer a, Integer b);
  Integer Negate(Integer a);
  Integer Min(Integer a, Integer b);
  Integer Max(Integer a, Integer b);
  /// `a < b ? then : otherwise`.
  Integer IfLess(Integer a, Integer b, Integer then, Integer otherwise);

 private:
  Value Tensor(Integer number);

  Rewriter& e_;
};

}  // namespace pir::transform
