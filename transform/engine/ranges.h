// Which numbers and sizes each value can have, as far as that is known without running the program.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/spec/program_specs.h"

namespace pir::transform {

/// Whether a tensor, or one in a list, has a size of 0.
bool IsDeclaredEmpty(Type type);

/// It lets a remedy leave alone the uses of an op that a quirk cannot touch. Of a value that was
/// made later, nothing is known.
class Ranges {
 public:
  /// The program is scanned at the first question, which most programs never raise.
  Ranges(const Program& program, const ProgramSpecs& specs) : program_(program), specs_(specs) {}

  bool MayBeNan(Value value) const;
  bool MayBeNegative(Value value) const { return !Of(value).is_never_negative; }
  /// Whether it is declared empty, or stems from an op such as `nonzero`.
  bool MayBeEmpty(Value value) const;
  /// The declared size, unless an op such as NMS has declared one that it need not keep.
  int64_t SureSize(Value value, int64_t axis) const;

  /// `copy` has taken the place of `original`.
  void Inherit(Value copy, Value original);

 private:
  struct Known {
    bool is_never_nan = false;
    bool is_never_negative = false;
    bool is_sized_by_data = false;
    bool has_false_size = false;
  };

  Known Of(Value value) const;
  void Scan(const Block& block) const;
  Known OfResult(const Operation& op, size_t index, Known operands) const;

  const Program& program_;
  const ProgramSpecs& specs_;
  mutable std::vector<Known> known_;
};

}  // namespace pir::transform
