// The parameters whose elements can be read, and the new ones that patterns make.
#pragma once

#include <cstdint>
#include <string>

#include <absl/container/flat_hash_map.h>

#include "transform/simplify/simplify.h"

namespace pir::transform::simplify {

/// How many bytes a rewrite may add to the weights, beyond those that it frees.
inline constexpr uint64_t kMostGrowth = 16 << 10;

/// A new weight reaches the store only at the end, since most are folded once more.
class WeightValues {
 public:
  /// Without a store, no value is a weight.
  WeightValues(Program& program, WeightStore* store) : program_(program), store_(store) {}

  bool has_store() const { return store_ != nullptr; }
  bool IsWeight(Value value) const;
  Tensor Read(Value weight) const;
  /// A new parameter. It takes its flags and the start of its name from `like`, which may be null.
  Value Add(Tensor tensor, Value like);
  /// Frees a new weight whose parameter is erased.
  void Forget(Value value) { made_.erase(value.id()); }
  /// Names the new weights, and gives them to the store.
  void Commit();

 private:
  struct Made {
    Tensor tensor;
    std::string stem;
  };

  std::string StemOf(Value like) const;

  Program& program_;
  WeightStore* store_;
  /// By the number of a value.
  absl::flat_hash_map<uint32_t, Made> made_;
};

}  // namespace pir::transform::simplify
