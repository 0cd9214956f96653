// Compares two tensors element by element.
#pragma once

#include <pirkit/model/check.h>

namespace pir::model {

/// A NaN equals a NaN.
Gap GapBetween(const Tensor& a, const Tensor& b);

/// "largest error 0.5 at [0,3]: 1 against 1.5", or the two types.
std::string GapText(const Gap& gap);

inline bool IsClose(const Gap& gap) { return gap.types[0] == gap.types[1] && gap.count == 0; }
inline bool IsExact(const Gap& gap) { return IsClose(gap) && gap.error == 0; }

}  // namespace pir::model
