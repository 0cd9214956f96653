// Freeing sizes of a program's inputs, and all that follow from them.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include <pirkit/transform/input_shapes.h>

namespace pir::transform {

/// A constant operand that an op has been given in place of another.
struct MendedConstant {
  const Operation* op;
  /// The operand's name in the spec.
  std::string_view setting;
  /// The op that made the old one. It may be erased.
  const Operation* old;
  std::vector<int64_t> integers;
};

/// What freeing did to a program's ops.
struct Mending {
  std::vector<MendedConstant> constants;
  /// Whether it also added or replaced ops.
  bool has_new_ops = false;
};

/// As `SetInputShapes`.
Mending SetAndFreeInputShapes(Program& program, std::span<const InputShape> given,
                              const SpecTable& specs);

namespace shapes {

class Tracer;

/// An input with its old sizes, of which it is to lose some.
struct FreedInput {
  const Operation* op;
  std::vector<int64_t> dims;
  std::vector<bool> is_freed;
};

/// Finds the mends with which every op takes other sizes. `inputs` are all of the program's. Throws
/// `Error` with the op that prevents it.
std::unique_ptr<Tracer> FindMends(const Program& program, const SpecTable& specs,
                                  const std::vector<FreedInput>& inputs);

/// Makes those mends, and declares as dynamic each size that may now change.
Mending MakeMends(Program& program, const Tracer& tracer);

}  // namespace shapes
}  // namespace pir::transform
