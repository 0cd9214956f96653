// Comparing programs by structure.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <pirkit/ir/program.h>

namespace pir {

/// The first place where two programs part. The pointers are valid while the programs are.
struct Difference {
  std::string message;
  /// The op of each program. Null if that program lacks it, or if the top blocks' arguments differ.
  const Operation* left = nullptr;
  const Operation* right = nullptr;
};

/// Nothing if the programs have the same ops in the same order, with identical attributes and types
/// and corresponding operands. Takes linear time.
///
/// These do not count: the releases, locations, the order of keyword arguments, and where a
/// constant stands (`pd_op.full`, `pd_op.full_int_array`, `pd_op.assign_value` and
/// `builtin.constant`).
std::optional<Difference> Compare(const Program& left, const Program& right);

/// The message, and then for each program the op among its neighbours. Ends in a newline.
std::string Explain(const Difference& difference, const Program& left, const Program& right,
                    std::string_view left_name, std::string_view right_name);

}  // namespace pir
