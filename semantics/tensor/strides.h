// What all code shares that moves elements by steps.
#pragma once

#include <cstdint>
#include <type_traits>

#include "semantics/tensor/array.h"

namespace pir::semantics {

/// Throws `Error` unless `offset` plus any position times `strides` lies among `size`. `shape` must
/// have elements.
void RequireWithin(int64_t size, const Dims& shape, const Dims& strides, int64_t offset);

/// Calls `move` with a usual width as a constant, so that copying an element is one instruction.
template <typename Move>
void WithWidth(int64_t width, const Move& move) {
  switch (width) {
    case 1: return move(std::integral_constant<int64_t, 1>());
    case 2: return move(std::integral_constant<int64_t, 2>());
    case 4: return move(std::integral_constant<int64_t, 4>());
    case 8: return move(std::integral_constant<int64_t, 8>());
    default: return move(width);
  }
}

}  // namespace pir::semantics
